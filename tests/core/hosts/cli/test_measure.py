import csv
import json

import pytest
from support.command import REFUSAL, RIGHT, WRONG, json_lines, rows_of, run_apart
from support.replay import assert_replays


def flags(lines):
    return [(row["id"], row["flagged"]) for row in map(json.loads, lines.splitlines())]


FLAGS = [("q1", False), ("q2", True), ("q3", False), ("q4", False)]


def test_plain_output_leads_with_the_rate_and_shows_the_mapping(hallu):
    outcome = hallu("measure run.jsonl")
    assert (outcome.status, outcome.err) == (0, "")
    assert "25%" in "".join(outcome.out.splitlines()[:6])
    assert "response from “response”" in outcome.out


def test_json_and_rows(hallu, folder):
    outcome = hallu("measure run.jsonl --rows out/rows.jsonl --json")
    assert outcome.values("hallucination")["rate"] == 0.25
    assert outcome.values("rows") == {"total": 4, "scored": 4, "abstained": 0, "no_source": 0, "error": 0}
    for report in outcome.json["reports"].values():
        assert_replays(report)
    assert flags((folder / "out" / "rows.jsonl").read_text()) == FLAGS


def test_rows_as_csv(hallu, folder):
    (folder / "run.jsonl").write_text(json_lines(rows_of(WRONG, "=1+1")))
    assert hallu("measure run.jsonl --rows rows.csv").status == 0
    with (folder / "rows.csv").open(encoding="utf-8-sig", newline="") as file:
        first, second = csv.DictReader(file)
    assert first["flagged_claims"] == "The Harbour Bridge opened in 1937."
    assert second["response"] == "'=1+1"


@pytest.mark.parametrize("name", ["-", "/dev/stdout"])
def test_rows_on_standard_output_have_it_to_themselves(name):
    outcome = run_apart("measure", "run.jsonl", "--rows", name)
    assert flags(outcome.out) == FLAGS
    assert "25%" in outcome.err


def test_rows_on_standard_output_are_appended_where_the_shell_appends(folder):
    log = folder / "log.jsonl"
    log.write_text('{"id": "old", "flagged": null}\n')
    with log.open("a") as file:
        run_apart("measure", "run.jsonl", "--rows", "/dev/stdout", stdout=file)
    assert flags(log.read_text()) == [("old", None), *FLAGS]


def test_rows_may_come_through_a_pipe(hallu, folder):
    piped = run_apart("measure", "-", "--json", stdin=(folder / "run.jsonl").read_text())
    assert piped.json["reports"] == hallu("measure run.jsonl --json").json["reports"]


def test_a_column_can_be_named_or_left_out(hallu, folder):
    (folder / "run.jsonl").write_text(
        json_lines(rows_of(RIGHT, second_try=WRONG, confidence=0.5, correct=True))
    )
    outcome = hallu("measure run.jsonl --map response=second_try --map confidence= --json")
    assert outcome.values("hallucination")["rate"] == 1
    assert "calibration" not in outcome.json["reports"]


def test_options_reach_their_methods(hallu, folder):
    (folder / "stated.csv").write_text("confidence,correct,model\n" + "0.9,true,a\n0.4,false,b\n" * 40)
    outcome = hallu("measure stated.csv --wrong-cost 9 --target-error 10% --delta 0.1 --by MODEL --json")
    assert outcome.values("abstention")["theory_threshold"] == 0.9
    signature = outcome.json["reports"]["certified_threshold"]["signature"]
    assert (signature["target_error"], signature["delta"]) == (0.1, 0.1)
    assert "by" in [table["id"] for table in outcome.json["reports"]["calibration"]["tables"]]


@pytest.mark.parametrize(("limit", "status"), [("0.25", 0), ("25%", 0), ("0.24", 1), ("0", 1)])
def test_the_gate(hallu, folder, limit, status):
    outcome = hallu(f"measure run.jsonl --rows rows.jsonl --max-rate {limit} --json")
    assert (outcome.status, bool(outcome.err)) == (status, bool(status))
    assert outcome.values("gate")["passed"] == 1 - status
    assert flags((folder / "rows.jsonl").read_text()) == FLAGS


