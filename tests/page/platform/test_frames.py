"""The app inside a wiki's frame, and wherever else a browser withholds storage or secure features."""

import json

import pytest
from playwright.sync_api import expect
from support.browsing import framing_page, launch_chromium, launch_with_profile, wait_for, wait_ready

DENIED = """() => {
  try { localStorage.length; } catch { return true; }
  return false;
}"""


def check_an_answer(page):
    wait_ready(page)
    page.get_by_test_id("answer").fill("The tower is 512 metres tall.")
    page.get_by_test_id("source").fill("The tower is 330 metres tall.")
    page.get_by_test_id("run-check").click()
    claim = page.get_by_test_id("claim")
    expect(claim).to_contain_text(["512 metres"])
    expect(claim).not_to_have_attribute("data-verdict", "supported")


@pytest.fixture
def page_without_storage(playwright, tmp_path, watch):
    """A browser whose user has blocked cookies and site data."""
    settings = tmp_path / "profile" / "Default" / "Preferences"
    settings.parent.mkdir(parents=True)
    settings.write_text(json.dumps({"profile": {"default_content_setting_values": {"cookies": 2}}}))
    with launch_with_profile(playwright, tmp_path / "profile") as context:
        watch.attach(context)
        yield context.new_page()


def test_with_storage_denied_in_a_cross_site_frame_and_at_top_level(site, wiki, page_without_storage, watch):
    page = page_without_storage
    watch.origins.update({site.origin, wiki.origin})
    page.goto(framing_page(wiki, site.url + "?embed#check"))
    assert page.frames[1].evaluate(DENIED)
    check_an_answer(page.frames[1])

    page.goto(site.url)
    assert page.evaluate(DENIED)
    wait_ready(page)
    wait_for(page, "offline", "unavailable")


@pytest.mark.parametrize("path", ["?embed#check", "hallu.html?embed#check"])
def test_in_a_sandbox(open_sandbox, path):
    frame = open_sandbox(path)
    assert frame.evaluate("origin") == "null"
    check_an_answer(frame)


def test_on_an_intranet_host_without_https(site, playwright, watch):
    with launch_chromium(
        playwright, "--host-resolver-rules=MAP intranet.test 127.0.0.1", "--no-proxy-server"
    ) as browser:
        page = browser.new_page()
        watch.attach(page.context)
        watch.origins.add(f"http://intranet.test:{site.port}")
        page.goto(site.url.replace("127.0.0.1", "intranet.test") + "#check")
        assert not page.evaluate("isSecureContext")
        check_an_answer(page)
