"""Whatever a file of rows holds is read, or else counted and named."""

import io
import json

import openpyxl
import pytest
from support.tables import as_csv, as_lines, guess_for, rows_of, table_of

import hallu_core
from hallu_core.errors import HalluError

Q, A, S = "When does it open?", "It opens at 8 am.", "The clinic opens at 8 am."
ROW = {"question": Q, "response": A, "sources": [S]}


@pytest.mark.parametrize(
    ("value", "total"),
    [
        ({"kept": [ROW] * 2, "dropped": [ROW] * 2}, 4),
        ({"kept": [ROW] * 3, "dropped": [ROW], "none": []}, 4),
        ({"skipped": [ROW], "results": [ROW] * 2, "errors": [{"question": Q}]}, 4),
        ({"small": {"results": [ROW]}, "large": {"results": [ROW] * 2}}, 3),
        ({"answers": [ROW], "questions": [ROW]}, 2),
    ],
)
def test_every_list_of_rows_is_read(value, total):
    table = table_of(json.dumps(value), "a.json")
    assert (table.total, table.mapping["response"], table.unread) == (total, "response", ())
    assert "Group by “list”" in table.notices[0]


def test_lists_under_the_users_own_names_are_read_alike_and_any_other_is_named():
    own = {"Antwort": A, "Quelle": S}
    table = table_of(
        json.dumps({"a": [own] * 2, "b": [own], "log": [{"ms": 3}]}), "a.json", response="Antwort"
    )
    assert table.total == 3
    assert table.unread == ("Not read, as no column is known there: the list “log” (1).",)


def test_lists_of_one_length_are_not_taken_for_columns():
    table = table_of(json.dumps({"first": [ROW], "second": [ROW | {"id": 7}], "log": [{"ms": 3}]}), "a.json")
    assert (table.total, table.unread) == (2, ("Not read, as no column is known there: the list “log” (1).",))


def test_a_row_that_lacks_a_column_takes_the_fields_other_name():
    rows = [{"actualOutput": A, "retrievalContext": [S], "context": ["x"]}, {"output": A, "context": [S]}]
    rows.append({"actualOutput": A, "retrievalContext": [], "context": [S]})
    assert [(row.response, row.sources) for row in rows_of(as_lines(*rows), "a.jsonl")] == [(A, (S,))] * 3
    lost = rows_of(as_lines(ROW, ROW | {"sources": [], "documents": [S]}), "a.jsonl")[1]
    assert lost.sources == ()


def test_a_bad_cell_costs_only_the_figures_that_need_it():
    rows = [ROW | {"confidence": value, "correct": True} for value in (0.9, 0.8, "plum")]
    lines = []
    result = hallu_core.measure(rows, on_row=lines.append)
    assert (result["rows"].values["scored"], result["rows"].values["bad_cells"]) == (3, 1)
    assert "1 cell could not be read (1 in “confidence”)" in result["hallucination"].warnings[0]
    assert result["rows"].table("bad_cells").rows[0][3] == lines[2]["bad_cells"][0]
    assert "“plum” is not a number" in lines[2]["bad_cells"][0]


def test_unknown_columns_and_bad_cells_are_kept_as_the_file_has_them():
    table = table_of(
        as_lines(ROW | {"severity": "dire", "team": "=a", "tags": ["x"], "meta": {"n": 2}}), "a.jsonl"
    )
    [row] = table.rows()
    assert row.extra == {"team": "=a", "tags": '["x"]', "meta.n": 2}
    assert [(cell.field, cell.text) for cell in row.bad_cells] == [("severity", "dire")]


@pytest.mark.parametrize("example", ["example_id", "reference_example_id"])
def test_langsmiths_rows_go_by_their_example(example):
    [row] = rows_of(as_csv([["id", "inputs.question", "outputs.answer", example], ["run", Q, A, "e1"]]))
    assert (row.id, row.extra) == ("e1", {"id": "run"})


def test_a_run_that_failed_is_an_error_and_no_refusal():
    failed, empty = rows_of(
        as_csv([["inputs.question", "outputs.answer", "error"], [Q, "", "Timeout"], [Q, "", ""]])
    )
    assert "got no answer here (Timeout)" in failed.error
    assert (empty.response, empty.error) == ("", None)


def test_open_rag_evals_ids_and_placeholders():
    grid = [
        ["query_id", "query", "passage_id", "passage", "generated_answer"],
        ["a", Q, "[5]", "Parking is free.", "The clinic opens at 8 am [2]."],
        ["a", Q, "[2]", S, ""],
        ["b", Q, "[5]", "Parking is free.", "The clinic opens at 8 am [5]."],
        ["b", Q, "[2]", S, ""],
        ["c", Q, "ERROR", "Status 500", "API_ERROR"],
        ["d", Q, "[1]", S, "NO_ANSWER"],
    ]
    lines = []
    hallu_core.measure([dict(zip(grid[0], row, strict=True)) for row in grid[1:]], on_row=lines.append)
    assert [line["status"] for line in lines] == ["scored", "scored", "error", "abstained"]
    assert [line["flagged"] for line in lines[:2]] == [False, True]


