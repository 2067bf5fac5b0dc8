"""Tells each block what it stands under: its headings, the lead-in of its list or table, and who speaks."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from hallu_core.text.blocks.block import MARKDOWN_LEVELS, Block
from hallu_core.text.blocks.grids import Grid
from hallu_core.text.blocks.tables import table_blocks
from hallu_core.text.markup import plain
from hallu_core.text.sentences import split_sentences

# It has the shape of a heading, and ends with its table: "Table 2. Fees", "(in thousands)".
_CAPTION = re.compile(r"\(|(?:table|exhibit) \w{0,2}\d", re.IGNORECASE)
_LONGEST = 160
_LONGEST_CAPTION = 100
# How many blocks above a table may say what its figures are in.
_CAPTION_REACH = 3
# The header of a mail that names who speaks in its body.
_SENDER = "From"


def in_context(text: str, found: Sequence[Block | Grid]) -> Iterator[Block]:
    turns = Counter(each.label for each in found if isinstance(each, Block) and each.kind == "turn")
    headings: list[tuple[int, str]] = []
    # By the depth of the items that they lead into.
    lead_ins: dict[int, str] = {}
    above: list[str] = []
    speaker, tables, listing = "", 0, False
    for at, each in enumerate(found):
        if isinstance(each, Grid):
            before = found[max(at - 2, 0) : at]
            context = _context(
                headings, speaker, lead_ins.get(0) or ("" if _ends_form(before) else _caption(above))
            )
            yield from table_blocks(each, tables, context, [*above, *(words for _, words in headings[-1:])])
            if headings and headings[-1][0] > MARKDOWN_LEVELS and _CAPTION.match(headings[-1][1]):
                headings.pop()
            lead_ins, above, tables = {}, [], tables + 1
            continue
        if each.kind in ("record", "code"):
            yield replace(each, context=_context(headings, speaker, lead_ins.get(0) or _caption(above)))
            lead_ins, above = {}, []
            continue
        written = text[max(each.start, each.end - 2 * _LONGEST) : each.end]
        if each.kind == "heading":
            headings = [heading for heading in headings if heading[0] < each.level]
            yield replace(each, context=_context(headings))
            headings.append((each.level, plain(written)[:_LONGEST].rstrip(": ")))
            lead_ins, speaker = {}, speaker if speaker.startswith(_SENDER) else ""
        elif each.kind == "item":
            lead_ins = {depth: words for depth, words in lead_ins.items() if depth <= each.level}
            yield replace(each, context=_context(headings, speaker, *lead_ins.values()))
            lead_ins = _after_item(lead_ins, each, written)
        else:
            # A heading that has no level of its own stands over its list, and not over the prose after it.
            if listing and headings and headings[-1][0] > MARKDOWN_LEVELS:
                headings.pop()
            speaker = _speaker(each, written, speaker, turns)
            own = speaker if speaker != each.label and not written.startswith(_SENDER) else ""
            yield replace(each, context=_context(headings, own))
            lead_ins = {0: _last_sentence(written)} if _leads_in(written) else {}
        listing = each.kind == "item"
        above = [written, *above[: _CAPTION_REACH - 1]]


def _context(headings: Sequence[tuple[int, str]], *more: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (*(words for _, words in headings), *more))))


def _after_item(lead_ins: dict[int, str], item: Block, written: str) -> dict[int, str]:
    """An item leads into those nested in it."""
    short = len(written) <= _LONGEST_CAPTION or _leads_in(written)
    return {**lead_ins, item.level + 1: _last_sentence(written) if short else item.label}


def _speaker(block: Block, written: str, speaker: str, turns: Counter[str]) -> str:
    """Who still speaks after this block. A label that opens only one block is a topic, and ends with it."""
    if block.label == _SENDER:
        return plain(written)[:_LONGEST_CAPTION].replace(":", "", 1)
    if not block.label or speaker.startswith(_SENDER):
        return speaker
    return block.label if turns[block.label] > 1 else ""


def _leads_in(written: str) -> bool:
    return written.rstrip("*_ ").endswith((":", "："))


def _last_sentence(written: str) -> str:
    last = [written[start:end] for start, end in split_sentences(written)][-1:] or [""]
    words = plain(last[0]).rstrip(":： ")
    return words if len(words) <= _LONGEST else words[-_LONGEST:].partition(" ")[2]


def _ends_form(blocks: Sequence[Block | Grid]) -> bool:
    """The last of several fields such as "Bill to: Oke Ltd" is no caption, although a table follows it."""
    return sum(isinstance(block, Block) and block.kind == "turn" for block in blocks) > 1


def _caption(above: Sequence[str]) -> str:
    """A short line just above that is no sentence."""
    words = plain(above[0]) if above else ""
    return words if len(words) <= _LONGEST_CAPTION and not words.endswith((".", "?", "!")) else ""
