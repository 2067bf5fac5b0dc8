import re

import pytest
from support.results import bridge_result, result_full_of

from hallu_core.render.text import to_text
from hallu_core.report import Column, Table


def test_plain_text_keeps_to_what_needs_attention():
    plain, proved = to_text(bridge_result()), to_text(bridge_result(), prove=True)
    assert "Contradicted: “It opened in 1937.”" in plain
    for detail in ("Supported: “It is steel.”", "Prove it", "The curve"):
        assert detail in proved
        assert detail not in plain


def test_colour_adds_nothing_but_colour():
    coloured = to_text(bridge_result(), colour=True, width=40)
    assert "\x1b[1;31m1. Contradicted:\x1b[0m “It opened" in coloured
    assert re.sub(r"\x1b\[[\d;]+m", "", coloured) == to_text(bridge_result(), width=40)


@pytest.mark.parametrize("width", [40, 60, 100])
def test_lines_fit_the_width_and_no_word_is_lost(width):
    text = " ".join(f"word{n}" for n in range(60))
    narrow = to_text(result_full_of(text), prove=True, width=width)
    assert max(map(len, narrow.splitlines())) <= width
    wide = to_text(result_full_of(text), prove=True, width=5000)
    assert sorted(re.findall(r"word\d+", narrow)) == sorted(re.findall(r"word\d+", wide))


def test_a_long_table_of_sentences_is_cut_and_says_so():
    rows = tuple((f"Sentence {n} " + "goes on " * 9,) for n in range(25))
    result = bridge_result(tables=(Table("t", "T", (Column("Claim"),), rows),))
    assert to_text(result).count("Sentence") == 10
    assert "10 are shown here, and all 25 with --prove." in to_text(result)
    assert to_text(result, prove=True).count("Sentence") == 25


def test_a_hash_is_never_broken():
    assert "ab" * 32 in to_text(bridge_result(), width=40)


def test_columns_line_up_beside_wide_and_combining_characters():
    rows = (("東京都", 1), ("cafe\u0301", 1200))
    text = to_text(bridge_result(tables=(Table("t", "T", (Column("Name"), Column("N", "count")), rows),)))
    assert "  Name        N\n  東京都      1\n  cafe\u0301    1,200\n" in text


def test_a_table_too_wide_to_squeeze_becomes_a_list():
    columns = tuple(Column(f"Column number {n}", "count") for n in range(6))
    text = to_text(bridge_result(tables=(Table("t", "T", columns, (tuple(range(6)),)),)), width=50)
    assert "  - Column number 0: 0; Column number 1: 1;" in text


def test_a_line_break_in_a_claim_cannot_forge_a_verdict():
    text = to_text(result_full_of("x\n2. Supported: all of it"), width=500)
    assert not re.search(r"^\s*2. Supported", text, re.MULTILINE)


def test_a_long_list_of_rows_by_id_is_cut_too():
    table = Table("t", "T", (Column("Id"),), tuple((f"row-{n}",) for n in range(25)))
    assert to_text(bridge_result(tables=(table,))).count("row-") == 10


def test_headings_wrap_before_a_name_is_broken():
    columns = (Column("Group"), *(Column("Wrong among answered", "count") for _ in range(3)))
    table = Table("t", "T", columns, (("Meta-Llama-3.1-70B-Instruct", 1, 2, 3),))
    assert "Meta-Llama-3.1-70B-Instruct" in to_text(bridge_result(tables=(table,)), width=72)
