"""The answer cut down to its supported claims, with all that they need in order to say the same.

A heading, a lead-in or a table's header stays while anything under it does. Where one of those is itself
flagged, what stands under it goes too, since alone it would say something else.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from hallu_core.claims import Claim
from hallu_core.report import Report
from hallu_core.text import asides
from hallu_core.text.blocks import Block, read_blocks
from hallu_core.text.markup import is_table_rule

#: An empty cell or a dash would read as "none".
_REMOVED_CELL = "(removed)"
_STRUCTURE = {asides.HEADING, asides.LEAD_IN, asides.QUESTION}
_LEADS_IN = re.compile(r"[:：][*_\s]*+\Z")
_EMPHASIS = re.compile(r"\*\*|__")


def supported_only(report: Report) -> str:
    text = report.text or ""
    blocks = read_blocks(text, source=False)
    claims = sorted(report.claims, key=lambda claim: claim.start)
    ends, starts = [claim.end for claim in claims], [claim.start for claim in claims]
    own = [claims[bisect_right(ends, block.start) : bisect_left(starts, block.end)] for block in blocks]
    above = list(_governors(text, blocks))
    kept: set[int] = set()
    needed: set[int] = set()
    for n, held in enumerate(own):
        sound = not any(own[at] and own[at][-1].flagged and not blocks[at].row for at in above[n])
        if sound and any(claim.verdict == "supported" for claim in held):
            kept.add(n)
            needed.update(above[n])
    pieces: list[str] = []
    done = 0
    for n, block in enumerate(blocks):
        # What lies between blocks is layout: blank lines, a table's rule, and the next block's own mark.
        line = max(text.rfind("\n", done, block.start) + 1, done)
        if n in kept or n in needed:
            pieces += [_layout(text[done:line], bool(pieces)), text[line : block.start]]
            pieces.append(_without_faults(text, block, own[n], n in needed))
        elif "\n\n" in text[done:line] or any(map(is_table_rule, text[done:line].split("\n"))):
            pieces.append(
                _layout(text[done:line], bool(pieces)).removesuffix("\n") if n - 1 in needed else "\n"
            )
        done = block.end
    return re.sub(r"\n{3,}", "\n\n", "".join(pieces)).strip()


def _layout(between: str, follows: bool) -> str:
    return between if follows else ""


def _governors(text: str, blocks: Sequence[Block]) -> Iterator[list[int]]:
    """For each block, the positions of those that it stands under."""
    open_: list[int] = []
    for n, block in enumerate(blocks):
        open_ = [at for at in open_ if _governs(text, blocks[at], block, at == n - 1)]
        yield open_
        open_ = [*open_, n]


def _governs(text: str, upper: Block, block: Block, next_to: bool) -> bool:
    if upper.kind == "heading":
        return block.kind != "heading" or block.level > upper.level
    if upper.row:
        same = block.row is not None and block.row.table == upper.row.table
        return same and (upper.kind == "header" or upper.row.label in block.context)
    if upper.kind == "item":
        return block.kind == "item" and block.level > upper.level
    leads_in = _LEADS_IN.search(text, upper.start, upper.end) is not None
    return leads_in and block.kind != "heading" and (next_to or block.kind in ("item", "header", "row"))


def _without_faults(text: str, block: Block, claims: Sequence[Claim], governs: bool) -> str:
    def stays(claim: Claim) -> bool:
        if claim.verdict != "skipped":
            return claim.verdict == "supported"
        introduces = governs if claim is claims[-1] else not _STRUCTURE.isdisjoint(claim.reasons)
        return introduces or block.row is not None

    pieces, done = [], block.start
    for claim in claims:
        if not stays(claim):
            # Bold that the claim opens or closes for its neighbours has to stay balanced.
            marks = _EMPHASIS.findall(claim.text)
            pieces += [
                text[done : claim.start],
                _REMOVED_CELL if block.row else "\0" + "".join(marks[: len(marks) % 2]),
            ]
            done = claim.end
    rest = re.sub("\0 *", "", "".join([*pieces, text[done : block.end]])).strip()
    # A label such as "Not covered:" holds for every sentence of its block.
    return f"{block.label}: {rest}" if block.label and block.label not in rest else rest
