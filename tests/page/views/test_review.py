"""A review from start to finish: reading, ruling, correcting, saving and opening again."""

import json
from pathlib import Path

from playwright.sync_api import expect
from support.browsing import wait_for, wait_ready
from support.files import pdf
from support.views import CLIPBOARD, choose, copied, saved, settle

QUESTION = "What does the lease say?"
ANSWER = """# The lease

The rent is **£950 a month. The deposit** is £800.

- Notice must be given in writing.
- The garden has a *heated* swimming pool.

| Room | Area |
|---|---|
| Kitchen | 14 m² |

![plan](https://elsewhere.example/plan.png) <b>Thanks!</b>

```
print("rent")
```"""
ROOMS = b"Room,Area,Floor\nHall,6 m\xc2\xb2,Ground\nKitchen,14 m\xc2\xb2,Ground\nAttic,22 m\xc2\xb2,Top\n"
LEASE = pdf(
    "The rent is £950 a month.",
    *(f"Schedule {n} is left blank." for n in range(6)),
    "The deposit is £600.\nNotice must be given in writing.",
)
# Whether the middle of the first element lies in the box of the second.
WITHIN = """(inner, outer) => {
  const [a, b] = [inner, outer].map((each) => each.getBoundingClientRect());
  const [x, y] = [a.left + a.width / 2, a.top + a.height / 2];
  return b.left <= x && x <= b.right && b.top <= y && y <= b.bottom;
}"""
WARNS = """() => {
  const leaving = new Event("beforeunload", { cancelable: true });
  return !dispatchEvent(leaving);
}"""


def begin(page):
    page.get_by_test_id("answer").fill(ANSWER)
    page.get_by_label("The question").fill(QUESTION)
    choose(page, "files", {"lease.pdf": LEASE, "rooms.csv": ROOMS})


def claim(page, words):
    return page.get_by_test_id("claim").filter(has_text=words)


def press(page, button):
    page.get_by_role("button", name=button).click()
    settle(page)


def expect_on_drawn_page(page, number, words):
    sheet = page.get_by_test_id("source-view").get_by_role("group", name=f"Page {number}", exact=True)
    expect(sheet.locator("canvas")).to_be_visible()
    expect(sheet.locator("mark")).to_contain_text(words)
    expect(sheet.locator("mark")).to_be_in_viewport()
    assert sheet.locator("mark").evaluate(
        WITHIN, sheet.locator(".text-layer span", has_text=words).element_handle()
    )


def review_file(page):
    with page.expect_download() as download:
        page.get_by_test_id("save-review").click()
    return Path(download.value.path()).read_bytes()


def open_review(page, data):
    file = {"name": "review.json", "mimeType": "application/json", "buffer": data}
    page.get_by_test_id("open-review").set_input_files(file)
    settle(page)


