import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hallu_core.errors import HalluError
from hallu_core.readers.fields.cells import source_texts

TABLE = "| Plan | Fee |\n|---|---|\n| A | 5 |"
BARE_TABLE = "Plan | Fee\n--- | ---\nA | 5"
RECORD = '{"name": "Inn | Bar", "tags": ["a", "b"]}'
passages = st.lists(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0")), max_size=5)
seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)


@pytest.mark.parametrize(
    ("cell", "sources"),
    [
        ('["one a", "two b"]', ["one a", "two b"]),
        ("['one a', \"two's\"]", ["one a", "two's"]),
        ("['one a' 'two b']", ["one a", "two b"]),
        ("['one a'\n \"two's\"]", ["one a", "two's"]),
        ("('one a', 'two b')", ["one a", "two b"]),
        ("array(['one a', 'two b'], dtype='<U5')", ["one a", "two b"]),
        ("array(['one a', 'two b'], dtype=object)", ["one a", "two b"]),
        ("[np.str_('one a'), np.str_('two b')]", ["one a", "two b"]),
        ("[Document(metadata={'page': 1}, page_content='one a')]", ["one a"]),
        ("[{'document.content': 'one a'}\n {'document.content': 'two b'}]", ["one a", "two b"]),
        ('[{"title": "Fees", "text": "one a", "score": 0.5}]', ["Fees\n\none a"]),
        ('[{"text": "Good", "stars": 5}]', ['{"text": "Good", "stars": 5}']),
        ('[{"text": "Good", "name": "Inn"}]', ['{"text": "Good", "name": "Inn"}']),
        ('[["one a", "two b"]]', ["one a", "two b"]),
        ('["one a", null, "three"]', ["one a", "", "three"]),
        ("one a|two b", ["one a", "two b"]),
        ("one a | two b", ["one a", "two b"]),
        (f"one a|{TABLE}|two b", ["one a", TABLE, "two b"]),
        (f"{TABLE}|{TABLE}", [TABLE, TABLE]),
        (f"Fees:\n{TABLE}\nBefore tax.|two b", [f"Fees:\n{TABLE}\nBefore tax.", "two b"]),
        (f"one a|{BARE_TABLE}|two b", ["one a", BARE_TABLE, "two b"]),
        ("[]", []),
        ("", []),
        ("nan", []),
    ],
)
def test_a_list_is_read_however_it_was_written(cell, sources):
    assert source_texts(cell, bars=True) == tuple(sources)


@pytest.mark.parametrize(
    "cell",
    [
        TABLE,
        BARE_TABLE,
        "| a |  | c |\n|:-|:-:|-:|\n| 1 || 3 |\n| ragged |",
        "| no | rule |\n| 1 | 2 |",
        RECORD,
        "{'name': 'Inn | Bar', 'open': True}",
        "[1] Smith wrote it, in 1990.",
        "[1]",
        '["Dune"] is a novel.',
        "[Home] [About]",
        "It's plain, with 'quotes'.",
        "[__import__('os').getcwd()]",
    ],
)
def test_one_text_stays_one_source(cell):
    assert source_texts(cell, bars=True) == (cell,)


@pytest.mark.parametrize(
    "cell", ["['one a', 'two", '["one a", "tw', "['it's', 'two']", "['a' 'b' ... 'y' 'z']"]
)
def test_a_broken_list_is_refused_not_misread(cell):
    with pytest.raises(HalluError, match="list"):
        source_texts(cell, bars=True)


@seeded
@given(passages, st.sampled_from([json.dumps, repr, lambda items: str(np.array(items, dtype=object))]))
def test_any_list_survives_being_printed(items, write):
    assert source_texts(write(items), bars=True) == tuple(items)


@seeded
@given(
    st.lists(st.sampled_from(["One a.", "Two\nlines", TABLE, f"Fees\n{TABLE}\nEnd", BARE_TABLE]), min_size=1)
)
def test_passages_and_tables_survive_being_joined_by_bars(items):
    assert source_texts("|".join(items), bars=True) == tuple(items)
