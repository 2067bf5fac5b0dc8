"""Past each limit there is a refusal that names it. Most limits are lowered here, to keep the tests small."""

import gzip
import json

import pytest
from support.files import pdf, unzipped, word, xlsx, zipped
from support.tables import as_csv, as_lines, rows_of, table_of

from hallu_core import limits
from hallu_core.errors import HalluError
from hallu_core.readers.documents import pasted_document, read_document
from hallu_core.readers.tables import rows_from_records
from hallu_core.readers.tokens import read_reply
from hallu_core.text.literals import python_literal

ENTITIES = '<!DOCTYPE a [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]>'
PADDING = " " * 20_000


@pytest.fixture
def lower(monkeypatch):
    return lambda where, limit: monkeypatch.setattr(f"hallu_core.{where}", limit)


def with_sheet(change):
    members = unzipped(xlsx([["response"], ["a"]]))
    return zipped(
        members | {"xl/worksheets/sheet1.xml": change(members["xl/worksheets/sheet1.xml"].decode())}
    )


def test_a_source_of_five_megabytes_is_read_whole_from_a_file_and_from_a_cell():
    text = 'The "Brindle" library opened in 1990, on time.\n' * 110_000
    assert len(text) > 5 * limits.MB
    assert read_document(text.encode(), "a.txt").text == text
    assert rows_of(as_csv([["response", "sources"], ["a", text]]))[0].sources == (text,)
    assert rows_of(as_csv([["response", "sources"], ["a", repr([text])]]))[0].sources == (text,)