def test_a_review_is_made_saved_and_opened_elsewhere(open_page, axe):
    page = open_page("index.html#check", **CLIPBOARD)
    assert not page.evaluate(WARNS)
    begin(page)
    answer, source = page.locator("[data-part=answer]"), page.get_by_test_id("source-view")
    expect(answer.get_by_role("heading")).to_have_text("The lease")
    expect(answer.get_by_role("listitem")).to_have_count(2)
    expect(answer.get_by_role("columnheader")).to_have_text(["Room", "Area"])
    expect(answer.locator("pre")).to_have_text('print("rent")')
    expect(answer).to_contain_text("<b>Thanks!</b>")
    expect(claim(page, "deposit")).to_have_text("The deposit is £800.")

    claim(page, "deposit").click()
    expect_on_drawn_page(page, 8, "The deposit is £600.")
    page.get_by_label("Search the source").fill("schedule 3")
    expect(page.locator(".finder output")).to_have_text("1 of 1")
    expect(source.get_by_role("group", name="Page 5").locator("mark")).to_have_text("Schedule 3")
    page.get_by_label("Search the source").fill("")
    page.get_by_role("button", name="Text", exact=True).click()
    expect(source.locator("mark")).to_have_text("The deposit is £600.")
    claim(page, "14 m²").click()
    expect(source.get_by_role("columnheader")).to_have_text(["Room", "Area", "Floor"])
    expect(source.locator("tr", has=page.locator("mark"))).to_contain_text("Kitchen")
    page.get_by_label("The open source").select_option("lease.pdf")
    page.get_by_role("button", name="Pages").click()

    tally = page.locator(".tally strong")
    flags = page.locator(".pips i").count()
    claim(page, "rent is").click()
    page.keyboard.press("j")
    expect(claim(page, "deposit")).to_be_focused()
    page.keyboard.press("c")
    expect(tally).to_contain_text(f"{flags - 1} of {flags}")
    page.keyboard.press("n")
    page.keyboard.type("Check clause 4.")
    press(page, "Next flag")
    expect(page.locator(".card.selected")).to_contain_text("swimming pool")
    press(page, "Overrule")
    page.get_by_label("Your note").fill("Seen on the visit.")
    expect(tally).to_contain_text(f"{flags - 2} of {flags}")
    expect(claim(page, "pool")).to_have_attribute("data-verdict", "supported")
    press(page, "Previous flag")
    expect(page.get_by_label("Your note")).to_have_value("Check clause 4.")
    assert axe(page) == []

    for export in (
        saved(page, "HTML"),
        saved(page, "JSON"),
        *(copied(page, to) for to in ("Markdown", "Wikitext")),
    ):
        for words in (
            QUESTION,
            "lease.pdf",
            "rooms.csv",
            "Check clause 4.",
            "Seen on the visit.",
            "overruled",
        ):
            assert words in export
    page.emulate_media(media="print")
    for words in (
        QUESTION,
        "rooms.csv",
        "Check clause 4.",
        "Seen on the visit.",
        "confirmed by you",
        "ruled by you",
    ):
        expect(page.locator(".result").get_by_text(words).filter(visible=True).first).to_be_visible()
    page.emulate_media(media="screen")

    press(page, "Correct")
    page.get_by_label("What it should say").fill("The deposit** is £600.")
    press(page, "Apply and check again")
    expect(claim(page, "deposit")).to_have_attribute("data-verdict", "supported")
    expect(page.locator("[data-table=corrections]")).to_contain_text("Check clause 4.")
    assert copied(page, "Copy the corrected answer") == ANSWER.replace("£800", "£600")

    assert page.evaluate(WARNS)
    expect(page.get_by_test_id("save-review")).to_contain_text("sources’ text")
    data, report = review_file(page), json.loads(saved(page, "JSON"))
    assert not page.evaluate(WARNS)

    other = open_page("index.html#check")
    open_review(other, data)
    assert json.loads(saved(other, "JSON")) == report
    assert not other.evaluate(WARNS)
    claim(other, "Notice").click()
    expect_on_drawn_page(other, 8, "Notice must be given in writing.")
    assert {**json.loads(review_file(other)), "saved": ""} == {**json.loads(data), "saved": ""}

    for bad, cause in ((data[:-900], "damaged"), (data.replace(b'review": 1', b'review": 2'), "newer Hallu")):
        open_review(other, bad)
        expect(other.get_by_role("alert")).to_contain_text(cause)
        assert json.loads(saved(other, "JSON")) == report


def test_a_review_in_a_sandboxed_frame(open_sandbox):
    frame = open_sandbox("?embed#check")
    begin(frame)
    claim(frame, "deposit").click()
    frame.get_by_test_id("source-view").scroll_into_view_if_needed()
    expect_on_drawn_page(frame, 8, "The deposit is £600.")
    press(frame, "Overrule")
    frame.get_by_label("Your note").fill("Agreed by phone.")
    frame.get_by_test_id("save-review").click()
    frame.evaluate("addEventListener('copy', (event) => window.copied = event.clipboardData.getData('text'))")
    frame.get_by_role("button", name="Copy the review").click()
    expect(frame.locator("#toast")).to_have_text("Copied")
    data = frame.evaluate("copied").encode()
    press(frame, "Clear")
    open_review(frame, data)
    expect(claim(frame, "deposit")).to_have_attribute("data-verdict", "supported")
    claim(frame, "deposit").click()
    expect(frame.get_by_label("Your note")).to_have_value("Agreed by phone.")


def test_on_a_phone_and_offline_there_is_a_page_and_a_way_back(open_page, axe):
    page = open_page("index.html#check", viewport={"width": 360, "height": 640}, color_scheme="dark")
    wait_for(page, "offline", "ready")
    page.context.set_offline(True)
    page.reload()
    wait_ready(page)
    begin(page)
    claim(page, "deposit").click()
    page.locator(".card.selected").get_by_role("button", name="lease.pdf, page 8").first.click()
    expect_on_drawn_page(page, 8, "The deposit is £600.")
    expect(claim(page, "deposit")).not_to_be_in_viewport()
    back = page.get_by_role("button", name="Back to the claim").last
    expect(back).to_be_in_viewport()
    assert axe(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    back.click()
    expect(claim(page, "deposit")).to_be_in_viewport()
    expect(claim(page, "deposit")).to_be_focused()
