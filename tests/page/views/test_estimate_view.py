import json

from playwright.sync_api import expect
from support.browsing import wait_for
from support.views import CLIPBOARD, command_json, copied, go_to, saved, settle, unfold


def pick(page, **choices):
    for name, value in choices.items():
        page.locator(f"[name={name}][value={value}]").check()


def test_design_calculator_is_live_and_gives_the_commands_json(open_page):
    page = open_page()
    expect(page.get_by_test_id("score")).to_have_text("42")
    page.get_by_test_id("prove-it").locator("summary").click()
    pick(page, task="factual", grounding="web", verification="human")
    expect(page.get_by_test_id("score")).to_have_text("22")
    expect(page.get_by_test_id("prove-it").get_by_text("53.9 × 0.4")).to_be_visible()
    flags = ["--task=factual", "--model=mid", "--grounding=web", "--verification=human"]
    assert json.loads(saved(page, "JSON")) == command_json("estimate", "design", *flags)

    unfold(page, "Compare with a proposal", "It is an agent")
    page.get_by_label("Proposed model").select_option("frontier")
    page.get_by_label("Steps in one run").fill("5")
    expect(page.get_by_text("The proposal lowers the score from 22 to 15.")).to_be_visible()
    expect(page.get_by_text("Over 5 steps it compounds to 71.1.")).to_be_visible()


def test_answer_calculator_counts_pasted_text_and_keeps_it_out_of_the_address(open_page):
    page = open_page()
    page.get_by_label("One answer").check()
    settle(page)
    expect(page.locator(".headline strong")).to_have_text("16.2")
    page.get_by_label("Paste it").fill("The Zorvath mill opened in 1902. It closed in 1961.")
    expect(page.get_by_label("Words", exact=True)).to_have_value("10")
    expect(page.get_by_label("Claims", exact=True)).to_have_value("2")
    expect(page.locator(".headline strong")).to_have_text("27")
    page.get_by_label("Confidence").fill("Zorvath")
    settle(page)
    assert "words=10" in page.url and "Zorvath" not in page.url
    assert page.evaluate("localStorage.length + sessionStorage.length + document.cookie.length") == 0


def test_bad_numbers_get_a_message_by_their_field_and_stay_as_typed(open_page):
    page = open_page("index.html#estimate?v=1&mode=answer")
    cases = [
        ("confidence", "140", "from 0 to 100, not 140"),
        ("confidence", "high", "“high” is not a number"),
        ("claims", "", "this is empty"),
        ("words", "0", "from 1 to"),
    ]
    for name, typed, message in cases:
        control = page.locator(f"[name={name}]")
        good = control.input_value()
        control.fill(typed)
        control.press("Enter")
        expect(page.locator(f"[data-field={name}] .error")).to_contain_text(message)
        expect(page.locator(".problems")).to_be_focused()
        expect(control).to_have_value(typed)
        expect(page.locator(".headline")).to_have_count(0)
        control.fill(good)
        expect(page.locator(".error")).to_have_count(0)


def test_a_version_1_bookmark_opens_whole_and_survives_a_change_of_view(open_page):
    link = "#estimate?v=1&mode=design&task=code&model=fine-tuned&stakes=high&proposed_grounding=rag&steps=2"
    page = open_page(f"index.html{link}", **CLIPBOARD)
    expect(page.get_by_test_id("score")).to_have_text("32")
    expect(page.get_by_label("Proposed grounding")).to_be_visible()
    go_to(page, "Check")
    go_to(page, "Estimate")
    page.reload()
    settle(page)
    expect(page.get_by_test_id("score")).to_have_text("32")
    expect(page.get_by_label("Steps in one run")).to_have_value("2")
    assert "?embed#estimate?v=1&amp;mode=design&amp;task=code" in copied(page, "Copy embed code")


def test_a_mangled_link_says_what_was_left_out(open_page):
    page = open_page("index.html#estimate?v=1&task=<b>poetry</b>&model=small&%E0%A4=1")
    expect(page.locator("[data-field=task] .error")).to_contain_text("“<b>poetry</b>”")
    expect(page.locator("#link-problem p")).to_have_count(2)
    expect(page.get_by_test_id("score")).to_have_text("66")
    page.evaluate("location.hash = 'nowhere'")
    expect(page.locator("#link-problem")).to_contain_text("“nowhere”")


