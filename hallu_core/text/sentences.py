"""Sentence boundaries, by rule, as offsets in code points.

Knows abbreviations, initials, decimals, list markers, wrapped lines and the full stops of other scripts.
Where an abbreviation also ends a sentence, it splits only if a common opening word follows.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hallu_core.text.lexicon import listed
from hallu_core.text.words import without_opaque


class Span(NamedTuple):
    start: int
    end: int


#: What opens a list item, a heading or a block quote.
MARKER = re.compile(
    r"[ \t]*+(?:(?:[-*+•‣◦▪●–—]|#{1,6}|>{1,4}|\[[ xX]\]|\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})[.)])(?:[ \t]++|$)"
    r"|•|\d{1,2}[、．](?!\d)|(?:\*\*)?Step \d{1,2} ?[:.](?:\*\*)?[ \t]*+)++"
)
_LINE = re.compile(r"[^\r\n\f\u2028\u2029]++")
#: The time that a transcript gives before a speaker's name.
TIME_STAMP = r"(?:[\[(][\d:.]{4,12}[\])]|\d\d?:\d\d(?::\d\d)?) ++(?:[-–] )?"
# A row, a fence, a block of HTML, or a label such as a speaker's name, perhaps with a role in brackets.
_OWN_LINE = re.compile(
    r"[ \t]*+(?:\||```|~~~|<(?:h[1-6]|p|li|div)>"
    rf"|(?:{TIME_STAMP})?(?:\*\*)?[A-ZÀ-ÖØ-Þ][\w .'’-]{{0,30}}(?:\([^()]{{1,30}}\))?(?::\*\*|\*\*:|:)\s)"
)
_CITED = (
    r"(?: ?\[\^?\d[\d, -]{0,20}\]| ?[(\[](?i:passage|source|doc(?:ument)?)s?:? [^()\[\]\n]{1,40}[)\]]\.?)"
)
_END = re.compile(
    rf"(?=[.!?…。！？｡।॥؟۔።။])(?:[.!?…]++[\"'”’»)\]*_]*+{_CITED}*+(?=\s|$|[A-Z][a-z])|[。！？｡।॥؟۔።။][。！？”’」』）]*+{_CITED}*+)"
)
_WORD_BEFORE = re.compile(r"(?<![^\s(\[\"“*/-])[^\s(\[\"“*/-]*+\Z")
_WORD_AFTER = re.compile(r"\s*+[\"'“‘(\[*_]{0,4}(\w{1,20})")
_DOTTED = re.compile(r"(?:[A-Za-z]{1,2}\.)+[A-Za-z]")
_INLINE_ITEM = re.compile(r"(?:^|[:.] )\d{1,2}\Z")

_NEVER_LAST = listed(
    "mr mrs ms mx dr prof rev hon gen col lt sgt capt cmdr gov sen rep pres messrs mme mlle mt ft "
    "vs v cf viz approx ca e.g i.e z.b bzw sra"
)
_BEFORE_A_NUMBER = listed(
    "no nos nr sec secs art fig figs eq ch chap para p pp vol ed ref tel ext est c cl sect app op rs "
    "jan feb mar apr jun jul aug sep sept oct nov dec mon tue tues wed thu thur thurs fri sat sun"
)
_SOMETIMES_LAST = listed(
    "inc ltd co corp llc plc bros jr sr st ave blvd rd dept univ assn etc al lb lbs oz tsp tbsp hr hrs min "
    "calif fla mass sq ft jan feb apr jun jul aug sep sept oct nov dec"
)
_OPENERS = listed(
    "The A An This That These Those It Its He She They We You I His Her Their Our Your There In On At For "
    "But And However If When While After Before As Also Then Some Many Most All Each No Please What Customers"
)
_JOINING = listed("a an the of in on at by for from to with and or is are was were that than as not")
# Longer lines than this were not broken to fit a page, and shorter ones ended early for a reason.
_PAGE_WIDTH = range(55, 125)
_LONGEST = 900
_FEW_CHARACTERS = 60
_MANY_NUMBERS = re.compile(r"(?:\D*+\d++(?:[.,:]\d++){0,3}+){30}")
_FILLER = "\0"
# In German a full stop makes a number an ordinal: "der 31. März".
_ORDINAL = re.compile(r"\b(?:[Dd]e[mnrs]|[Dd]as|[AaIi]m|zu[mr]|[Vv]om|[Aa]b|bis) \d{1,2}\Z")
_GERMAN_MONTHS = listed("Januar Februar März Mai Juni Juli Oktober Dezember")


def split_sentences(text: str, *, paged: bool = False) -> list[Span]:
    """The sentences, without list markers and the space around them.

    With `paged`, a line that fills the width of a page runs on into the next.
    """
    lower_case = text.islower()
    return [
        span for block in joined_lines(text, paged=paged) for span in sentences_in(text, block, lower_case)
    ]


def sentences_in(text: str, block: Span, lower_case: bool = False) -> list[Span]:
    """The sentences of one paragraph. `lower_case` says that the whole text has no capitals."""
    pieces = (
        trimmed(text, *piece) for span in _sentences(text, block, lower_case) for piece in _pieces(text, span)
    )
    return [piece for piece in pieces if piece.start < piece.end]


def trimmed(text: str, start: int, end: int) -> Span:
    piece = text[start:end]
    start += len(piece) - len(piece.lstrip())
    return Span(start, start + len(piece.strip()))


def _pieces(text: str, sentence: Span) -> Iterator[Span]:
    """Text without full stops, such as a transcript or a run of figures, goes in pieces."""
    if sentence.end - sentence.start <= _FEW_CHARACTERS:
        yield sentence
        return
    # A hash or a key stays whole, so that it is the same word wherever it stands.
    written = without_opaque(text[sentence.start : sentence.end], _FILLER)
    start = 0
    while len(written) - start > _FEW_CHARACTERS:
        crowded = _MANY_NUMBERS.match(written, start, start + _LONGEST)
        limit = crowded.end() if crowded else start + _LONGEST
        if limit >= len(written):
            break
        breaks = (written.rfind(mark, (start + limit) // 2, limit) + 1 for mark in ("; ", ", ", " ", "\n"))
        cut = next(filter(None, breaks), 0) or _past_filler(written, limit)
        if len(written) - cut <= _FEW_CHARACTERS:
            break
        yield Span(sentence.start + start, sentence.start + cut)
        start = cut
    yield Span(sentence.start + start, sentence.end)


def _past_filler(written: str, at: int) -> int:
    while written.startswith(_FILLER, at):
        at += 1
    return at


def joined_lines(text: str, *, paged: bool) -> Iterator[Span]:
    """Lines without their list markers, each joined with those that continue it."""
    start = end = 0
    previous = ""
    for line in _LINE.finditer(text):
        marker = MARKER.match(line[0])
        adjacent = text[end : line.start()] in ("\n", "\r\n", "\r")
        if marker or not adjacent or not _continues(previous, line[0], paged):
            yield Span(start, end)
            start = line.start() + (marker.end() if marker else 0)
        end, previous = line.end(), line[0]
    yield Span(start, end)


def _continues(previous: str, line: str, paged: bool) -> bool:
    before, after = previous.strip(), line.strip()
    if (
        not before.strip("-=*_")
        or not after
        or before[0] in "#|`"
        or before[-1] in ":|"
        or _OWN_LINE.match(line)
    ):
        return False
    if after[0].islower() or before[-1] in ",-\u00ad\u2010" or before.rpartition(" ")[2] in _JOINING:
        return True
    return paged and len(before) in _PAGE_WIDTH


def _sentences(text: str, block: Span, lower_case: bool) -> Iterator[Span]:
    start = block.start
    for mark in _END.finditer(text, *block):
        if _ends(text[max(start, mark.start() - 24) : mark.start()], mark, lower_case):
            yield Span(start, mark.end())
            start = mark.end()
    yield Span(start, block.end)


def _ends(before: str, mark: re.Match[str], lower_case: bool) -> bool:
    if mark[0][0] not in ".!?…":
        return True
    after = _WORD_AFTER.match(mark.string, mark.end(), mark.endpos)
    following = after[1] if after else ""
    # Text that a tokeniser has been through has a space before each full stop, and often no capitals.
    if following.islower() and following[0].islower() and not (lower_case or before.endswith(" ")):
        return False
    if mark[0].startswith(("..", "…")):
        return following in _OPENERS
    if mark[0][0] != ".":
        return True
    last = _WORD_BEFORE.search(before)
    word = last[0] if last else ""
    # The letter that ends a unit such as "mg/L" or "°C" is no initial.
    word = before[-2:] if before[-2:-1] == "/" else word
    glued = after is not None and after.start(1) == mark.end()
    if glued and (following not in _OPENERS or len(word) < 2):
        return False
    ordinal = word.isdigit() and following not in _OPENERS
    if ordinal and (_ORDINAL.search(before) or (len(word) <= 2 and following in _GERMAN_MONTHS)):
        return False
    return not _INLINE_ITEM.search(before) and _may_be_last(word, following)


def _may_be_last(word: str, following: str) -> bool:
    lower = word.lower()
    if lower in _BEFORE_A_NUMBER and following[:1].isdigit():
        return False
    if lower in ("a.m", "p.m"):
        return following.istitle() and not following.endswith("day")
    if lower in _SOMETIMES_LAST or (len(word) == 1 and word.isupper()):
        return following in _OPENERS and len(following) > 1
    if lower in _NEVER_LAST and word not in ("ms", "CA", "V"):
        return False
    return following in _OPENERS if _DOTTED.fullmatch(word) else True
