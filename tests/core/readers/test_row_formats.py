"""The same rows, saved in every way, and rows that are broken."""

import gzip
import json
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from support.files import OLD_OFFICE, pdf, unzipped, word, xlsx, zipped
from support.tables import as_csv, as_lines, rows_of, table_of

from hallu_core.errors import HalluError
from hallu_core.readers.tables import rows_from_records
from hallu_core.rows import Row

RECORDS = [
    {
        "id": "a",
        "response": ' It costs €5, "net".\nMore; too. ',
        "sources": ["Café", "b|c"],
        "confidence": 0.577,
        "correct": True,
    },
    {"id": "b", "response": "No.", "sources": [], "confidence": 0.07, "correct": False},
]
EXPECTED = [Row(place="", **record | {"sources": tuple(record["sources"])}) for record in RECORDS]
HEADER = list(RECORDS[0])
BODY = [
    [json.dumps(value) if isinstance(value, list) else value for value in row.values()] for row in RECORDS
]
GRID = [HEADER, *BODY]
CSV = as_csv(GRID)
BY_COLUMN = {name: [record[name] for record in RECORDS] for name in HEADER}
FILES = {
    "plain.csv": CSV,
    "tabs.tsv": as_csv(GRID, delimiter="\t"),
    "bars.txt": as_csv(GRID, delimiter="|"),
    "german.csv": as_csv(GRID, delimiter=";")
    .replace("0.", "0,")
    .replace("True", "WAHR")
    .replace("False", "FALSCH"),
    "stated.csv": "sep=;\r\n" + as_csv(GRID, delimiter=";"),
    "mark.csv": CSV.encode("utf-8-sig"),
    "wide.csv": CSV.encode("utf-16"),
    "windows.csv": CSV.encode("cp1252"),
    "mac.csv": CSV.replace("\r\n", "\r"),
    "titled.csv": 'Results, May\n\nModel,"x, y"\n,,,,\n' + CSV,
    "gaps.csv": as_csv([HEADER, [], BODY[0], [""] * 5, [" "], BODY[1], []]),
    "joined.csv": as_csv([HEADER, BODY[0]]) + "\ufeff" + as_csv([HEADER, BODY[1]]),
    "shouting.csv": as_csv([[f" {name.upper()} " for name in HEADER], *BODY]),
    "indexed.csv": as_csv([["", *HEADER], [0, *BODY[0], ""], [1, *BODY[1], ""]]),
    "percent.csv": CSV.replace("0.577", "57.7%").replace("0.07", "7 %"),
    "hundred.csv": CSV.replace("0.577", "57.7")
    .replace("0.07", "7")
    .replace("True", "yes")
    .replace("False", "0"),
    "dressed.csv": as_csv([HEADER, ["", "", "", "(0-1)", "-"], *BODY, ["Total", "", "", "0.647", "1"]]),
    "fenced.csv": f"```csv\n{CSV}```\n",
    "full_width.csv": CSV.replace("0.07", "０．０７"),
    "fenced.jsonl": f"```json\n// Exported in May\n{as_lines(*RECORDS)}```\n",
    "fenced.json": f"```json\n// Exported in May\n{json.dumps(RECORDS, indent=1)}\n```\n",
    "last_commas.json": json.dumps(RECORDS).replace("}", ", }").replace("}]", "},]"),
    "last_commas.jsonl": as_lines(*RECORDS).replace("}", ",},"),
    "packed.csv.gz": gzip.compress(CSV.encode()),
    "lines.jsonl": as_lines(*RECORDS),
    "lines.json": "\ufeff" + as_lines(*RECORDS).replace("\n", "\r\n\r\n"),
    "lines.csv": gzip.compress(as_lines(*RECORDS).encode()),
    "list.json": json.dumps(RECORDS, indent=2).encode("utf-16"),
    "list.jsonl": json.dumps(RECORDS),
    "printed.jsonl": "\n".join(json.dumps(record, indent=1) for record in RECORDS),
    "wrapped.json": json.dumps({"meta": {"n": 2}, "data": RECORDS, "next": None}),
    "own_key.json": json.dumps({"tags": [{"a": 1}], "evaluations": RECORDS}),
    "by_id.json": json.dumps({row["id"]: {key: row[key] for key in HEADER[1:]} for row in RECORDS}),
    "by_column.json": json.dumps(BY_COLUMN),
    "pandas.json": json.dumps({name: dict(enumerate(values)) for name, values in BY_COLUMN.items()}),
    "split.json": json.dumps(
        {"columns": HEADER, "index": [0, 1], "data": [list(row.values()) for row in RECORDS]}
    ),
    "book.xlsx": xlsx(GRID),
    "titled.xlsx": xlsx([["Read me"]], Rows=[["Results"], [], *([None, *row] for row in GRID)]),
    "book.csv": xlsx(GRID),
}