def test_a_result_is_copied_in_three_formats(open_page):
    page = open_page(**CLIPBOARD)
    assert "## A planned system" in copied(page, "Markdown")
    assert '{| class="wikitable"' in copied(page, "Wikitext")
    assert "<table" in copied(page, "Rich text", "text/html")


def test_the_example_and_the_methods_read_without_javascript(open_page):
    page = open_page(ready=False, java_script_enabled=False)
    expect(page.get_by_test_id("score")).to_have_text("42")
    page.get_by_role("link", name="Methods").click()
    expect(page.get_by_text("Low up to 25, Moderate up to 50")).to_be_visible()


def test_a_reload_keeps_both_calculators_and_any_number_that_was_scored(open_page):
    page = open_page()
    pick(page, task="code", mode="answer")
    page.get_by_label("Confidence").fill("４０．５％")
    page.get_by_label("Words", exact=True).fill("2e2")
    settle(page)
    score = page.locator(".headline strong").inner_text()
    assert score == "64.3"
    page.reload()
    settle(page)
    expect(page.locator(".headline strong")).to_have_text(score)
    pick(page, mode="design")
    expect(page.locator("[name=task][value=code]")).to_be_checked()
    expect(page.get_by_test_id("score")).to_have_text("63")
    assert "confidence=" in page.url


def test_a_corrected_count_stays_and_every_bad_number_is_named(open_page, axe):
    page = open_page("index.html#estimate?v=1&mode=answer")
    text, claims, words = (page.locator(f"[name={name}]") for name in ("text", "claims", "words"))
    text.fill("The mill opened in 1902. It closed in 1961.")
    expect(claims).to_have_value("2")
    claims.fill("5")
    text.fill("The old mill opened in 1902. It closed in 1961. ")
    expect(words).to_have_value("10")
    expect(claims).to_have_value("5")
    settle(page)
    assert axe(page) == []
    page.get_by_role("button", name="Use the count, 2").click()
    expect(claims).to_have_value("2")

    for field, typed in ((page.get_by_label("Confidence"), "abc"), (claims, "-1"), (words, "xyz")):
        field.fill(typed)
    expect(page.locator(".field .error")).to_have_count(3)
    expect(page.locator(".problems p")).to_have_count(3)
    assert "confidence=&" in page.url


def test_a_narrow_proof_shows_its_values_and_a_printout_its_inputs(open_page):
    link = "#estimate?v=1&task=citations&model=small&stakes=critical&proposed_model=mid"
    page = open_page(f"index.html{link}", viewport={"width": 360, "height": 700})
    comparison = page.locator("[data-method=design_comparison]")
    expect(comparison.locator(".finding")).to_contain_text("from 187 to 119")
    comparison.get_by_text("Prove it").click()
    expect(comparison.get_by_text("Proposed model: Mid-tier")).to_be_visible()
    values = comparison.locator("[data-table=steps] td.numeric")
    assert (
        values.evaluate_all("cells => Math.max(...cells.map(cell => cell.getBoundingClientRect().right))")
        < 360
    )

    def printed():
        settle(page)
        page.emulate_media(media="print")
        text = " ".join(page.locator("main").inner_text().split())
        page.emulate_media(media="screen")
        return text

    assert "Stakes Critical" in printed()
    pick(page, mode="answer")
    assert "Confidence 85 Claims 4 Words 200" in printed()


def test_a_script_that_does_not_load_is_reported_and_can_be_tried_again(site, new_page):
    page = new_page(site.origin)
    page.route("**/main.js", lambda route: route.abort())
    page.goto(site.url)
    wait_for(page, "engine", "failed")
    expect(page.locator("#failure")).to_contain_text("main.js")
    pick(page, task="code")
    expect(page.locator(".problems").first).to_contain_text("worked example, not yours")
    page.get_by_role("button", name="Try again").click()
    wait_for(page, "engine", "ready")
    expect(page.get_by_test_id("score")).to_have_text("63")
    expect(page.locator(".problems")).to_be_hidden()
    expect(page.locator("#failure")).to_be_hidden()
