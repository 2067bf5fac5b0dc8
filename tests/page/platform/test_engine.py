"""Calls to Python: replies, failures, files, overlap, cancelling, and a worker that dies."""

import ast
import hashlib
import sys

import pytest
from support.browsing import Watch, wait_for
from support.probe import run

from hallu_core.hosts.site import bytecode

LOOP = "host.progress({})\nwhile True:\n    await host.pause()"
STUCK = "host.progress({})\nwhile True:\n    pass"
# Starts a call, and resolves once Python is inside it.
BEGIN = """code => new Promise((onProgress) => {
  window.stopper = new AbortController();
  window.outcome = run(code, { onProgress, signal: stopper.signal });
})"""


@pytest.fixture(scope="module")
def shared_page(browser, probe):
    context, watch = browser.new_context(), Watch({probe.origin})
    watch.attach(context)
    page = context.new_page()
    page.goto(probe.url)
    yield page
    context.close()
    assert watch.findings() == []


@pytest.fixture
def page(shared_page):
    """One worker serves all these tests, which also shows that each leaves it working."""
    assert run(shared_page, "kept['alive'] = True\nreturn 1") == 1
    return shared_page


def test_text_crosses_unchanged(page):
    assert run(
        page, r'return {"text": "é😀\ud800\x00</script>"}["text"].encode("utf-8", "replace").decode()'
    ) == ("é😀?\x00</script>")


def test_each_kind_of_failure_is_named(page):
    bad_input = "from hallu_core.errors import HalluError\nraise HalluError('Too long.', 'answer')"
    assert run(page, bad_input) == {"kind": "input", "message": "Too long.", "field": "answer"}
    assert run(page, "1 / 0")["message"] == "ZeroDivisionError: division by zero"
    assert run(page, "return float('nan')")["kind"] == "bug"
    assert run(page, "return kept['alive']") is True


def test_a_file_streams_and_can_be_opened_again_later(page):
    data = bytes(range(256)) * 20_000
    code = """kept["host"] = host
stream = host.open("rows")
head = stream.read(3)
stream.seek(-2, 2)
return [list(head), stream.tell(), list(stream.read()), list(stream.read(1))]"""
    send = """code => {
      const bytes = Uint8Array.from({ length: 5_120_000 }, (_, index) => index % 256);
      return run(code, { files: { rows: new File([bytes], "rows.csv") } });
    }"""
    assert page.evaluate(send, code) == [[0, 1, 2], len(data) - 2, [254, 255], []]
    again = "import hashlib\nreturn hashlib.file_digest(kept['host'].open('rows'), 'sha256').hexdigest()"
    assert run(page, again) == hashlib.sha256(data).hexdigest()


def test_a_file_deleted_after_it_was_chosen_gets_a_message(page, tmp_path):
    path = tmp_path / "gone.csv"
    path.write_text("a,b\n")
    page.evaluate(
        "document.body.append(Object.assign(document.createElement('input'), {type: 'file', id: 'f'}))"
    )
    page.set_input_files("#f", path)
    page.evaluate("f.files[0].size")
    path.unlink()
    failure = page.evaluate("run('host.open(\"f\").read()', { files: { f: f.files[0] } })")
    assert failure["kind"] == "input"
    assert "“gone.csv” was changed, moved or deleted" in failure["message"]


def test_other_calls_are_answered_during_a_long_one_which_can_be_cancelled(page):
    page.evaluate(BEGIN, "try:\n    " + LOOP.replace("\n", "\n    ") + "\nfinally:\n    kept['ended'] = True")
    assert run(page, "return 'ended' in kept") is False
    assert page.evaluate("stopper.abort(), outcome")["kind"] == "cancelled"
    assert run(page, "import asyncio\nawait asyncio.sleep(0.2)\nreturn kept['ended']") is True


def test_a_call_cancelled_before_it_is_sent_never_runs(page):
    cancel = """() => {
      const stopper = new AbortController();
      const outcome = run("kept['ran'] = True", { signal: stopper.signal });
      stopper.abort();
      return outcome;
    }"""
    assert page.evaluate(cancel)["kind"] == "cancelled"
    assert run(page, "return 'ran' in kept") is False


