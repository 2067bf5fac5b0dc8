"""Scored rows as CSV for a spreadsheet, one line at a time, in which users' text cannot become a formula.

A cell that a spreadsheet would evaluate gets an apostrophe in front, as OWASP advises. That changes the text,
so programs should read the JSON Lines export, whose text and offsets are exact.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from hallu_core.claims import FLAGGED
from hallu_core.render.controls import visible
from hallu_core.rows import Row

_COLUMNS = (
    "id", "status", "risk", "flagged", "flagged_claims", "grade", "entropy", "error",
    "question", "response", "gold", "confidence",
)  # fmt: skip

#: The first line. Without the byte order mark, Excel reads UTF-8 as the system's legacy encoding.
CSV_HEADER = "\ufeff" + ",".join(_COLUMNS) + "\r\n"

# Where the semicolon is the list separator, a spreadsheet also starts a cell after one, despite the quotes.
_FORMULA = re.compile(r"""\A(?=\s*[-=+@－＝＋＠]|[\t\n])|(?<=[;\t])(?=[ "]*[-=+@])|(?<=\n)(?=[=+@]|-\S)""")


def csv_line(scored: Mapping[str, Any], row: Row) -> str:
    """The line for one scored row (the object that JSON Lines would hold) and the row that it came from."""
    response = row.response or ""
    flagged = (response[c["start"] : c["end"]] for c in scored["claims"] or () if c["verdict"] in FLAGGED)
    cells = {
        **scored,
        "flagged_claims": _lines(flagged),
        "entropy": scored["consistency"] and scored["consistency"]["entropy"],
        "question": row.question,
        "response": row.response,
        "gold": _lines(row.gold),
        "confidence": row.confidence,
    }
    return ",".join(_cell(cells.get(column)) for column in _COLUMNS) + "\r\n"


def _lines(texts: Iterable[str]) -> str | None:
    return "\n".join(texts) or None


def _cell(value: str | float | None) -> str:
    if value is None:
        return ""
    if isinstance(value, str):
        return '"' + _FORMULA.sub("'", visible(value)).replace('"', '""') + '"'
    return str(value).lower()
