import hashlib
import json

from playwright.sync_api import expect
from support.files import SCAN, pdf, word
from support.views import CLIPBOARD, choose, command_json, copied, run_check, saved, settle, unfold, verdicts

SOURCE = "Orrin Hall seats 380 people. It opened on 2 June 1954. Dogs are not allowed inside."
ANSWER = "Sure! 🎭 Orrin Hall seats 380 people. It opened on 2 June 1964."


def test_claims_are_marked_beside_their_evidence_as_the_command_marks_them(open_page, tmp_path):
    page = open_page("index.html#check")
    assert set(verdicts(page)) == {"skipped", "supported", "contradicted", "not_found"}
    run_check(page, ANSWER, SOURCE)
    assert verdicts(page) == ["skipped", "supported", "contradicted"]
    expect(page.get_by_test_id("claim").last).to_have_text("It opened on 2 June 1964.")
    page.get_by_test_id("claim").nth(1).press("Enter")
    expect(page.locator(".card.selected blockquote").first).to_contain_text("seats 380 people")

    (tmp_path / "answer.txt").write_text(ANSWER, encoding="utf-8")
    (tmp_path / "hall.txt").write_text(SOURCE)
    page.get_by_test_id("source").fill("")
    choose(page, "files", {"hall.txt": SOURCE.encode()})
    printed = command_json("check", "--answer=answer.txt", "--source=hall.txt", cwd=tmp_path)
    assert json.loads(saved(page, "JSON"))["reports"] == printed["reports"]
    assert "Orrin" not in page.url


def test_documents_are_read_and_a_bad_one_costs_nothing_else(open_page):
    page = open_page("index.html#check")
    page.get_by_test_id("answer").fill("The deposit is £900. Notice must be given in writing.")
    lease = pdf("This lease starts in March.", "The deposit is £600.", SCAN)
    rules = word("House rules", "Notice must be given in writing.")
    choose(page, "files", {"lease.pdf": lease, "torn.pdf": lease[:150], "rules.docx": rules})
    assert verdicts(page) == ["contradicted", "supported"]
    expect(page.get_by_test_id("source")).to_have_value("")
    expect(page.locator(".card.contradicted cite").first).to_have_text("lease.pdf, page 2")
    expect(page.locator(".card.matched cite").first).to_have_text("rules.docx, paragraph 2")
    expect(page.locator(".files li", has_text="torn.pdf").locator(".error")).to_contain_text("damaged")
    expect(page.locator("[data-part=before] .warnings")).to_contain_text("page 3", ignore_case=True)

    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    expect(page.get_by_text(hashlib.sha256(lease).hexdigest())).to_be_visible()
    expect(page.locator("#printed")).to_contain_text(str(page.evaluate("new Date().getFullYear()")))
    expect(page.get_by_test_id("answer")).to_be_hidden()


def test_an_overruled_verdict_is_the_users_in_the_figures_and_exports(open_page):
    page = open_page("index.html#check", **CLIPBOARD)
    run_check(page, ANSWER, SOURCE)
    supported = copied(page, "Supported claims only")
    assert "380" in supported and "1964" not in supported
    page.get_by_role("button", name="Overrule").click()
    expect(page.locator(".headline strong")).to_have_text("0")
    page.get_by_test_id("answer").fill(f"Dogs are not allowed inside. {ANSWER}")
    settle(page)
    expect(page.locator(".card", has_text="by you")).to_contain_text("1964")
    assert "The user overruled the checker" in saved(page, "HTML")

    page.get_by_test_id("answer").fill(f"{ANSWER}\n\nIt opened on 2 June 1964.")
    settle(page)
    assert verdicts(page)[-2:] == ["supported", "contradicted"], "a repeat is a claim of its own"


def test_checks_without_sources_appear_with_their_input(open_page):
    page = open_page("index.html#check")
    run_check(page, "The tower is 90 metres tall.", "")
    unfold(page, "No sources?", "Other answers", "Token probabilities", "Have your own model")
    page.get_by_label("Sample 1").fill("The tower is 90 metres tall.")
    page.get_by_role("button", name="Add another sample").click()
    page.get_by_label("Sample 2").fill("The tower is 140 metres tall.")
    page.get_by_label("The API response").fill("{ torn")
    settle(page)
    expect(page.locator("[data-field=tokens] .error")).to_be_visible()
    expect(page.locator("[data-method=consistency]")).to_be_visible()
    assert verdicts(page) == []

    tokens = [{"token": "The", "logprob": -0.01}, {"token": " tower", "logprob": -3}]
    page.get_by_label("The API response").fill(json.dumps({"choices": [{"logprobs": {"content": tokens}}]}))
    expect(page.locator(".heat .marked .shade-4")).to_have_text("tower")

    expect(page.locator("[data-stage] pre")).to_contain_text("90 metres")
    page.get_by_label("Reply 1").fill("1. How tall is the tower?")
    expect(page.locator("[data-stage] pre")).not_to_contain_text("90 metres")
    page.get_by_label("Reply 2").fill("1. The tower is 140 metres tall.")
    expect(page.locator("[data-method=verification] .headline strong")).to_have_text("100%")


