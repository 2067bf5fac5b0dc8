import csv
import io
import json

from playwright.sync_api import expect
from support.files import xlsx
from support.views import choose, command_json, go_to, saved, settle, unfold, verdicts

HEADER = ("id", "team", "question", "answer", "contexts", "confidence", "correct")


def rows(count=40, wrong_every=4):
    made = []
    for n in range(count):
        wrong = n % wrong_every == 0
        answer, source = (f"Locker {n + 1} holds {litres} litres." for litres in (90 if wrong else 70, 70))
        team = "<b>east</b>" if n % 2 else "=west"
        made.append(
            [f"r{n}", team, f"How big is locker {n + 1}?", answer, source, 0.4 if wrong else 0.9, not wrong]
        )
    return made


def as_csv(lines, header=HEADER):
    file = io.StringIO()
    csv.writer(file).writerows([header, *lines])
    return file.getvalue().encode()


def headline(page, method):
    return page.locator(f"[data-method={method}] .headline strong")


def test_a_file_is_measured_as_the_command_measures_it(open_page, tmp_path):
    lines = rows()
    lines[5][5] = "sure"
    (tmp_path / "run.csv").write_bytes(as_csv(lines))
    page = open_page("index.html#measure")
    expect(page.locator("[data-method=abstention] .tag")).to_have_text("Simulated")
    choose(page, "a", {"run.csv": as_csv(lines)})
    expect(headline(page, "hallucination")).to_have_text("25%")
    expect(page.locator("[data-method=rows]").get_by_role("cell", name="line 7")).to_be_visible()
    expect(page.locator("[data-method=abstention]")).not_to_contain_text("simulated")
    page.get_by_label("Break down by").select_option("team")
    expect(
        page.locator("[data-method=hallucination]").get_by_role("cell", name="<b>east</b>")
    ).to_be_visible()
    page.get_by_role("button", name="9", exact=True).click()
    expect(headline(page, "abstention")).to_have_text("0.9")
    page.get_by_label("Answer at a confidence").fill("0.3")
    page.get_by_label("Facts seen once").fill("20%")
    expect(headline(page, "singleton_floor")).to_have_text("20%")
    settle(page)
    flags = ["--by=team", "--wrong-cost=9", "--threshold=0.3", "--singleton-share=0.2"]
    assert json.loads(saved(page, "JSON")) == command_json("measure", "run.csv", *flags, cwd=tmp_path)


def test_a_worst_row_of_a_chosen_sheet_opens_in_check_and_the_run_is_still_there(open_page):
    page = open_page("index.html#measure")
    choose(page, "a", {"run.xlsx": xlsx([HEADER, *rows(wrong_every=2)], April=[HEADER, *rows()])})
    expect(headline(page, "hallucination")).to_have_text("50%")
    page.get_by_label("Sheet").select_option("April")
    expect(headline(page, "hallucination")).to_have_text("25%")
    page.get_by_role("button", name="Open in Check").first.click()
    expect(page.get_by_test_id("answer")).to_have_value("Locker 1 holds 90 litres.")
    settle(page)
    assert verdicts(page) == ["contradicted"]
    go_to(page, "Measure")
    expect(headline(page, "hallucination")).to_have_text("25%")


def test_the_mapping_is_shown_and_can_be_changed(open_page):
    page = open_page("index.html#measure")
    header = ("id", "team", "question", "bot", "contexts", "confidence", "correct")
    choose(page, "a", {"run.csv": as_csv(rows(), header)})
    expect(page.locator("[data-method=hallucination]")).to_have_count(0)
    page.locator("[data-mapping] details").evaluate("fold => fold.open = true")
    expect(page.locator("[data-table=preview]")).to_contain_text("Locker 2 holds 70 litres.")
    page.locator("[data-map=response]").select_option("bot")
    expect(headline(page, "hallucination")).to_have_text("25%")
    choose(page, "a", {"photo.png": b"\x89PNG\r\n\x1a\n" + bytes(64)})
    expect(page.locator(".problems").first).to_contain_text("photo.png")


def label(page, done):
    """Labels the row on show rightly, which makes `done` in all."""
    wrong = "90 litres" in page.locator("[data-to-label] .marked").inner_text()
    page.locator(f"[data-label={str(wrong).lower()}]").click()
    expect(page.locator(".labelling [role=status]")).to_contain_text(f"labelled {done} of")


def saved_labels(exported):
    lines = csv.DictReader(io.StringIO(exported.removeprefix("\ufeff")))
    return {line["id"]: line["hallucinated"] for line in lines if line["hallucinated"]}