def plain(rows):
    return [replace(row, place="", columns={}) for row in rows]


@pytest.mark.parametrize("name", FILES)
def test_every_way_of_saving_gives_the_same_rows(name):
    assert plain(rows_of(FILES[name], name)) == EXPECTED


@pytest.mark.parametrize("wrap", [list, iter])
def test_a_programs_own_dicts_give_the_same_rows(wrap):
    assert plain(rows_from_records(wrap(RECORDS)).rows()) == EXPECTED


def test_a_table_can_be_read_again_and_reports_its_progress():
    table = table_of(CSV)
    assert (table.total, table.columns, table.preview[1]["response"]) == (2, tuple(HEADER), "No.")
    assert [table.progress() for _ in table.rows()] == [0.5, 1.0]
    assert plain(table.rows()) == EXPECTED


def test_other_columns_are_kept_for_grouping_and_rows_are_numbered():
    table = table_of(
        as_lines({"response": "x", "Model": " m1 ", "k": 3.0, "rag": True, "metadata": {"a": "b"}}), "a"
    )
    [row] = table.rows()
    assert row.id == "1"
    assert row.columns == {"response": "x", "Model": "m1", "k": "3", "rag": "true", "metadata.a": "b"}
    assert table.column("model") == "Model"


def test_a_field_that_first_appears_late_in_the_file_is_read():
    records = [{"response": "a"}] * 1500 + [{"response": "b", "hallucinated": True}]
    assert rows_of(as_lines(*records), "a.jsonl")[-1].hallucinated is True
    assert "Pass the rows as a list" in list(rows_from_records(iter(records)).rows())[-1].error


def outcome(rows):
    return [row.place if row.error else row.id for row in rows]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["1,a,x", '2,"b,x', "3,c,x", "4,d,x"], ["1", "line 3", "3", "4"]),
        (["1,a,x", '2,"b,x', '3,"c, too",x', "4,d,x"], ["1", "line 3", "3", "4"]),
        (['1,"a,x', "2,b,x", '3,5",x', "4,d,x"], ["line 2", "2", "3", "4"]),
        (['1,"a,x', "2,b,x", '3,c,5"', "4,d,x"], ["line 2", "2", "3", "4"]),
        (['1,"a,x', '2,"b,x', "3,c,x"], ["line 2", "line 3", "3"]),
        (['1,"two', 'lines "here', 'and here",x', "2,b,x"], ["line 2", "2"]),
        (['1,"two', 'lines",x', "2,b,c,x", "3,c,x"], ["1", "line 4", "3"]),
        (['1,"$1,200', '$3,400",x'], ["1"]),
        (["1,a,x", "2", '3,c,"cut off'], ["1", "line 3", "line 4"]),
    ],
)
def test_a_broken_csv_row_costs_only_itself(lines, expected):
    assert outcome(rows_of("\n".join(["id,response,sources", *lines]))) == expected


def test_an_empty_answer_to_a_question_is_a_row_and_a_note_under_the_table_is_not():
    rows = rows_of("id,question,response\n1.0,Why?,\nChecked in May,,\n")
    assert outcome(rows) == ["1", "line 3"]
    assert rows[0].response == ""


def test_the_formula_guard_is_taken_off_only_in_hallus_own_export():
    assert rows_of("response,hallu_format\n'- a,1\n")[0].response == "- a"
    assert rows_of("response,model\n'- a,1\n")[0].response == "'- a"


def test_quotes_in_a_file_written_without_quoting_are_text():
    [row] = rows_of('id\tresponse\n1\t"Dune" came out in 1965.\n', "a.tsv")
    assert row.response == '"Dune" came out in 1965.'


def test_a_file_typed_with_a_space_after_each_comma():
    [row] = rows_of('id, response, sources\n1, "Yes, it is.", It is.\n')
    assert (row.response, row.sources) == ("Yes, it is.", ("It is.",))


def test_a_file_of_one_column_keeps_its_commas():
    assert [row.response for row in rows_of('response\n"a, b"\nc; d; e\nf\n')] == ["a, b", "c; d; e", "f"]


def test_a_wrapped_list_with_a_row_on_each_line_is_not_taken_for_json_lines():
    text = '{"n": 9,\n"data": [\n' + '{"response": "a"},\n' * 8 + '{"response": "a"}\n]}'
    assert [row.response for row in rows_of(text, "a.json")] == ["a"] * 9