@pytest.mark.parametrize(
    ("cell", "ids"),
    [
        ({"31": {"name": "Tea"}, "8": {"name": "Jam"}}, ("31", "8")),
        ([{"id": "kb-1", "text": S}, {"id": "kb-9", "text": S}], ("kb-1", "kb-9")),
        ([{"id": 2, "text": S}, {"id": 9, "text": S}], ()),
    ],
)
def test_sources_keep_the_ids_that_cite_them(cell, ids):
    for written in (cell, json.dumps(cell)):
        [row] = rows_of(as_lines({"response": A, "sources": written}), "a.jsonl")
        assert (len(row.sources), row.source_ids) == (2, ids)


GEMINI = {"role": "model", "parts": [{"text": "Hm.", "thought": True}, {"text": A}]}
NODE = {"node": {"id_": "n", "text": S, "relationships": {}, "class_name": "TextNode"}, "score": 0.5}


@pytest.mark.parametrize(
    "record",
    [
        {"inputs": {"question": Q}, "outputs": A, "context": S, "expectations": {"expected_response": "8"}},
        {"query": Q, "response": A, "source_nodes": [NODE], "gt_answer": "8"},
        {"question": Q, "answer": A, "context": S, "truth": "8"},
        {
            "input": {"contents": [{"role": "user", "parts": [{"text": Q}]}]},
            "output": {"candidates": [{"content": GEMINI, "finishReason": "STOP"}], "modelVersion": "g"},
            "metadata": {"context": S},
            "expectedOutput": "8",
        },
    ],
)
def test_more_tools_names(record):
    [row] = rows_of(as_lines(record), "a.jsonl")
    assert (row.question, row.response, row.sources, row.gold) == (Q, A, (S,), ("8",))


def test_langfuses_flat_observations_are_joined_by_trace():
    steps = [
        {
            "id": trace + id,
            "traceId": trace,
            "parentObservationId": parent and trace + parent,
            "type": kind,
            **cells,
        }
        for id, parent, kind, cells in (
            ("2", "1", "RETRIEVER", {"input": "terms", "output": json.dumps([S])}),
            ("1", None, "SPAN", {"input": Q, "output": A}),
        )
        for trace in "ab"
    ]
    rows = rows_of(json.dumps({"data": steps, "meta": {}}), "a.json")
    assert [(row.id, row.question, row.response, row.sources) for row in rows] == [
        (id, Q, A, (S,)) for id in "ab"
    ]


def test_uqlms_list_for_each_column():
    data = {"prompts": [Q, Q], "responses": [A, "No."], "sampled_responses": [[A], [A]]}
    rows = rows_of(json.dumps({"data": data, "metadata": {"n": 1}}), "a.json")
    assert [(row.question, row.response, row.samples) for row in rows] == [(Q, A, (A,)), (Q, "No.", (A,))]


def test_promptfoos_guard_against_formulas_is_taken_off():
    rows = rows_of(
        as_csv([["context", "[a:b] p", "Status"], ["'-3 °C", "'-3", "PASS"], ["'tis", "'tis", "PASS"]])
    )
    assert [(*row.sources, row.response) for row in rows] == [("-3 °C", "-3"), ("'tis", "'tis")]


def test_confidence_and_correctness_are_enough_and_another_name_is_asked_for():
    assert [row.correct for row in rows_of("confidence,correctness\n0.9,1\n0.2,0\n")] == [True, False]
    question = guess_for("confidence,topic,hit\n0.9,art,1\n").question
    assert "says whether each answer is correct" in question.message
    assert question.choices == (("hit", {"correct": "hit"}),)


def test_a_sheet_can_be_chosen_and_the_others_are_named():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for title in ("March", "April"):
        sheet = book.create_sheet(title)
        sheet.append(["question", "response"])
        sheet.append([Q, title])
    book.save(saved)
    first, second = (table_of(saved.getvalue(), "a.xlsx", sheet=sheet) for sheet in (None, "april"))
    assert [(table.sheet, next(table.rows()).response) for table in (first, second)] == [
        ("March",) * 2,
        ("April",) * 2,
    ]
    assert (first.sheets, "Not read: “April”" in first.unread[0]) == (("March", "April"), True)
    with pytest.raises(HalluError, match="Choose one of “March”, “April”"):
        table_of(saved.getvalue(), "a.xlsx", sheet="May")
    with pytest.raises(HalluError, match="not a workbook"):
        table_of("response\na\n", sheet="May")