def test_labels_give_agreement_and_resume_from_the_saved_rows(open_page):
    page = open_page("index.html#measure")
    choose(page, "a", {"run.csv": as_csv(rows())})
    unfold(page, "Label rows")
    for done in range(1, 4):
        label(page, done)
    expect(headline(page, "agreement")).to_have_text("100%")
    expect(page.locator("[data-method=corrected_rate]")).to_be_visible()
    exported, waiting = saved(page, "Scored rows"), page.locator("[data-to-label]").inner_text()
    assert exported.count("<b>east</b>") == 20
    page.locator("[data-mapping] details").evaluate("fold => fold.open = true")
    page.locator("[data-map=response]").select_option("team")
    settle(page)
    expect(page.locator("[data-method=agreement]")).to_have_count(0)

    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    choose(page, "a", {"hallu-rows.csv": exported.encode()})
    unfold(page, "Label rows")
    expect(page.locator(".labelling [role=status]")).to_contain_text("labelled 3 of 40")
    assert page.locator("[data-to-label]").inner_text() == waiting
    label(page, 4)
    page.get_by_label("Cost of a wrong answer").fill("a slip")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save the rows with your labels").click()
    before, after = saved_labels(exported), saved_labels(download.value.path().read_text(encoding="utf-8"))
    assert (len(before), len(after)) == (3, 4)
    assert before.items() < after.items()


def test_one_gesture_gives_one_label_and_labels_outlast_a_change_on_disk(open_page, tmp_path):
    file = tmp_path / "run.csv"
    file.write_bytes(as_csv(rows()))
    page = open_page("index.html#measure")
    page.locator("input[name=a]").set_input_files(file)
    settle(page)
    unfold(page, "Label rows")
    status, sound = page.locator(".labelling [role=status]"), page.locator("[data-label=false]")
    sound.dblclick(delay=250)
    expect(sound).not_to_have_attribute("aria-disabled", "true")
    expect(status).to_contain_text("labelled 1 of")
    sound.focus()
    for _ in range(2):  # The second comes as a repeat of a key that is held down.
        page.keyboard.down("Enter")
        settle(page)
        expect(sound).not_to_have_attribute("aria-disabled", "true")
        expect(status).to_contain_text("labelled 2 of")
    page.keyboard.up("Enter")

    file.write_bytes(as_csv(rows(41)))
    label(page, 3)
    page.get_by_role("button", name="Undo the last label").dblclick(delay=250)
    expect(sound).not_to_have_attribute("aria-disabled", "true")
    assert len(saved_labels(saved(page, "Scored rows"))) == 2
    page.locator("input[name=a]").set_input_files(file)
    expect(status).to_contain_text("labelled 2 of 41")


def test_two_runs_are_compared(open_page):
    page = open_page("index.html#measure")
    choose(page, "a", {"a.csv": as_csv(rows(400))})
    expect(page.get_by_label("Show the lab for")).to_be_hidden()
    unfold(page, "Compare with a second run")
    better = rows(400, wrong_every=20)
    choose(page, "b", {"b.csv": as_csv(better)})
    expect(headline(page, "comparison")).to_contain_text("−20")
    expect(page.locator("[data-method=comparison].good .band")).to_have_text("Run B is better")
    expect(page.get_by_label("Break down by")).to_be_hidden()
    assert saved(page, "Run A").count("90 litres") > saved(page, "Run B").count("90 litres") > 0
    lab = page.locator("[data-method=abstention] .finding")
    expect(lab).to_contain_text("the rows of run B the best threshold is 0.9: it answers 95%")
    page.get_by_label("Show the lab for").select_option("Run A")
    expect(lab).to_contain_text("the rows of run A the best threshold is 0.9: it answers 75%")

    for line in better[250:]:
        line[4] = ""
    choose(page, "b", {"b.csv": as_csv(better)})
    expect(page.locator("[data-method=comparison].bad .band")).to_contain_text("but lost sources")
    expect(page.locator("[data-table=lost] tbody tr")).to_have_count(150)
    page.locator("[data-table=fixed]").get_by_role("button", name="Open B").last.click()
    expect(page.get_by_test_id("answer")).to_have_value("Locker 249 holds 70 litres.")


def test_a_cancelled_run_shows_no_figure_and_goes_on_when_asked(open_page):
    page = open_page("index.html#measure")
    data = {"name": "long.csv", "mimeType": "text/csv", "buffer": as_csv(rows(3000))}
    page.locator("input[name=a]").set_input_files(data)
    expect(page.get_by_text("of 3,000 rows")).to_be_visible()
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator(".problems").first).to_contain_text("Stopped")
    expect(page.locator(".problems").first).to_be_focused()
    expect(page.locator("[data-method=hallucination]")).to_have_count(0)
    page.get_by_role("button", name="Measure", exact=True).click()
    expect(page.locator("[data-method=hallucination] .finding")).to_contain_text(
        "750 of 3,000", timeout=90_000
    )
