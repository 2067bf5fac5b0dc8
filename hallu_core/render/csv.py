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
from hallu_core.rows import FIELDS, Row

#: The version of this format, which each line carries.
FORMAT = 1

_RESULTS = ("id", "status", "risk", "flagged", "flagged_claims", "grade", "entropy", "error")
# The row's own fields go under their own names, so that the file can be measured again.
_COLUMNS = (*_RESULTS, *(name for name in FIELDS if name != "id"), "hallu_format")

#: The first line. Without the byte order mark, Excel reads UTF-8 as the system's legacy encoding.
CSV_HEADER = "\ufeff" + ",".join(_COLUMNS) + "\r\n"

_PAIRED = ("id", "change", "grade_change")
_SIDES = tuple(f"{name}_{run}" for name in _RESULTS[1:] for run in "ab")
#: The first line of two runs side by side.
PAIRS_HEADER = "\ufeff" + ",".join((*_PAIRED, *_SIDES, "hallu_format")) + "\r\n"

# Where the semicolon is the list separator, a spreadsheet also starts a cell after one, despite the quotes.
_FORMULA = re.compile(r"""\A(?=\s*[-=+@－＝＋＠]|[\t\n])|(?<=[;\t])(?=[ "]*[-=+@])|(?<=\n)(?=[=+@]|-\S)""")


def csv_line(scored: Mapping[str, Any], row: Row) -> str:
    """The line for one scored row (the object that JSON Lines would hold) and the row that it came from."""
    response = row.response or ""
    flagged = (response[c["start"] : c["end"]] for c in scored["claims"] or () if c["verdict"] in FLAGGED)
    cells = {
        **{name: getattr(row, name) for name in FIELDS},
        **scored,
        "flagged_claims": "\n".join(flagged),
        "entropy": scored["consistency"] and scored["consistency"]["entropy"],
        "hallu_format": FORMAT,
    }
    return ",".join(_cell(cells.get(column)) for column in _COLUMNS) + "\r\n"


def pair_line(pair: Mapping[str, Any]) -> str:
    """The line for a question's rows in two runs, from the object that JSON Lines would hold."""
    sides = [_results(pair[run]) if pair[run] else {} for run in "ab"]
    results = (side.get(name) for name in _RESULTS[1:] for side in sides)
    return _line([*(pair[name] for name in _PAIRED), *results, FORMAT])


def _results(scored: Mapping[str, Any]) -> dict[str, Any]:
    flagged = (claim["text"] for claim in scored["claims"] or () if claim["verdict"] in FLAGGED)
    entropy = scored["consistency"] and scored["consistency"]["entropy"]
    return {**scored, "flagged_claims": "\n".join(flagged), "entropy": entropy}


def _line(values: Iterable[object]) -> str:
    return ",".join(map(_cell, values)) + "\r\n"


def _cell(value: object) -> str:
    if isinstance(value, int | float):
        return json.dumps(value)
    if not value:
        return ""
    if isinstance(value, datetime):
        return value.isoformat()
    text = value if isinstance(value, str) else json.dumps(plain(value), ensure_ascii=False)
    return '"' + _FORMULA.sub("'", visible(text)).replace('"', '""') + '"'
