import csv
import json
from xml.etree import ElementTree

import pytest
from support.command import REFUSAL, RIGHT, WRONG, json_lines, rows_of

import hallu_core


@pytest.fixture
def write(folder):
    return lambda name, rows: (folder / name).write_text(json_lines(rows), encoding="utf-8")


@pytest.mark.parametrize(
    ("flags", "status"),
    [("--max-claim-rate 12.5%", 0), ("--max-claim-rate 0.12", 1), ("--min-checked 1", 0)],
)
def test_a_limit_sets_the_exit_status(hallu, flags, status):
    outcome = hallu(f"measure run.jsonl {flags}")
    assert (outcome.status, "The gate failed" in outcome.err) == (status, bool(status))


def test_a_gate_that_saw_few_rows_warns_and_keeps_its_status(hallu, write):
    write("run.jsonl", rows_of(RIGHT) + rows_of(*[WRONG] * 9, sources=[]))
    outcome = hallu("measure run.jsonl --max-rate 0.1 --json")
    assert (outcome.status, outcome.values("gate")["passed"]) == (0, 1)
    assert outcome.err.startswith("hallu: warning: Only 1 of 10 rows (10%) were checked")
    assert hallu("measure run.jsonl --max-rate 0.1 --min-checked 80%").status == 1
    assert hallu("measure run.jsonl").err == ""


def test_junit_has_a_case_for_each_row_and_text_stays_text(hallu, folder, write):
    rows = [*rows_of(RIGHT, WRONG, REFUSAL), {"id": "bare", "response": RIGHT}, {"id": "empty"}]
    rows[1] |= {"id": '<a b="c">&\x1b\uffff', "response": WRONG.replace("1937", "1937 ]]> \x00")}
    write("run.jsonl", rows)
    assert hallu("measure run.jsonl --junit out/hallu.xml").status == 0
    (suite,) = ElementTree.parse(folder / "out" / "hallu.xml").getroot()
    assert suite.attrib == {"name": "run.jsonl", "tests": "5", "failures": "1", "errors": "1", "skipped": "2"}
    assert [[child.tag for child in case] for case in suite] == [
        [],
        ["failure"],
        ["skipped"],
        ["skipped"],
        ["error"],
    ]
    assert suite[1].get("name") == '<a b="c">&⟨U+001B⟩⟨U+FFFF⟩'
    assert "1937" in suite[1][0].get("message")
    assert "opened in 1932" in suite[1][0].text
    hallu_core.measure(folder / "run.jsonl", junit=folder / "python.xml")
    assert (folder / "python.xml").read_bytes() == (folder / "out" / "hallu.xml").read_bytes()


@pytest.mark.parametrize(
    ("line", "causes"),
    [
        ("measure run.jsonl --min-checked 80", ["--min-checked", "0.2"]),
        ("measure run.jsonl --max-claim-rate -1", ["--max-claim-rate"]),
        ("measure run.jsonl --junit run.jsonl", ["--junit", "already uses"]),
        ("measure run.jsonl --junit out.xml --rows out.xml", ["--junit", "already uses"]),
        ("measure run.jsonl --junit .", ["--junit", "folder"]),
        ("compare source.txt run.jsonl --rows run.jsonl", ["--rows", "already uses"]),
    ],
)
def test_bad_input(hallu, line, causes):
    hallu(line).assert_refused(*causes)


def test_python_does_not_write_junit_over_the_rows(folder):
    with pytest.raises(hallu_core.HalluError, match="holds the rows"):
        hallu_core.measure("run.jsonl", junit=folder / "run.jsonl")


@pytest.mark.parametrize(
    ("new", "status", "words"),
    [
        (rows_of(*[RIGHT] * 8), 0, ""),
        (rows_of(WRONG, *[RIGHT] * 7), 0, "warning: Run B is flagged more often"),
        (rows_of(*[RIGHT] * 6), 0, "warning: Run B lacks rows: 2 of the 8"),
        (rows_of(*[RIGHT] * 4), 0, "warning: Run B lacks rows: 4 of the 8"),
        (rows_of(*[RIGHT] * 3), 1, "The gate failed. Only 3 of the 8 rows"),
        (rows_of(RIGHT, *[REFUSAL] * 7), 1, "The gate failed. Only 1 of the 8 rows"),
        (rows_of(*[WRONG] * 8), 1, "The gate failed. Run B is flagged more often"),
        (rows_of(*[REFUSAL] * 8, sources=[]), 1, "lost sources: 8 of the 8"),
    ],
)
def test_fail_if_worse(hallu, write, new, status, words):
    write("old.jsonl", rows_of(*[RIGHT] * 8))
    write("new.jsonl", new)
    outcome = hallu("compare old.jsonl new.jsonl --fail-if-worse --json")
    assert (outcome.status, bool(outcome.err)) == (status, bool(words))
    assert words in outcome.err
    assert outcome.json == hallu_core.compare("old.jsonl", "new.jsonl", fail_if_worse=True).to_dict()
    assert hallu("compare old.jsonl new.jsonl").status == 0


def test_compared_rows_stand_side_by_side(hallu, folder, write):
    new = rows_of(WRONG, RIGHT, RIGHT, RIGHT, RIGHT)
    new[2]["sources"] = []
    write("new.jsonl", [new[4], *new[2::-1]])
    assert hallu("compare run.jsonl new.jsonl --rows pairs.jsonl").status == 0
    pairs = [json.loads(line) for line in (folder / "pairs.jsonl").read_text().splitlines()]
    changes = [("q1", "broken"), ("q2", "fixed"), ("q3", "lost_sources"), ("q4", None), ("q5", None)]
    assert [(pair["id"], pair["change"]) for pair in pairs] == changes
    assert (pairs[0]["a"]["flagged"], pairs[0]["b"]["flagged"], pairs[3]["b"], pairs[4]["a"]) == (
        False,
        True,
        None,
        None,
    )
    heard = []
    hallu_core.compare("run.jsonl", "new.jsonl", on_pair=heard.append)
    assert heard == pairs
    assert hallu("compare run.jsonl new.jsonl --rows pairs.csv").status == 0
    with (folder / "pairs.csv").open(encoding="utf-8-sig", newline="") as file:
        lines = list(csv.DictReader(file))
    assert [(line["id"], line["change"] or None) for line in lines] == changes
    assert (lines[0]["flagged_claims_a"], lines[0]["flagged_claims_b"]) == (
        "",
        "The Harbour Bridge opened in 1937.",
    )
