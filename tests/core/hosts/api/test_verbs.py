import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support.command import RIGHT, SOURCE, WRONG, json_lines, rows_of

from hallu_core import HalluError, build, check, compare, estimate_design, export, measure, serve

DESIGN = {"task": "general", "model": "mid", "grounding": "none", "verification": "none"}
ROWS = rows_of(RIGHT, WRONG, RIGHT, RIGHT)


def verdicts(result):
    return [claim.verdict for claim in result["grounding"].claims]


def test_importing_the_package_imports_nothing_else():
    script = "import sys, hallu_core; print(*sorted(m for m in sys.modules if m.startswith('hallu_core')))"
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [
        b"hallu_core",
        b"hallu_core.version",
    ]


def test_a_str_is_text_and_a_path_is_a_file(tmp_path):
    source = tmp_path / "source.txt"
    source.write_text(SOURCE)
    for sources in ([SOURCE], [source], SOURCE, source, iter(["Ferries are slow.", source])):
        assert verdicts(check(WRONG, sources=sources)) == ["contradicted", "supported"]


def test_a_file_name_given_as_text_is_not_opened_and_says_so(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("source.txt").write_text(SOURCE)
    result = check(RIGHT, sources=["source.txt"])
    assert verdicts(result)[0] == "not_found"
    assert [item.sha256 for item in result.inputs] == [None]
    assert "pass a Path" in result.notices[0]


def test_a_lone_sample_is_one_sample():
    assert check(RIGHT, samples=WRONG)["consistency"].values["groups"] == 2


def test_an_overrule_changes_the_figures_and_keeps_the_checkers_verdict():
    report = check(WRONG, sources=SOURCE, overrules={1: "supported"})["grounding"]
    assert (report.values["faithfulness"], report.claims[0].overruled_from) == (1, "contradicted")


def test_a_lone_surrogate_keeps_offsets_and_every_export_can_be_saved():
    answer = f"\ud83d {WRONG}"
    result = check(answer, sources=SOURCE, question="\udc80?")
    last = result["grounding"].claims[-1]
    assert answer[last.start : last.end] == "It is made of steel."
    for format in ("text", "markdown", "wikitext", "html", "json"):
        assert b"1937" in export(result, format).encode()


def test_a_file_a_list_and_a_generator_measure_the_same(tmp_path):
    path = tmp_path / "run.jsonl"
    path.write_text(json_lines(ROWS))
    results = [measure(rows) for rows in (path, str(path), ROWS, iter(ROWS))]
    assert {result["hallucination"].values["rate"] for result in results} == {0.25}
    assert len({json.dumps(result.to_dict()["reports"]) for result in results}) == 1


def test_each_row_is_handed_over_in_order_from_the_callers_executor():
    submitted, seen, shares = [], [], []

    class Watched(ThreadPoolExecutor):
        def submit(self, *job):
            submitted.append(job)
            return super().submit(*job)

    with Watched(2) as executor:
        measure(ROWS, executor=executor, on_row=seen.append, on_progress=lambda _, done: shares.append(done))
        assert submitted
        assert executor.submit(int).result() == 0
    assert [(row["id"], row["flagged"]) for row in seen] == [
        (row["id"], row["response"] == WRONG) for row in ROWS
    ]
    assert shares == [0.25, 0.5, 0.75, 1]


def test_compare_says_which_run_a_row_is_from():
    seen = []
    result = compare(
        rows_of(WRONG), rows_of(RIGHT), on_row=lambda run, row: seen.append((run, row["flagged"]))
    )
    assert seen == [("a", True), ("b", False)]
    assert result["comparison"].values["fixed"] == 1


def test_an_ambiguous_file_is_refused_until_a_mapping_settles_it(tmp_path):
    path = tmp_path / "run.csv"
    path.write_text("response,timestamp\nIt opened.,01/02/2024\nIt shut.,03/04/2024\n")
    with pytest.raises(HalluError, match="date_order to day-first"):
        measure(path)
    assert measure(path, mapping={"date_order": "day-first"})["rows"].values["total"] == 2


@pytest.mark.parametrize(
    ("call", "field"),
    [
        (lambda: estimate_design(**DESIGN | {"task": ["code"]}), "task"),
        (lambda: estimate_design(**DESIGN, proposed="rag"), "proposed"),
        (lambda: check(), "answer"),
        (lambda: check(b"bytes"), "answer"),
        (lambda: check([RIGHT]), "answer"),
        (lambda: check(Path("no\0file")), "answer"),
        (lambda: check(RIGHT, sources=[None]), "sources"),
        (lambda: check(RIGHT, sources=b"bytes"), "sources"),
        (lambda: check(RIGHT, sources={"name": SOURCE}), "sources"),
        (lambda: check(RIGHT, sources={SOURCE}), "sources"),
        (lambda: check(RIGHT, samples=3), "samples"),
        (lambda: check(RIGHT, samples=RIGHT, sample_logprobs=["-1", "-2"]), "sample_logprobs"),
        (lambda: check(RIGHT, sample_logprobs=[-1]), "sample_logprobs"),
        (lambda: check(RIGHT, question=1), "question"),
        (lambda: check(RIGHT, engine="nli"), "engine"),
        (lambda: check(RIGHT, sources=SOURCE, cosine_threshold=float("nan")), "cosine_threshold"),
        (lambda: check(RIGHT, sources=SOURCE, overrules={0: "supported"}), "overrules"),
        (lambda: check(RIGHT, on_progress=True), "on_progress"),
        (lambda: measure(ROWS[0]), "rows"),
        (lambda: measure(None), "rows"),
        (lambda: measure(""), "rows"),
        (lambda: measure(ROWS, mapping=["response"]), "mapping"),
        (lambda: measure(ROWS, mapping={"response": 1}), "mapping"),
        (lambda: measure(ROWS, by=["model"]), "by"),
        (lambda: measure(ROWS, max_rate="0.2"), "max_rate"),
        (lambda: measure(ROWS, severity_weights=5), "severity_weights"),
        (lambda: measure(ROWS, jobs=True), "jobs"),
        (lambda: measure(ROWS, executor=4), "executor"),
        (lambda: measure(ROWS, on_row=[]), "on_row"),
        (lambda: compare(ROWS, 7), "b"),
        (lambda: export({}), "result"),
        (lambda: export(estimate_design(**DESIGN), "pdf"), "format"),
        (lambda: build(None), "target"),
        (lambda: serve(port="80"), "port"),
    ],
)
def test_a_wrong_argument_is_a_hallu_error_that_names_it(call, field):
    with pytest.raises(HalluError) as caught:
        call()
    assert caught.value.field == field