def test_a_replaced_call_is_not_taken_for_a_stuck_one(page):
    busy = "import time\nhost.progress({})\nend = time.monotonic() + 3.5\nwhile time.monotonic() < end: pass"
    page.evaluate(BEGIN, busy)
    assert page.evaluate("stopper.abort(engine.REPLACED), outcome")["kind"] == "cancelled"
    assert run(page, "return kept['alive']") is True


def test_cancelling_stuck_python_replaces_the_worker(page):
    page.evaluate(BEGIN, STUCK)
    assert page.evaluate("stopper.abort(), outcome")["kind"] == "cancelled"
    assert run(page, "return 1")["kind"] == "crashed"
    assert run(page, "return list(kept)") == []


def test_a_killed_worker_rejects_its_calls_and_is_replaced(page):
    page.evaluate(BEGIN, LOOP)
    page.evaluate("states.length = 0")
    page.workers[-1].evaluate("setTimeout(close)")
    assert page.evaluate("outcome")["kind"] == "crashed"
    assert run(page, "return list(kept)") == []
    assert page.evaluate("states") == ["loading", "running"]


def test_running_out_of_memory_gets_a_message_and_a_fresh_worker(page):
    failure = run(page, "bytearray(2**31 - 1), bytearray(2**31 - 1), bytearray(2**31 - 1)")
    assert (failure["kind"], "memory" in failure["message"]) == ("crashed", True)
    assert run(page, "return list(kept)") == []


def test_a_fatal_error_in_the_interpreter_is_survived_but_not_for_ever(open_probe, watch):
    page = open_probe()
    assert run(page, "import os\nos.abort()")["kind"] == "crashed"
    assert run(page, "return 2") == 2
    for _ in range(2):
        run(page, "import os\nos.abort()")
    wait_for(page, "state", "failed")
    watch.problems.clear()  # the interpreter's last words


def test_the_worker_is_bound_by_the_policy(open_probe, probe, watch):
    page = open_probe()
    # The same test server under another name, which makes it another origin.
    other = f"http://localhost:{probe.port}"
    watch.origins.add(other)
    assert run(page, f"import js\nreturn (await js.fetch('{probe.url}')).status") == 200
    assert run(page, f"import js\nreturn (await js.fetch('{other}/')).status")["kind"] == "bug"
    assert "EvalError" in run(page, "import js\nreturn js.eval('1')")["message"]
    page.wait_for_timeout(200)
    assert any("connect-src" in problem for problem in watch.problems)
    watch.problems.clear()


def absolute_imports(name, source):
    for node in ast.walk(ast.parse(source, name)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level == 0:
            yield node.module


def test_every_module_that_the_page_may_import_is_there(page):
    """Standard modules and native hosts are left out to save bytes. Imports inside functions count too."""
    packages = [package for bundle in bytecode.BUNDLES.values() for package in bundle]
    sources = bytecode._core_sources() | bytecode._package_sources(packages)
    sources = {name: source for name, source in sources.items() if name.endswith(".py")}
    named = {module for name, source in sources.items() for module in absolute_imports(name, source)}
    named |= {name.removesuffix(".py").removesuffix("/__init__").replace("/", ".") for name in sources}
    wanted = sorted(
        name
        for name in named
        if name.split(".")[0] in {*sys.stdlib_module_names, "hallu_core", "snowballstemmer"}
    )
    assert {"csv", "zipfile", "hallu_core.readers.documents.pdf"} <= set(wanted)
    code = f"""
        import importlib
        await host.need("documents")
        await host.need("sheets")
        await host.need("text")
        missing = []
        for name in {wanted}:
            try:
                importlib.import_module(name)
            except ImportError:
                missing.append(name)
        return missing
    """
    # The native backend, and defusedxml's guard for a protocol that nothing here speaks.
    assert run(page, code) == ["hallu_core.hosts.models.native", "xmlrpc", "xmlrpc.client"]
