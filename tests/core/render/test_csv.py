import csv
import io
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from support.results import CONTROLS

from hallu_core.readers.tables import open_table
from hallu_core.render.csv import CSV_HEADER, csv_line
from hallu_core.rows import Row

UNSCORED = {"status": "no_source", "risk": None, "flagged": None, "claims": None, "consistency": None}


def written(text):
    row = Row(text, "line 2", question=text, response=text, gold=(text,))
    claims = [{"start": 0, "end": len(text), "verdict": "not_found"}]
    return CSV_HEADER + csv_line({**UNSCORED, "id": text, "error": text, "claims": claims}, row)


def read(content):
    (record,) = csv.DictReader(io.StringIO(content.encode().decode("utf-8-sig"), newline=""))
    return record


def test_a_scored_row_reads_back():
    response = 'It is "steel", größer.\nIt opened in 1937.'
    claims = [
        {"start": 0, "end": 22, "verdict": "supported"},
        {"start": 23, "end": 41, "verdict": "contradicted"},
    ]
    scored = {
        "id": "7",
        "status": "scored",
        "risk": 0.83,
        "flagged": True,
        "claims": claims,
        "grade": "wrong",
    }
    row = Row("7", "line 8", "When?", response, gold=("1932", "in 1932"), confidence=0.0)
    record = read(CSV_HEADER + csv_line({**scored, "consistency": {"entropy": 0.5}}, row))
    assert {column: cell for column, cell in record.items() if cell} == {
        "id": "7",
        "status": "scored",
        "risk": "0.83",
        "flagged": "true",
        "flagged_claims": "It opened in 1937.",
        "grade": "wrong",
        "entropy": "0.5",
        "question": "When?",
        "response": response,
        "hallu_format": "1",
        "gold": '["1932", "in 1932"]',
        "confidence": "0.0",
    }


@pytest.mark.parametrize("text", ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "  =1+1", "\t=1", "\r=1", "＝1+1"])
def test_no_cell_starts_a_formula(text):
    record = read(written(text))
    for column in ("id", "question", "response", "error", "flagged_claims"):
        assert record[column].startswith("'")


@pytest.mark.parametrize("text", ["a;=1+1", 'a;"=1+1', "a\n=1+1", "a;-2+3"])
def test_no_formula_where_the_separator_is_a_semicolon(text):
    rows = csv.reader(io.StringIO(written(text), newline=""), delimiter=";")
    assert not [cell for row in rows for cell in row if cell.startswith(("=", "+", "-", "@"))]


def test_the_file_can_be_measured_again_with_its_labels():
    lists = {"sources": ('It is "steel".\n| a | b |', "Größe"), "gold": ("1932",), "samples": ("a", "b")}
    labels = {"correct": False, "hallucinated": True, "answerable": True, "severity": "major"}
    more = {
        "timestamp": datetime(2025, 3, 4, 5, 6, tzinfo=UTC),
        "option_probabilities": {"A": 0.75, "B": 0.25},
    }
    rows = [
        Row("7", "", "When?", "In 1937.", confidence=0.25, **lists, **labels, **more),
        Row("8", "", response="- one\n- two", hallucinated=False),
    ]
    content = CSV_HEADER + "".join(csv_line({**UNSCORED, "id": row.id}, row) for row in rows)
    table = open_table(lambda: io.BytesIO(content.encode()), "scored.csv")
    assert [replace(row, place="", columns={}) for row in table.rows()] == rows


def test_a_bulleted_answer_is_left_alone():
    assert read(written("Two:\n- one\n- two"))["response"] == "Two:\n- one\n- two"


def test_control_characters_are_spelled_out():
    assert read(written(CONTROLS))["response"].startswith("a⟨U+001B⟩[2J")
