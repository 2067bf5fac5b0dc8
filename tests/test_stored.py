"""What the released version saved opens whole, and what is saved today holds all that it held."""

import csv
import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
from support.command import run_here
from support.replay import assert_replays

import hallu_core
from hallu_core.readers.tables import open_table

STORED = Path(__file__).parent / "stored"
RESULT = json.loads((STORED / "measure.json").read_text(encoding="utf-8"))
#: The rest rank rows by risk, which a better checker changes.
SETTLED = ("rows", "hallucination", "corrected_rate", "grading", "calibration", "abstention", "retrieval")


def read(path):
    return list(open_table(lambda: path.open("rb"), path.name).rows())


def lines(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def fields(value, path=""):
    """The path of every field in a JSON value, with the items of a list taken together."""
    if isinstance(value, list):
        return {found for item in value for found in fields(item, path)}
    inner = value.items() if isinstance(value, dict) and not path.endswith(".params") else ()
    return {path}.union(*(fields(item, f"{path}.{name}") for name, item in inner))


def test_saved_rows_hold_every_field_and_label():
    saved = read(STORED / "labelled-rows.csv")
    bare = {"place": "", "columns": {}, "hallucinated": None}
    assert [replace(row, **bare) for row in saved] == [
        replace(row, **bare) for row in read(STORED / "run.jsonl")
    ]
    labels = {row.id: row.hallucinated for row in saved if row.hallucinated is not None}
    assert len(labels) == 6
    assert all(label == (int(id.lstrip("k-")) % 3 == 0) for id, label in labels.items())


@pytest.mark.parametrize("method", SETTLED)
def test_saved_rows_give_the_figures_of_the_saved_report(method):
    now = hallu_core.measure(STORED / "labelled-rows.csv", threshold=0.75)[method].values
    assert RESULT["reports"][method]["values"].items() <= now.items()


def test_a_column_of_the_saved_rows_keeps_its_place(capfd, tmp_path):
    run_here(capfd, "measure", STORED / "labelled-rows.csv", "--rows", tmp_path / "rows.csv")
    for then, now in zip(lines(STORED / "labelled-rows.csv"), lines(tmp_path / "rows.csv"), strict=True):
        assert list((now | {"risk": then["risk"]}).items())[: len(then)] == list(then.items())


def test_a_result_and_its_scored_rows_have_every_field_that_they_had():
    rows = []
    hallu_core.measure(STORED / "run.jsonl", on_row=rows.append)
    stored = [json.loads(line) for line in (STORED / "scored-rows.jsonl").read_text().splitlines()]
    assert fields(stored) - fields(rows) == set()
    now = hallu_core.measure(STORED / "labelled-rows.csv", threshold=0.75).to_dict()
    assert fields(RESULT) - fields(now) == set()
    assert {row["schema"] for row in (*stored, *rows)} == {RESULT["schema"], now["schema"]} == {1}


def test_a_saved_result_replays():
    for report in RESULT["reports"].values():
        assert_replays(report)


def test_a_saved_report_needs_nothing_of_hallu_to_open():
    page = (STORED / "measure.html").read_text(encoding="utf-8")
    assert re.findall(r"<script|<link|\b(?:src|href)=\"(?!#|data:)|@import", page) == []
    assert re.findall(r'data-method="(\w+)"', page) == list(RESULT["reports"])