@pytest.mark.parametrize(
    ("where", "limit", "name", "data", "cause"),
    [
        ("limits.MAX_DOCUMENT_BYTES", 9, "a.txt", b"a" * 10, "larger than the limit"),
        ("limits.MAX_TEXT_CHARS", 9, "a.txt", b"a" * 10, "limit of 9 characters"),
        ("limits.MAX_TEXT_CHARS", 9, "a.docx", word("a" * 10), "limit of 9 characters"),
        ("limits.MAX_TEXT_CHARS", 9, "a.pdf", pdf("a" * 5, "a" * 5), "limit of 9 characters"),
        (
            "limits.MAX_TEXT_CHARS",
            999,
            "a.html",
            b"<table><td colspan=60 rowspan=60>a<td>" + b"<tr><td>" * 60,
            "999",
        ),
        ("limits.MAX_PAGES", 1, "a.pdf", pdf("a", "b"), "limit of 1 pages"),
        (
            "readers.documents.pdf.MAX_UNPACKED_BYTES",
            30_000,
            "a.pdf",
            pdf(*[PADDING.encode()] * 2),
            "unpacks to more",
        ),
        ("readers.office.MAX_UNPACKED_BYTES", 10_000, "a.docx", word(PADDING), "unpacks to more"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_source_past_a_limit(lower, where, limit, name, data, cause):
    lower(where, limit)
    with pytest.raises(HalluError, match=cause):
        read_document(data, name)


@pytest.mark.parametrize(
    ("where", "limit", "name", "data", "cause"),
    [
        ("records.files.MAX_TABLE_BYTES", 9, "a.csv", b"response\na\n", "larger than the limit"),
        ("records.files.MAX_TABLE_BYTES", 10_000, "a.gz", gzip.compress(PADDING.encode()), "unpacks to more"),
        (
            "office.MAX_UNPACKED_BYTES",
            30_000,
            "a.xlsx",
            with_sheet(lambda xml: xml + PADDING),
            "unpacks to more",
        ),
        ("records.record.MAX_ROWS", 2, "a.csv", b"response\na\nb\nc\n", "limit of 2 rows"),
        ("records.record.MAX_ROWS", 2, "a.jsonl", b'{"response": "a"}\n\n\n\n', "limit of 2 rows"),
        ("records.record.MAX_ROWS", 2, "a.json", b"[{}, {}, {}]", "limit of 2 rows"),
        (
            "records.sheets.MAX_SHEET_CELLS",
            3,
            "a.xlsx",
            xlsx([["response", "b"], ["a", "b"]]),
            "limit of 3 cells",
        ),
        ("json_values.MAX_JSON_CONTAINERS", 3, "a.json", b'{"x": [{}, {}]}', "limit of 3 lists"),
        ("records.grid.MAX_COLUMNS", 2, "a.csv", b"response,b,c\n1,2,3\n", "limit of 2 columns"),
        ("fields.survey.MAX_COLUMNS", 2, "a.jsonl", b'{"response": 1, "b": 2, "c": 3}', "limit of 2 columns"),
        ("records.files.MAX_ROW_CHARS", 20, "a.csv", b"response\n" + b"a" * 30, "Line 2 .* limit of 20"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_of_rows_past_a_limit_is_refused_before_any_row_is_given(
    lower, where, limit, name, data, cause
):
    lower(f"readers.{where}", limit)
    with pytest.raises(HalluError, match=cause):
        table_of(data, name)


def test_line_breaks_inside_cells_do_not_count_as_rows(lower):
    lower("readers.records.record.MAX_ROWS", 5)
    assert table_of(as_csv([["id", "response"], *[[1, "a\nb"]] * 5])).total == 5


def test_a_small_file_may_not_unpack_to_a_hundred_times_its_size():
    limits.check_unpacked_size(50 * limits.MB, 5 * limits.MB, limits.MAX_UNPACKED_BYTES, "a")
    with pytest.raises(HalluError, match="32 MB"):
        limits.check_unpacked_size(50 * limits.MB, 50_000, limits.MAX_UNPACKED_BYTES, "a")


def test_one_endless_json_value_is_refused(lower):
    lower("readers.records.json_stream._CHUNK", 10)
    lower("readers.records.json_stream.MAX_JSON_VALUE_CHARS", 100)
    with pytest.raises(HalluError, match="limit of 100 characters"):
        table_of(json.dumps([{"response": "a" * 200}]), "a.json")


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"sources": ["a"] * (limits.MAX_LIST_ITEMS + 1)}, "limit of 10,000 items"),
        ({"sources": "a" * 501}, "limit of 500 characters"),
        ({"sources": "[" * 150 + "]" * 150}, "limit of 100 levels"),
    ],
)
def test_a_row_past_a_limit_is_a_bad_row_and_the_others_go_on(lower, record, cause):
    lower("readers.fields.cells.MAX_TEXT_CHARS", 500)
    bad, good = rows_of(as_lines({"response": "a"} | record, {"response": "b"}), "a.jsonl")
    assert cause in bad.error
    assert (good.response, good.error) == ("b", None)


def test_too_many_samples_are_a_bad_cell():
    [row] = rows_of(as_lines({"response": "a", "samples": ["a"] * (limits.MAX_SAMPLES + 1)}), "a.jsonl")
    assert "limit of 200 samples" in row.bad_cells[0].cause


@pytest.mark.parametrize("depth", [150, 100_000])
def test_deep_nesting_is_refused_by_every_reader(depth):
    nested = '{"response": "a", "x": ' + "[" * depth + "]" * depth + "}"
    assert "100 levels" in rows_of(nested + '\n{"response": "b"}', "a.jsonl")[0].error
    for read in (
        lambda: table_of(f"[{nested}]", "a.json"),
        lambda: read_document(nested.encode(), "a.json"),
        lambda: read_reply(nested),
        lambda: table_of(with_sheet(lambda xml: xml.replace("<sheetData>", "<x>" * depth)), "a.xlsx"),
        lambda: read_document(b"<table><td>" * depth, "a.html"),
        lambda: read_document(word("<w:sdt>" * depth + "</w:sdt>" * depth), "a.docx"),
    ):
        with pytest.raises(HalluError, match="100 levels"):
            read()


@pytest.mark.parametrize("cell", ["['a', " + "(1, " * 199 + ")" * 199 + "]", "['a', " + "-" * 140 + "1]"])
def test_a_python_list_cannot_exhaust_the_parsers_stack(cell):
    assert python_literal(cell) is None


def test_a_programs_record_that_contains_itself_is_a_bad_row():
    record = {"response": "a"}
    record["sources"] = [record, record]
    bad, good = rows_from_records([record, {"response": "b"}]).rows()
    assert "100 levels" in bad.error
    assert good.error is None


def test_brackets_inside_text_are_not_nesting():
    assert rows_of(json.dumps([{"response": '\\"[{' * 200}]), "a.json")[0].error is None


def test_html_with_thousands_of_unclosed_tags_is_read():
    assert read_document(b"<font><div>" * 3000 + b"Deep.", "a.html").text == "Deep."


def test_xml_entities_are_refused():
    with pytest.raises(HalluError, match="XML entities"):
        read_document(word("<w:p><w:r><w:t>&b;</w:t></w:r></w:p>", prologue=ENTITIES), "a.docx")
    with pytest.raises(HalluError, match="XML entities"):
        table_of(with_sheet(lambda xml: ENTITIES + xml), "a.xlsx")


def test_quotes_that_never_pair_up_are_refused_and_not_read_again_for_each_row():
    with pytest.raises(HalluError, match="do not pair up"):
        table_of("id,response,gold\n" + 'a","b\n' * 3000)


def test_pasted_text_and_tokens_have_limits(lower):
    lower("readers.tokens.MAX_TOKENS", 1)
    with pytest.raises(HalluError, match="limit of 1 tokens"):
        read_reply(json.dumps([{"token": "a", "logprob": -1}] * 2))
    lower("limits.MAX_TEXT_CHARS", 3)
    with pytest.raises(HalluError, match="Source 1 holds more text"):
        pasted_document("abcd", "Source 1")
