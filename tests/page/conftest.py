"""Builds the site once, serves it under a sub-path, and opens it in Chromium.

Any test that opens a page fails on a request to another origin, a policy violation or an uncaught error.
"""

from pathlib import Path

import pytest
from filelock import FileLock
from playwright.sync_api import expect, sync_playwright
from support.browsing import (
    PATIENCE_MS,
    SUB_PATH,
    Served,
    Watch,
    framing_page,
    launch_chromium,
    shared_folder,
    wait_ready,
)

from hallu_core.hosts.site.build import build
from hallu_core.hosts.site.npm import install

expect.set_options(timeout=20_000)


def served_build(tmp_path_factory, name, deep):
    root = shared_folder(tmp_path_factory) / name
    with FileLock(f"{root}.lock"):
        if not (root / SUB_PATH / "index.html").exists():
            build(root / SUB_PATH, deep)
    return Served(root)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The built site: `.url`, `.origin` and `.folder`. It is shared, so a test changes only a copy."""
    with served_build(tmp_path_factory, "site", deep=False) as served:
        yield served


@pytest.fixture(scope="session")
def deep_site(tmp_path_factory):
    """The same with the deep engine's models."""
    with served_build(tmp_path_factory, "deep-site", deep=True) as served:
        yield served


# Not for the whole session: while Playwright runs, no other test in the process can use asyncio.run.
@pytest.fixture(scope="module")
def playwright():
    with sync_playwright() as running:
        yield running


@pytest.fixture(scope="module")
def browser(playwright):
    chromium = launch_chromium(playwright)
    yield chromium
    chromium.close()


@pytest.fixture
def watch():
    """A test that means to cause a problem checks `watch.problems` and then clears it."""
    watching = Watch()
    yield watching
    assert watching.findings() == []


@pytest.fixture
def new_page(browser, watch):
    """new_page(*origins, **options): a blank page with empty storage, which may contact those origins."""
    contexts = []

    def create(*origins, **options):
        watch.origins.update(origins)
        contexts.append(browser.new_context(**options))
        contexts[-1].set_default_timeout(PATIENCE_MS)
        watch.attach(contexts[-1])
        return contexts[-1].new_page()

    yield create
    for context in contexts:
        context.close()


@pytest.fixture
def open_page(site, new_page):
    """open_page("index.html#check", site=site, ready=True, **context_options): a page, once Python is up."""

    def open_(path="index.html", site=site, ready=True, **options):
        page = new_page(site.origin, **options)
        page.goto(site.url + path)
        if ready:
            wait_ready(page)
        return page

    return open_


@pytest.fixture
def wiki(tmp_path):
    """Another site: two ports of one host would count as the same."""
    (tmp_path / "wiki").mkdir()
    with Served(tmp_path / "wiki") as served:
        served.origin = f"http://localhost:{served.port}"
        yield served


@pytest.fixture
def open_sandbox(site, wiki, new_page):
    """open_sandbox("?embed#check", site=site): the app in the wiki's sandboxed frame, once Python is up."""

    def open_(path, site=site):
        page = new_page(site.origin, wiki.origin)
        page.goto(framing_page(wiki, site.url + path, 'sandbox="allow-scripts"'))
        wait_ready(page.frames[1])
        return page.frames[1]

    return open_


@pytest.fixture(scope="session")
def axe():
    """axe(page): a line for each accessibility violation that axe-core finds, so `assert axe(page) == []`."""
    source = (install(Path(__file__).parent / "node") / "axe-core" / "axe.min.js").read_text(encoding="utf-8")

    def violations(page):
        page.evaluate(source)
        found = page.evaluate("axe.run({preload: false})")["violations"]
        return [f"{rule['id']}: {node['html'][:200]}" for rule in found for node in rule["nodes"]]

    return violations