@pytest.mark.parametrize(
    "rows", [rows_of(REFUSAL, REFUSAL), rows_of(RIGHT, sources=[]), [{"confidence": 0.9, "correct": True}]]
)
def test_the_gate_cannot_pass_when_no_row_was_scored(hallu, folder, rows):
    (folder / "run.jsonl").write_text(json_lines(rows))
    assert hallu("measure run.jsonl --max-rate 1").status == 1


def test_compare(hallu, folder):
    (folder / "new.jsonl").write_text(json_lines(rows_of(WRONG, RIGHT, WRONG, RIGHT)))
    values = hallu("compare run.jsonl new.jsonl --json").values("comparison")
    assert (values["difference"], values["fixed"], values["broken"]) == (0.25, 1, 2)


@pytest.mark.parametrize(
    ("line", "causes"),
    [
        ("measure missing.csv", ["missing.csv", "no such file"]),
        ("measure .", ["folder"]),
        ("measure /dev/null", ["no rows"]),
        ("measure run.jsonl --by colour", ["--by", "colour", "model"]),
        ("measure run.jsonl --map response=reply", ["reply", "--map"]),
        ("measure run.jsonl --map reply=response", ["reply", "--map"]),
        ("measure run.jsonl --map response", ["--map", "="]),
        ("measure run.jsonl --jobs 0", ["--jobs"]),
        ("measure run.jsonl --max-rate nan", ["--max-rate", "not a number"]),
        ("measure run.jsonl --max-rate 20", ["--max-rate", "0.2"]),
        ("measure run.jsonl --wrong-cost -1", ["--wrong-cost"]),
        ("measure run.jsonl --target-error 0", ["--target-error"]),
        ("measure run.jsonl --severity-weights 1,2", ["--severity-weights"]),
        ("measure run.jsonl --window fortnight", ["--window", "week"]),
        ("compare run.jsonl missing.jsonl", ["missing.jsonl"]),
    ],
)
def test_bad_input(hallu, line, causes):
    hallu(line).assert_refused(*causes)


def test_a_gate_comes_first_and_many_reports_open_with_an_overview(hallu):
    assert next(iter(hallu("measure run.jsonl --max-rate 0.3 --json").json["reports"])) == "gate"
    overview = hallu("measure run.jsonl --max-rate 0.3").out.split("\n\n")[0]
    for finding in ("In short", "The gate passed", "flagged 1 of 4", "4 rows"):
        assert finding in overview


def test_columns_that_were_not_read_are_named(hallu, folder):
    (folder / "run.jsonl").write_text(json_lines([{"response": RIGHT, "kb": RIGHT}]))
    assert "Not read as a field: “kb”" in hallu("measure run.jsonl --json").json["notices"][0]


PROMPT = "Answer from the passages alone. " * 10


@pytest.mark.parametrize(
    ("by", "first", "second"),
    [
        ("model", {"metadata": {"model": "a"}}, {"metadata": {"model": "b"}}),
        ("tags", {"tags": ["a"]}, {"tags": ["a", "b"]}),
        ("system", {"system": PROMPT + "Be brief."}, {"system": PROMPT + "Be thorough."}),
        ("severity", {"Severity": "minor"}, {"Severity": None}),
        ("timestamp", {"date": "2025-01-01"}, {"date": "2025-01-02"}),
    ],
)
def test_any_column_tells_its_groups_apart(hallu, folder, by, first, second):
    rows = [*rows_of(RIGHT, RIGHT, **first), *rows_of(WRONG, **second)]
    (folder / "run.jsonl").write_text(json_lines(rows))
    tables = hallu(f"measure run.jsonl --by {by} --json").json["reports"]["hallucination"]["tables"]
    assert sorted(cells[1:3] for cells in tables[0]["rows"]) == [[1, 1], [2, 0]]


def test_a_column_of_objects_makes_no_groups(hallu, folder):
    (folder / "run.jsonl").write_text(json_lines(rows_of(RIGHT, metadata={"model": "a"})))
    hallu("measure run.jsonl --by metadata").assert_refused("holds objects", "“metadata.model”")


def test_another_tools_name_for_a_field_gets_a_hint(hallu):
    hallu("measure run.jsonl --map context=model").assert_refused("Did you mean “sources”?")
