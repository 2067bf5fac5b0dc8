"""Scored rows saved as CSV, and a workbook's sheets."""

import csv

import pytest
from support.command import RIGHT, SOURCE, WRONG, json_lines, rows_of
from support.files import xlsx

import hallu_core
from hallu_core.readers.tables import open_table


@pytest.fixture
def save(hallu, folder):
    """Measures rows, and gives the lines of the saved file. Measuring that file must give the same."""

    def saved(rows, flags=""):
        (folder / "run.jsonl").write_text(json_lines(rows))
        first = hallu(f"measure run.jsonl --rows saved.csv --json {flags}").json
        second = hallu("measure saved.csv --rows again.csv --json").json
        assert _values(second) == _values(first)
        assert (folder / "again.csv").read_bytes() == (folder / "saved.csv").read_bytes()
        with (folder / "saved.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    return saved


def _values(result):
    return {method: report["values"] for method, report in result["reports"].items()}


def test_other_columns_and_bad_cells_are_kept(save, hallu):
    rows = rows_of(
        RIGHT, WRONG, RIGHT, RIGHT, team="east", metadata={"cost": -2.5}, confidence=0.9, correct=True
    )
    rows[1] |= {"confidence": "banana", "team": "=west", "tags": ["a", "b"]}
    line = save(rows)[1]
    kept = [line[name] for name in ("confidence", "team", "metadata.cost", "tags")]
    assert kept == ["banana", "'=west", "-2.5", '["a", "b"]']
    again = hallu("measure saved.csv --by team").out
    assert "=west" in again and "banana" in again


def test_a_column_is_not_lost_to_one_of_the_same_name_or_taken_for_a_field(save):
    rows = rows_of(WRONG, WRONG, draft=RIGHT, expected="1850", status=200, Risk="high")
    line = save(rows, "--map response=draft --map gold=")[0]
    assert (line["status"], line["response"], line["gold"]) == ("scored", RIGHT, "")
    originals = [line[f"{name} (original)"] for name in ("response", "expected", "status", "Risk")]
    assert originals == [WRONG, "1850", "200", "high"]


@pytest.mark.parametrize(
    "text", ["-5 it is", "- a\n-b", "'-5' it is", "''=1", "a;'=b\n'@c", "\u200fשלום", "a\x1b[2J"]
)
def test_text_reads_back_unchanged(save, folder, text):
    save([{"id": text, "response": text, "sources": [text], "gold": text, "=note": text}])
    original, saved = (
        next(open_table(lambda name=name: (folder / name).open("rb"), name).rows())
        for name in ("run.jsonl", "saved.csv")
    )
    for field in ("id", "response", "sources", "gold", "extra"):
        assert getattr(saved, field) == getattr(original, field)


def test_a_conversation_reads_back_as_one(save):
    turns = [
        ("system", SOURCE),
        ("user", "When?"),
        ("assistant", RIGHT),
        ("user", "Sure?"),
        ("assistant", WRONG),
    ]
    lines = save(
        [{"id": "c", "team": "east", "messages": [{"role": r, "content": text} for r, text in turns]}]
    )
    assert [(line["conversation"], line["flagged"], line["team"]) for line in lines] == [
        ("c", "false", "east"),
        ("c", "true", "east"),
    ]


def test_a_sheet_can_be_chosen_and_a_gate_names_those_that_it_did_not_read(hallu, folder):
    header = ("id", "response", "sources")
    book = xlsx([header, ("a", RIGHT, SOURCE)], April=[header, ("a", WRONG, SOURCE)])
    (folder / "book.xlsx").write_bytes(book)
    first = hallu("measure book.xlsx --max-rate 0 --json")
    assert first.status == 0
    assert "warning" in first.err and "April" in first.err
    assert "April" in first.json["reports"]["gate"]["warnings"][0]
    second = hallu("measure book.xlsx --max-rate 0 --sheet April --json")
    assert second.status == 1
    assert second.json == hallu_core.measure("book.xlsx", max_rate=0, sheet="April").to_dict()
    assert "Run B: " in hallu("compare book.xlsx book.xlsx --fail-if-worse").err
    hallu("measure book.xlsx --sheet May").assert_refused("--sheet", "May", "Sheet1", "April")
    hallu("measure run.jsonl --sheet May").assert_refused("--sheet")


def test_confidence_and_correctness_alone_are_measured(hallu, folder):
    (folder / "stated.csv").write_text("confidence,correctness\n" + "0.9,1\n0.2,0\n" * 10)
    assert hallu("measure stated.csv --json").values("calibration")["brier"] == pytest.approx(0.025)
