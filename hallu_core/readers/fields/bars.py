"""A list joined by vertical bars, as DeepEval saves one. The bars of a Markdown table do not divide it."""

import re

_BAR = re.compile(r"(?<!\\)\|")
#: The rule under a table's header, from the start of its line; another item may follow it.
_RULE = re.compile(r"[ \t]*+\|?(?:[ \t]*+:?-++:?[ \t]*+\|)++(?:[ \t]*+:?-++:?[ \t]*+)?")


def split_bars(text: str) -> list[str]:
    lines = text.split("\n")
    bars = [[match.start() for match in _BAR.finditer(line)] for line in lines]
    _drop_table_bars(lines, bars)
    items, start, offset = [], 0, 0
    for line, positions in zip(lines, bars, strict=True):
        for position in positions:
            items.append(text[start : offset + position])
            start = offset + position + 1
        offset += len(line) + 1
    if not items:
        return [text]
    return [item.strip() for item in (*items, text[start:]) if item.strip()]


def _drop_table_bars(lines: list[str], bars: list[list[int]]) -> None:
    """A table's rule says how many bars are its own: the last on the header's line, the first below."""
    per_row, bordered = 0, False
    for index, line in enumerate(lines):
        rule = _RULE.match(line) if index else None
        if rule and (not per_row or "--" in rule[0]):
            per_row, bordered = rule[0].count("|"), line.lstrip().startswith("|")
            del bars[index - 1][-per_row:]
        row = line.strip()
        if row.startswith("|") and row.endswith("|") and "||" not in row:
            # A whole line of a table, even if it is ragged or the table has no rule.
            bars[index].clear()
        elif per_row and len(bars[index]) >= per_row and (row.startswith("|") or not bordered):
            del bars[index][:per_row]
            per_row = 0 if bars[index] else per_row
        else:
            per_row = 0
