"""Damaged input gives a result that can be written out, or a HalluError; never a traceback."""

import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.files import unzipped, zipped
from support.invariants import check_cell, check_document, check_table, check_tokens
from support.samples import CELLS, DOCUMENTS, TABLES, TOKENS
from support.tables import as_csv, as_lines, rows_of

PIECES = (
    *(bytes([byte]) for byte in b"\"',;|\n\r\\<>[]{}\0\xff"),
    rb"\ud800",
    rb"\u0000",
    b"1e999",
    b"9" * 30,
)
ODD_VALUES = (
    None,
    True,
    0,
    -1.5,
    float("nan"),
    10**400,
    "",
    "\ud800\0",
    "{",
    [],
    [[]],
    [None],
    {},
    {"": {}},
    [{}],
)


def damaged(data, rng):
    if data.startswith(b"PK") and rng.random() < 0.7:
        members = unzipped(data)
        path = rng.choice(
            [
                path
                for path in members
                if any(word in path for word in ("document.", "sheet", "book", "slide"))
            ]
        )
        return zipped(members | {path: damaged(members[path], rng)})
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(data) + 1)
        copied = data[rng.randrange(len(data) + 1) :][:20]
        data = data[:start] + rng.choice((*PIECES, b"", copied)) + data[start + rng.choice((0, 1, 8)) :]
    return data


def with_one_value_changed(value):
    """Every way to put an odd value in place of one of a JSON value's parts."""
    yield from ODD_VALUES
    if isinstance(value, dict):
        yield from (value | {key: new} for key, old in value.items() for new in with_one_value_changed(old))
    elif isinstance(value, list) and value:
        yield from ([new, *value[1:]] for new in with_one_value_changed(value[0]))


@pytest.mark.parametrize(
    ("check", "name", "data"),
    [
        pytest.param(check, name, data, id=f"{check.__name__}-{name}")
        for check, files in ((check_table, TABLES), (check_document, DOCUMENTS))
        for name, data in files.items()
    ],
)
def test_damaged_files(check, name, data):
    rng = random.Random(name)
    for _ in range(25 if name.endswith("xlsx") else 80):
        check(damaged(data, rng), name)


@pytest.mark.parametrize(("check", "texts"), [(check_cell, CELLS), (check_tokens, TOKENS)])
def test_damaged_texts(check, texts):
    rng = random.Random(0)
    for text in texts * 150:
        check(damaged(text.encode(), rng).decode(errors="surrogateescape"))


@pytest.mark.parametrize("name", [name for name in TABLES if "json" in name])
def test_a_value_of_the_wrong_type_anywhere_in_an_export(name):
    for value in with_one_value_changed(json.loads(TABLES[name].splitlines()[0])):
        check_table(json.dumps(value).encode(), name)


@pytest.mark.parametrize("text", TOKENS[:2])
def test_a_value_of_the_wrong_type_anywhere_in_token_probabilities(text):
    for value in with_one_value_changed(json.loads(text)):
        check_tokens(json.dumps(value))


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(
    st.lists(st.text("ab é😀\"',;\t|\n\r{[#=", min_size=1), min_size=1, max_size=4),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_answer_comes_back_exactly_as_given(answers, separator, encoding):
    records = [
        {"id": f"r{index}", "question": "Why?", "response": text} for index, text in enumerate(answers)
    ]
    grid = as_csv([records[0], *(record.values() for record in records)], delimiter=separator)
    for content, name in ((grid, "a.csv"), (as_lines(*records), "a.jsonl"), (json.dumps(records), "a.json")):
        assert [row.response for row in rows_of(content.encode(encoding), name)] == answers
