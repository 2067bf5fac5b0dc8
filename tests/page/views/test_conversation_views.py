"""A conversation reads as one, from its rates in Measure to its review in Check."""

import json

from playwright.sync_api import expect
from support.chats import refund_chat
from support.views import choose, go_to, settle, verdicts


def test_a_conversation_opens_from_measure_and_is_reviewed_in_check(open_page):
    page = open_page("index.html#measure")
    logs = ({"id": f"chat-{n}", "messages": refund_chat(declined=n == 1)} for n in range(3))
    choose(page, "a", {"chats.jsonl": "".join(json.dumps(log) + "\n" for log in logs).encode()})
    expect(page.get_by_text("at least one turn in 1 of 3 conversations").first).to_be_visible()
    page.locator("tr", has=page.get_by_role("cell", name="chat-1", exact=True)).get_by_role("button").click()
    expect(page.get_by_role("heading", name="The conversation", exact=True)).to_be_visible()
    settle(page)
    assert verdicts(page) == ["supported", "supported", "contradicted"]
    expect(page.locator(".answer-pane .message.user p").last).to_have_text("Please <b>refund</b> it.")
    expect(page.get_by_test_id("source-view").locator("mark")).to_contain_text("card expired")
    expect(page.locator("[data-correct=start]")).to_be_hidden()

    page.locator(".answer-pane").get_by_role("button", name="System prompt").click()
    expect(page.get_by_test_id("source-view")).to_contain_text("Larch Books")
    page.locator("[data-rule=overrule]").click()
    expect(page.get_by_test_id("claim").last).to_have_attribute("data-verdict", "supported")
    with page.expect_download() as download:
        page.get_by_test_id("save-review").click()
    page.get_by_role("button", name="Clear", exact=True).click()
    page.get_by_test_id("open-review").set_input_files(download.value.path())
    expect(page.get_by_test_id("claim")).to_have_count(3)
    expect(page.get_by_test_id("claim").last).to_have_attribute("data-verdict", "supported")

    go_to(page, "Measure")
    expect(page.locator(".passages .message.system")).to_have_count(1)
