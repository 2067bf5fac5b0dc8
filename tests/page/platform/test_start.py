"""Python's start: why it failed, trying again, and a connection that is slow or has stopped."""

import threading

import pytest
from support.browsing import Served, wait_for
from support.probe import run

from hallu_core.hosts.site.serve import SiteHandler


def failure_of(page):
    page.evaluate("void engine.start()")
    wait_for(page, "state", "failed")
    return page.locator("html").get_attribute("data-why")


def test_each_missing_or_damaged_file_is_named_and_a_retry_works(probe_copy, open_probe):
    page = open_probe(probe_copy)
    cases = [
        ("pyscript.js", None, "did not load"),
        ("worker.py", None, "404"),
        ("pyodide.asm.js", lambda data: data[:1000], "The file"),
        ("pyodide.asm.wasm", None, "404"),
        ("pyodide.asm.wasm", lambda data: data[:-1] + b"?", "damaged"),
        ("python_stdlib.zip", lambda data: b"<html>Sign in</html>", "damaged"),
    ]
    for name, damage, cause in cases:
        (path,) = probe_copy.folder.rglob(name)
        good = path.read_bytes()
        path.write_bytes(damage(good)) if damage else path.unlink()
        page.evaluate("void engine.restart()")
        why = failure_of(page)
        assert name in why
        assert cause in why
        assert run(page, "return 1") == {"kind": "crashed", "message": why, "field": None}
        path.write_bytes(good)
    page.evaluate("void engine.restart()")
    assert run(page, "return 1") == 1


def test_a_browser_without_webassembly_is_told_so(open_probe):
    page = open_probe()
    page.evaluate("delete window.WebAssembly")
    assert "WebAssembly" in failure_of(page)


def test_a_host_whose_own_policy_forbids_webassembly_fails_at_once(probe, open_probe, watch):
    class Strict(SiteHandler):
        def end_headers(self):
            self.send_header("Content-Security-Policy", "script-src 'self' blob:")
            super().end_headers()

    with Served(probe.root, Strict) as served:
        assert "WebAssembly" in failure_of(open_probe(served))
    watch.problems.clear()


@pytest.fixture
def dripping(probe):
    """A site that sends the next 100 KB of the interpreter only when `.drip` is released."""
    drip = threading.Semaphore(0)

    class Dripping(SiteHandler):
        def copyfile(self, source, target):
            while chunk := source.read(100_000):
                if self.path.endswith(".wasm"):
                    drip.acquire()
                target.write(chunk)

    with Served(probe.root, Dripping) as served:
        served.drip = drip
        yield served
        drip.release(1000)


def open_with_clock(new_page, site):
    page = new_page(site.origin)
    page.clock.install()
    page.goto(site.url)
    with page.expect_response("**/*.wasm"):
        page.evaluate("void engine.start()")
    return page


def test_a_slow_connection_is_waited_for(new_page, dripping):
    page = open_with_clock(new_page, dripping)
    for _ in range(10):  # three minutes in all
        dripping.drip.release()
        page.wait_for_timeout(150)
        page.clock.fast_forward(18_000)
    dripping.drip.release(1000)
    assert run(page, "return 1") == 1


def test_a_connection_that_has_stopped_is_reported(new_page, dripping):
    page = open_with_clock(new_page, dripping)
    for _ in range(10):
        page.wait_for_timeout(100)
        page.clock.fast_forward(60_000)
    assert "stopped arriving" in failure_of(page)