def test_an_empty_answer_is_an_error_and_cleared_text_comes_back(open_page):
    page = open_page("index.html#check")
    run_check(page, " ", SOURCE)
    expect(page.locator("[data-field=answer] .error")).to_contain_text("empty")
    expect(page.locator(".problems")).to_be_focused()
    run_check(page, ANSWER, SOURCE)
    page.get_by_role("button", name="Clear").click()
    expect(page.get_by_test_id("source")).to_have_value("")
    page.get_by_test_id("source").fill("Typed since.")
    page.get_by_role("button", name="Bring back my text").click()
    expect(page.get_by_test_id("answer")).to_have_value(ANSWER)
    expect(page.get_by_test_id("source")).to_have_value(SOURCE)
    page.get_by_role("button", name="Bring back my text").click()
    expect(page.get_by_test_id("source")).to_have_value("Typed since.")


def test_supported_claims_are_copied_under_their_headings(open_page):
    page = open_page("index.html#check", **CLIPBOARD)
    answer = "## Covered\n\n- Storm damage.\n- Theft of up to £900.\n\n## Not covered\n\n- Flood damage."
    source = (
        "Covered: storm damage to the roof. Theft of up to £400 is covered.\n\nNot covered: flood damage."
    )
    run_check(page, answer, source)
    assert copied(page, "Supported claims only") == answer.replace("- Theft of up to £900.\n", "")


def test_a_ruling_is_stale_while_its_source_is_gone(open_page):
    page = open_page("index.html#check")
    run_check(page, ANSWER, SOURCE)
    page.get_by_role("button", name="Overrule").click()
    last = page.get_by_test_id("claim").last
    expect(last).to_have_attribute("data-verdict", "supported")
    run_check(page, ANSWER, "The river floods in spring.")
    assert "supported" not in verdicts(page)
    expect(page.locator(".card.selected")).to_contain_text("is stale")
    expect(page.get_by_role("button", name="Overrule")).to_have_attribute("aria-pressed", "false")
    run_check(page, ANSWER, SOURCE)
    expect(last).to_have_attribute("data-verdict", "supported")


def test_files_are_told_apart_and_a_bad_one_is_named_before_there_is_an_answer(open_page):
    page = open_page("index.html#check")
    choose(page, "files", {"torn.pdf": pdf("Words.")[:150]})
    expect(page.get_by_test_id("answer")).to_have_value("")
    expect(page.get_by_text("invented example")).to_be_hidden()
    expect(page.locator(".files .error")).to_contain_text("damaged")

    page.get_by_test_id("answer").fill("Orrin Hall seats 380 people. Dogs are not allowed inside.")
    choose(page, "files", {"notes.txt": b"Orrin Hall seats 380 people."})
    choose(page, "files", {"notes.txt": b"Dogs are not allowed inside."})
    names = ["notes.txt (source 1)", "notes.txt (source 2)"]
    expect(page.locator(".card cite")).to_have_text(names)
    expect(page.get_by_label("The open source").locator("option")).to_have_text(names)


def test_lines_in_one_sample_box_can_be_split(open_page):
    page = open_page("index.html#check")
    page.get_by_test_id("answer").fill("Paris.")
    unfold(page, "No sources?", "Other answers")
    page.get_by_label("Sample 1").fill("Paris.\nParis.\nLyon.\n\nNice.")
    page.get_by_role("button", name="Split these lines").click()
    expect(page.get_by_label("Sample 4")).to_have_value("Nice.")
    settle(page)
    assert json.loads(saved(page, "JSON"))["reports"]["consistency"]["values"]["groups"] == 3


def test_the_example_can_be_tried_but_goes_as_a_whole(open_page):
    page = open_page("index.html#check")
    answer, note = page.get_by_test_id("answer"), page.get_by_text("invented example")
    expect(page.get_by_test_id("source-view").locator("mark")).to_contain_text("£25")
    answer.fill(answer.input_value().replace("£45", "£25"))
    settle(page)
    assert "contradicted" not in verdicts(page)
    expect(note).to_be_visible()
    answer.select_text()
    page.keyboard.type("Mine.")
    expect(page.get_by_test_id("source")).to_have_value("")
    expect(note).to_be_hidden()


def test_a_paste_replaces_the_whole_example(open_page):
    page = open_page("index.html#check", **CLIPBOARD)
    page.evaluate("text => navigator.clipboard.writeText(text)", ANSWER)
    page.get_by_test_id("answer").press("ControlOrMeta+V")
    expect(page.get_by_test_id("answer")).to_have_value(ANSWER)
    expect(page.get_by_test_id("source")).to_have_value("")


def test_markup_in_text_and_file_names_stays_text(open_page):
    page = open_page("index.html#check")
    markup = '<img src=x onerror="alert(1)"> {{7*7}} </textarea>'
    page.get_by_test_id("answer").fill(f"The sign reads {markup} in 12 languages.")
    choose(page, "files", {"<img src=x>.txt": f"The sign reads {markup} in 14 languages.".encode()})
    expect(page.locator("[data-part=answer]")).to_contain_text(markup)
    expect(page.locator(".files")).to_contain_text("<img src=x>.txt")
    expect(page.locator("main img")).to_have_count(0)
    assert "<img" not in saved(page, "HTML")