def test_a_broken_json_line_costs_only_itself():
    rows = rows_of(
        '{"response": "a\n{"response": "b"}\n\n[1]\n{"response": null}\n{"response": "e"}', "a.jsonl"
    )
    assert outcome(rows) == ["line 1", "2", "line 4", "line 5", "5"]
    assert "not valid JSON" in rows[0].error
    assert "nothing in the column “response”" in rows[3].error


def test_a_bad_cell_is_named_with_its_column_value_and_fix_and_the_row_keeps_its_id():
    rows = rows_of("id,confidence,correct\na,0.5,maybe\nb,high,1\nc,0.5,1\n")
    assert rows[0].id == "a"
    assert rows[0].error == "In the column “correct”, “maybe” is neither yes nor no. Write true or false."
    assert outcome(rows) == ["line 2", "line 3", "c"]


def test_lone_surrogates_and_nuls_are_replaced_without_moving_offsets():
    [row] = rows_of(
        as_lines({"response": "a\ud83db\0c", "k\udc00": "v\0", "sources": [{"x": "\ud83d"}]}), "a.jsonl"
    )
    assert (row.response, row.sources) == ("a\ufffdb\ufffdc", ('{"x": "\ufffd"}',))
    assert row.columns["k\ufffd"] == "v\ufffd"


@pytest.mark.parametrize("padding", range(6))
def test_a_json_list_is_read_across_the_ends_of_its_buffer(monkeypatch, padding):
    monkeypatch.setattr("hallu_core.readers.records.json_stream._CHUNK", 7)
    text = " " * padding + json.dumps({"count": 123456789012345678901234567890, "results": RECORDS})
    assert plain(rows_of(text, "a.json")) == EXPECTED


def test_excel_cells_keep_their_types():
    when = datetime(2025, 3, 4, 9, 30)
    [row] = rows_of(xlsx([["id", "response", "gold", "timestamp"], [7, "a_x000D_\nb", 1945, when]]), "a.xlsx")
    assert (row.id, row.response, row.gold, row.timestamp) == (
        "7",
        "a\r\nb",
        ("1945",),
        when.replace(tzinfo=UTC),
    )


def test_what_excel_did_not_save_is_pointed_out():
    notices = table_of(xlsx([["response", "gold"], ["x" * 32_767, "=A2"]]), "a.xlsx").notices
    assert "no saved value (first in cell B2)" in notices[0]
    assert "cut long text" in notices[1]


def test_a_workbook_that_understates_its_size_is_read_whole():
    members = unzipped(xlsx(GRID))
    sheet = "xl/worksheets/sheet1.xml"
    members[sheet] = members[sheet].replace(b'ref="A1:E3"', b'ref="A1:A1"')
    assert plain(rows_of(zipped(members), "a.xlsx")) == EXPECTED


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("empty.csv", b"", "has no rows"),
        ("header.csv", "id,response\n", "has no rows"),
        ("none.json", "[]", "has no rows"),
        ("none.json", '{"results": []}', "has no rows"),
        ("empty.xlsx", xlsx([]), "has no rows"),
        ("cut.json", '[{"response": "a"},\n {"response": "b', "not valid JSON .*line 2"),
        ("comma.json", '[{"response": "a"}\n\n {"response": "b"}]', "line 3"),
        ("numbers.json", "[1, 2]", "not a JSON object"),
        ("cut.jsonl.gz", gzip.compress(CSV.encode())[:-9], "damaged or incomplete gzip"),
        ("cut.xlsx", xlsx(GRID)[:900], "damaged"),
        ("old.xls", OLD_OFFICE, "old Office format"),
        ("a.pdf", pdf("x"), "a PDF file, not a file of rows"),
        ("a.docx", word("x"), "not an xlsx workbook"),
        ("page.csv", "<!DOCTYPE html><p>Sign in", "web page"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_file_with_no_rows_to_read_is_refused_with_its_cause(name, data, cause):
    with pytest.raises(HalluError, match=cause) as refusal:
        table_of(data, name)
    assert name in str(refusal.value)


def test_a_programs_own_types_are_read_as_what_they_mean():
    # As in pandas, where the missing time is a datetime that cannot tell its time.
    no_time, no_value = type("NaTType", (datetime,), {"time": None})(1, 1, 1), type("NAType", (), {})()
    record = {"response": b"caf\xc3\xa9", "gold": {"b", "a"}, "timestamp": no_time, "question": no_value}
    [row] = rows_from_records([record]).rows()
    assert (row.response, row.gold, row.timestamp, row.question) == ("café", ("a", "b"), None, None)
    assert row.error is None
