"""Scored rows as CSV for a spreadsheet, one line at a time, in which users' text cannot become a formula.

A cell that a spreadsheet would evaluate gets an apostrophe in front, as OWASP advises. That changes the text,
so programs should read the JSON Lines export, whose text and offsets are exact.
"""

import json
import re
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

from hallu_core.claims import FLAGGED
from hallu_core.render.controls import visible
from hallu_core.report import plain
from hallu_core.rows import FIELDS, RESULT_COLUMNS, Row

#: The version of this format, which each line carries.
FORMAT = 1

# The row's own fields go under their own names, so that the file can be measured again. A column never
# moves, so those that were added later stand after the version.
_ADDED = ("source_ids", "conversation", "history")
_FIELDS = tuple(name for name in FIELDS if name != "id" and name not in _ADDED)
COLUMNS = ("id", *RESULT_COLUMNS, *_FIELDS, "hallu_format", *_ADDED)

#: The first line. Without the byte order mark, Excel reads UTF-8 as the system's legacy encoding.
CSV_HEADER = "\ufeff" + ",".join(COLUMNS) + "\r\n"

_PAIRED = ("id", "change", "grade_change")
_SIDES = tuple(f"{name}_{run}" for name in RESULT_COLUMNS for run in "ab")
#: The first line of two runs side by side.
PAIRS_HEADER = "\ufeff" + ",".join((*_PAIRED, *_SIDES, "hallu_format")) + "\r\n"

# Where the semicolon is the list separator, a spreadsheet also starts a cell after one, despite the quotes.
# Text that already has apostrophes there gets one more, so that taking one off always gives the text back.
_FORMULA = re.compile(
    r"""\A(?='*(?:\s*[-=+@－＝＋＠]|[\t\n]))|(?<=[;\t])(?='*[ "]*[-=+@])|(?<=\n)(?='*(?:[=+@]|-\S))"""
)
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?|true|false")


def csv_header(headings: Iterable[str]) -> str:
    """`CSV_HEADER` with headings for the file's own columns."""
    return CSV_HEADER.rstrip() + "".join(f",{_cell(heading)}" for heading in headings) + "\r\n"


def csv_line(scored: Mapping[str, Any], row: Row, own_columns: Iterable[str] = ()) -> str:
    """The line for one scored row (the object that JSON Lines would hold) and the row that it came from.

    A cell that could not be read is written as the file had it.
    """
    response = row.response or ""
    flagged = (response[c["start"] : c["end"]] for c in scored["claims"] or () if c["verdict"] in FLAGGED)
    cells = {
        **{name: getattr(row, name) for name in FIELDS},
        **{bad.field: bad.text for bad in row.bad_cells if getattr(row, bad.field) in (None, (), {})},
        **scored,
        "flagged_claims": "\n".join(flagged),
        "entropy": scored["consistency"] and scored["consistency"]["entropy"],
        "hallu_format": FORMAT,
        "history": row.turn and row.turn.history(),
    }
    own = (_own_cell(row.extra.get(column)) for column in own_columns)
    return ",".join([*(_cell(cells.get(column)) for column in COLUMNS), *own]) + "\r\n"


def pair_line(pair: Mapping[str, Any]) -> str:
    """The line for a question's rows in two runs, from the object that JSON Lines would hold."""
    sides = [_results(pair[run]) if pair[run] else {} for run in "ab"]
    results = (side.get(name) for name in RESULT_COLUMNS for side in sides)
    return ",".join(map(_cell, [*(pair[name] for name in _PAIRED), *results, FORMAT])) + "\r\n"


def _results(scored: Mapping[str, Any]) -> dict[str, Any]:
    flagged = (claim["text"] for claim in scored["claims"] or () if claim["verdict"] in FLAGGED)
    entropy = scored["consistency"] and scored["consistency"]["entropy"]
    return {**scored, "flagged_claims": "\n".join(flagged), "entropy": entropy}


def _own_cell(value: object) -> str:
    """A CSV file's numbers are read as text, and an apostrophe would keep a negative one text for good."""
    return value if isinstance(value, str) and _NUMBER.fullmatch(value) else _cell(value)


def _cell(value: object) -> str:
    if isinstance(value, int | float):
        return json.dumps(value)
    if not value:
        return ""
    if isinstance(value, datetime):
        return value.isoformat()
    text = value if isinstance(value, str) else json.dumps(plain(value), ensure_ascii=False)
    return '"' + _FORMULA.sub("'", visible(text)).replace('"', '""') + '"'
