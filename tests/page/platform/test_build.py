"""What a build holds: its size, its policy, its notices, and the same bytes every time."""

import gzip
import html
import json
import re
import subprocess

import pytest
from support.browsing import wait_ready

from hallu_core.hosts.site.build import build
from hallu_core.hosts.site.npm import NODE


def gzipped_size(site, urls):
    paths = {url.removeprefix(site.url).partition("#")[0] or "index.html" for url in urls if site.url in url}
    return sum(len(gzip.compress((site.folder / path).read_bytes(), 6)) for path in paths)


def policy(path):
    content = re.search(r'"Content-Security-Policy" content="([^"]*)"', path.read_text(encoding="utf-8"))[1]
    return {name: sources for name, *sources in map(str.split, html.unescape(content).split(";"))}


def test_the_first_screen_is_at_most_100_kb(site):
    page = (site.folder / "index.html").read_text(encoding="utf-8")
    needed = re.findall(r'(?:src|rel="(?:stylesheet|icon)" href)="([^"]+)"', page)
    assert any(path.endswith("main.js") for path in needed)
    assert gzipped_size(site, [site.url + path for path in ["", *needed]]) <= 100_000


def test_the_first_live_result_is_at_most_8_mb(site, new_page, watch):
    page = new_page(site.origin, service_workers="block")
    page.goto(site.url)
    wait_ready(page)
    assert any(url.endswith(".wasm") for url in watch.requests)
    assert gzipped_size(site, [url for url in watch.requests if url.startswith("http")]) <= 8_000_000


@pytest.mark.parametrize("name", ["index.html", "methods.html", "hallu.html"])
def test_the_policy_allows_no_other_origin_no_eval_and_nothing_inline(site, name):
    directives = policy(site.folder / name)
    assert directives["default-src"] == directives["form-action"] == directives["base-uri"] == ["'none'"]
    sources = {source for sources in directives.values() for source in sources if "'sha256-" not in source}
    assert sources <= {"'none'", "'self'", "'wasm-unsafe-eval'", "blob:", "data:"}
    assert "data:" not in directives["script-src"]
    assert ("'self'" in sources) == (name != "hallu.html")


def test_the_notices_cover_what_is_bundled(site):
    notices = (site.folder / "notices.txt").read_text(encoding="utf-8")
    for name in ("@pyscript/core", "polyscript", "pyodide", "pypdf", "openpyxl", "snowballstemmer"):
        assert re.search(rf"^{name} \d", notices, re.MULTILINE)
    for licence in ("Mozilla Public License", "PYTHON SOFTWARE FOUNDATION LICENSE", "Apache License"):
        assert licence in notices
    assert 'href="notices.txt"' in (site.folder / "index.html").read_text(encoding="utf-8")


def test_the_same_sources_give_the_same_bytes(site, tmp_path):
    assert build(tmp_path / "new" / "app.html").read_bytes() == (site.folder / "hallu.html").read_bytes()


def test_a_patch_that_no_longer_matches_is_an_error():
    module = json.dumps((NODE / "patches.mjs").as_uri())
    script = f'import {{ PATCHES, applyPatch }} from {module}; applyPatch(PATCHES[0], "changed upstream");'
    done = subprocess.run(["node", "--input-type=module", "-e", script], capture_output=True, text=True)
    assert done.returncode == 1
    assert "matches 0 times" in done.stderr
