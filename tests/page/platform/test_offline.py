"""The service worker: offline after one visit, releases that never mix, and neighbours left alone."""

import shutil

import pytest
from support.browsing import SUB_PATH, Served, framing_page, launch_with_profile, wait_for, wait_ready
from support.probe import build_probe, run

from hallu_core.hosts.site.serve import SiteHandler

READER_EDITION = """
    import pkgutil
    await host.need("documents")
    return [pkgutil.get_data(package, "edition.txt").decode() for package in ("defusedxml", "pypdf")]
"""


def save(page):
    page.evaluate("goOffline()")
    wait_for(page, "offline", "ready")


def cache_names(page):
    return page.evaluate("caches.keys()")


@pytest.fixture(scope="module")
def second_release(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("second")
    build_probe(scratch / "site", scratch, edition=2)
    return scratch / "site"


def deploy(release, folder):
    shutil.rmtree(folder)
    shutil.copytree(release, folder)


def test_the_app_reloads_with_the_server_stopped(site, open_page):
    with Served(site.root) as served:
        page = open_page(site=served)
        wait_for(page, "offline", "ready")
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    page.goto(served.url + "?embed#check")
    wait_ready(page)
    assert page.get_by_test_id("claim").count() > 0
    wait_for(page, "offline", "ready")
    page.goto(served.url + "methods.html")
    assert "Methods" in page.title()


def test_the_app_can_be_installed(site, playwright, tmp_path):
    # A browser installs nothing from a private window, so this one needs a profile.
    with launch_with_profile(playwright, tmp_path) as context:
        page = context.new_page()
        page.goto(site.url)
        session = context.new_cdp_session(page)
        assert session.send("Page.getAppManifest")["errors"] == []
        assert session.send("Page.getInstallabilityErrors")["installabilityErrors"] == []


def test_readers_load_offline_in_the_very_first_visit(probe_copy, open_probe, watch):
    page = open_probe(probe_copy)
    run(page, "return 1")
    assert not [url for url in watch.requests if url.endswith(("documents.zip", "sheets.zip"))]
    save(page)
    probe_copy.stop()
    assert run(page, READER_EDITION) == ["1", "1"]
    assert page.evaluate("caches.match('hallu.html')") is None


def test_an_open_tab_keeps_its_release_when_a_new_one_is_deployed(probe_copy, open_probe, second_release):
    old = open_probe(probe_copy)
    save(old)
    old.evaluate("caches.open('hallu-models')")
    deploy(second_release, probe_copy.folder)
    new = old.context.new_page()
    new.goto(probe_copy.url)
    save(new)
    wait_for(old, "update", "ready")
    probe_copy.stop()
    assert (old.evaluate("edition"), run(old, READER_EDITION)) == (1, ["1", "1"])
    assert new.locator("html").get_attribute("data-update") is None
    new.close()

    old.reload()
    save(old)
    assert (old.evaluate("edition"), run(old, READER_EDITION)) == (2, ["2", "2"])
    release = old.locator("meta[name=hallu-release]").get_attribute("content")
    assert cache_names(old) == ["hallu-models", f"hallu-site:{probe_copy.url} {release}"]


def test_a_half_deployed_release_does_not_replace_the_saved_one(probe_copy, open_probe, second_release):
    page = open_probe(probe_copy)
    save(page)
    shutil.copy(second_release / "sw.js", probe_copy.folder)
    outcome = """async () => {
      const { installing } = await (await navigator.serviceWorker.ready).update();
      await new Promise((resolve) => (installing.onstatechange = resolve));
      return installing.state;
    }"""
    assert page.evaluate(outcome) == "redundant"
    probe_copy.stop()
    page.reload()
    assert run(page, READER_EDITION) == ["1", "1"]


def test_two_sites_on_one_origin_keep_their_own_copies(probe_copy, open_probe, second_release):
    outer = probe_copy.root / SUB_PATH.split("/")[0]
    shutil.copytree(second_release, outer, dirs_exist_ok=True)
    urls = {2: f"{probe_copy.origin}/{outer.name}/", 1: probe_copy.url}
    page = open_probe(probe_copy)
    for url in [*urls.values(), urls[2]]:
        page.goto(url)
        save(page)
        assert page.locator("html").get_attribute("data-update") is None
    probe_copy.stop()
    for edition, url in urls.items():
        page.goto(url)
        assert page.evaluate("edition") == edition


def test_an_evicted_cache_is_filled_again(probe_copy, open_probe):
    page = open_probe(probe_copy)
    save(page)
    page.evaluate("name => caches.delete(name)", *cache_names(page))
    page.reload()
    save(page)
    probe_copy.stop()
    page.reload()
    assert page.evaluate("edition") == 1


def test_a_host_that_redirects_index_html_to_its_folder_does_not_loop(probe, open_probe):
    class Tidy(SiteHandler):
        def do_GET(self):
            if not self.path.endswith("index.html"):
                return super().do_GET()
            self.send_response(308)
            self.send_header("Location", "./")
            return self.end_headers()

    with Served(probe.root, Tidy) as served:
        page = open_probe(served)
        save(page)
        assert page.reload().ok
    assert page.reload().ok


def test_isolation_for_threads_leaves_python_and_frames_working(probe_copy, open_probe):
    worker = probe_copy.folder / "sw.js"
    worker.write_text(worker.read_text().replace('"isolate": false', '"isolate": true'))
    page = open_probe(probe_copy)
    save(page)
    page.reload()
    assert run(page, "import js\nreturn js.crossOriginIsolated") is True
    page.goto(framing_page(probe_copy, probe_copy.url))
    assert page.frames[1].evaluate("[edition, crossOriginIsolated]") == [1, False]


def test_the_service_worker_refuses_other_origins(probe, new_page):
    other = f"http://localhost:{probe.port}"  # the same test server, under another name
    page = new_page(probe.origin, other, bypass_csp=True)
    page.goto(probe.url)
    reach = "url => fetch(url).then(({ status }) => status, () => 'refused')"
    assert page.evaluate(reach, other) == 200
    save(page)
    assert page.evaluate(reach, other) == "refused"
