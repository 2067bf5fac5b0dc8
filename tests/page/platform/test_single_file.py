"""The one-file app, as downloaded from the site and opened from disk with no network."""

from playwright.sync_api import expect
from support.browsing import wait_ready
from support.files import pdf, xlsx


def test_all_views_and_both_readers_work_from_disk(open_page, new_page, watch, tmp_path):
    hosted = open_page(ready=False, service_workers="block")
    with hosted.expect_download() as download:
        hosted.get_by_role("link", name="one file").click()
    download.value.save_as(tmp_path / "my copy.html")
    hosted.close()
    (tmp_path / "guide.pdf").write_bytes(pdf("The ferry to Holm leaves at 07:40 on weekdays."))
    rows = [["response", "gold"], ["Paris", "Paris"], ["Lyon", "Paris"], ["Oslo", "Oslo"]]
    (tmp_path / "run.xlsx").write_bytes(xlsx(rows))

    watch.requests.clear()
    page = new_page(offline=True)
    page.goto((tmp_path / "my copy.html").as_uri())
    wait_ready(page)
    before = page.get_by_test_id("score").inner_text()
    page.locator("[name=task]:not(:checked)").last.check(force=True)
    expect(page.get_by_test_id("score")).not_to_have_text(before)
    for button, subject in (("Copy link", "This link"), ("Copy embed code", "This code")):
        page.get_by_role("button", name=button).click()
        expect(page.locator(".exports .local")).to_contain_text(f"{subject} holds the path of a local file")

    with page.expect_event("worker"):
        page.workers[0].evaluate("setTimeout(() => reportError(new Error('a test stops the worker')))")
    wait_ready(page)
    watch.problems[:] = [problem for problem in watch.problems if "a test stops" not in problem]

    page.get_by_role("link", name="Check", exact=True).click()
    page.get_by_test_id("answer").fill("The ferry to Holm leaves at 07:40 on weekdays.")
    page.set_input_files("[name=files]", tmp_path / "guide.pdf")
    expect(page.locator(".result")).to_contain_text("guide.pdf")
    expect(page.get_by_test_id("claim")).to_have_attribute("data-verdict", "supported")

    page.get_by_role("link", name="Measure", exact=True).click()
    page.set_input_files("[name=a]", tmp_path / "run.xlsx")
    expect(page.locator("[data-method=grading]")).to_contain_text("3 answers, 2 correct")

    page.get_by_role("link", name="Methods", exact=True).first.click()
    expect(page.locator("[data-view=methods] h1")).to_be_visible()
    assert [url for url in watch.requests if url.startswith("http")] == []
