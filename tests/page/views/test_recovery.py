"""What is on show, and what was typed, while Python starts, fails, dies or is slow."""

from playwright.sync_api import expect
from support.browsing import wait_for, wait_ready
from support.views import choose, go_to, run_check, settle, unfold, verdicts

ANSWER, SOURCE = "The lock is 30 metres long.", "The lock is 45 metres long."
ROWS = "answer,contexts\n" + f"{ANSWER},{SOURCE}\n" * 3


def test_the_example_and_the_edits_outlast_a_failed_start(site, new_page):
    page = new_page(site.origin)
    held = []
    page.route("**/core*.zip", lambda route: held.append(route))
    page.goto(f"{site.url}index.html#estimate?v=1&task=code")
    expect(page.locator(".result")).to_have_attribute("aria-busy", "true")
    page.get_by_role("link", name="Check").click()
    example = verdicts(page)
    page.get_by_test_id("answer").fill(ANSWER)
    page.get_by_test_id("source").fill(SOURCE)
    expect(page.locator(".outcome .progress")).to_contain_text("Starting")
    held[0].abort()
    wait_for(page, "engine", "failed")
    expect(page.locator(".problems")).to_contain_text("worked example")
    assert verdicts(page) == example

    page.unroute("**/core*.zip")
    page.get_by_role("button", name="Try again").click()
    wait_ready(page)
    assert verdicts(page) == ["contradicted"]
    expect(page.locator(".problems")).to_be_hidden()


def test_ready_means_that_the_result_belongs_to_the_inputs(open_page):
    page = open_page("index.html#check")
    page.get_by_test_id("answer").fill(ANSWER)
    page.get_by_test_id("source").fill(SOURCE)
    wait_ready(page)
    assert verdicts(page) == ["contradicted"]


def test_a_measured_file_still_opens_its_rows_after_python_is_killed(open_page):
    page = open_page("index.html#measure")
    choose(page, "a", {"run.csv": ROWS.encode()})
    with page.expect_worker():
        page.workers[-1].evaluate("setTimeout(close)")
    wait_ready(page)
    page.get_by_role("button", name="Open in Check").first.click()
    expect(page.get_by_test_id("answer")).to_have_value(ANSWER)


def test_typed_text_outlasts_methods_and_folds_outlast_an_error(open_page):
    page = open_page("index.html#check")
    run_check(page, ANSWER, SOURCE)
    unfold(page, "Prove it")
    go_to(page, "Methods")
    go_to(page, "Check")
    expect(page.get_by_test_id("answer")).to_have_value(ANSWER)
    run_check(page, "", SOURCE)
    page.get_by_test_id("answer").fill(SOURCE)
    settle(page)
    expect(page.get_by_text("Every step, as it was computed")).to_be_visible()


def test_a_sandbox_that_blocks_printing_and_saving_is_explained(open_sandbox):
    frame = open_sandbox("index.html?embed#estimate")
    frame.get_by_role("button", name="Print").click()
    expect(frame.locator("#toast")).to_contain_text("may not print")
    frame.get_by_role("button", name="JSON").click()
    assert '"design_risk"' in frame.get_by_role("dialog").get_by_role("textbox").input_value()
