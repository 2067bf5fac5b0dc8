"""Looks each quotation up in the sources. It must stand in one of them, word for word, once layout is gone.

Case, punctuation and line breaks are ignored. An ellipsis may skip words, but not a negation or a condition.
A word or two in quotation marks that nobody is said to have said may be emphasis, and is only a signal.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from hallu_core.checking.evidence import SourceIndex
from hallu_core.checking.findings.finding import Case, Finding, quoted
from hallu_core.claims import Cue
from hallu_core.text.lexicon import NEGATIONS
from hallu_core.text.words import UNSPACED, normalise, terms

_QUOTE = re.compile(
    r"(?=[“„«「\"'‘])(?:“([^“”]*+)”|„([^„“”]*+)[“”]|«([^«»]*+)»|「([^「」]*+)」|(?<![\w\"])\"([^\"]*+)\"(?!\w)"
    r"|(?<![\w'’])['‘](\w(?:[^'‘’]|(?<=\w)['’](?=\w))*+)['’](?!\w))"
)
_ELLIPSIS = re.compile(r"\[? ?(?:\.\.\.+|…|\. \. \.) ?\]?|\[[^\[\]]{1,40}\]")
_TOKEN = re.compile(rf"[{UNSPACED}%$€£]|\d+(?:[.,]\d+)*+|[^\W\d_{UNSPACED}]+")
_INNER_HYPHEN = re.compile(r"(?<=[^\W\d])-(?=[^\W\d])")
_ATTRIBUTION = re.compile(
    r"\b(?:sa(?:y|ys|id|ying)|state[sd]?|wr(?:ites?|ote)|reads?|quot\w+"
    r"|describe[sd]|call(?:s|ed) (?:it|the|this))\b"
)
_EXAMPLE = re.compile(r"\b(?:example|for instance|such as|something like|e\.g\.|(?:can|could|might) say)")
_CHANGES_MEANING = NEGATIONS | {"t", "unless", "except"}
_SHORT = 3
_LONGEST_SKIP = 1500
_MOST_STARTS = 200


@dataclass(frozen=True, slots=True)
class Quote:
    start: int
    end: int
    text: str
    #: The sources that hold it, counted from 1.
    sources: tuple[int, ...]
    #: What its ellipses skip.
    skipped: tuple[str, ...]


def find_quotes(case: Case, written: str) -> list[Quote]:
    """`written` is the claim as the answer has it, since a quotation may hold a link or a citation."""
    found = []
    for match in _QUOTE.finditer(written):
        text = match[match.lastindex or 0]
        if written.endswith(("question ", "question: ", "question, "), 0, match.start()):
            continue
        pieces = [
            piece for piece in (_flat(normalise(part)) for part in _ELLIPSIS.split(text)) if piece.strip()
        ]
        if pieces and all(piece in _flat(normalise(case.question.text)) for piece in pieces):
            continue
        places = {
            number: skipped
            for number, variants in enumerate(_flat_sources(case.index), 1)
            for variant in (variants if pieces else ())
            if (skipped := _skips(variant, pieces)) is not None
        }
        skipped = min(places.values(), key=_alters, default=())
        found.append(Quote(*match.span(), text, tuple(places), skipped))
    return found


def quote_findings(case: Case, quotes: list[Quote]) -> Iterator[Finding]:
    for quote in quotes:
        cues = (Cue(quote.start, quote.end),)
        if not any(map(str.isalnum, quote.text)):
            if not quote.text.strip(" .…"):
                yield Finding("quote", "The quotation is empty, so it shows nothing.", cues, True)
        elif not quote.sources:
            yield _near_miss(case, quote)
        elif _alters(quote.skipped):
            reason = f"The quotation skips {quoted(' … '.join(quote.skipped))}, which changes its meaning."
            yield Finding("quote", reason, cues, True)


def _near_miss(case: Case, quote: Quote) -> Finding:
    closest = case.index.search(terms(quote.text), 1)
    reason = f"The quotation {quoted(quote.text)} was not found in the sources."
    if closest:
        reason += f" The closest passage is {quoted(closest[0].sentence)}"
    attributed = _ATTRIBUTION.search(case.claim.text, max(quote.start - 60, 0), quote.start) is not None
    example = _EXAMPLE.search(case.claim.text, max(quote.start - 60, 0), quote.start) is not None
    hard = not example and (attributed or len(_flat(normalise(quote.text)).split()) > _SHORT)
    return Finding(
        "quote", reason, (Cue(quote.start, quote.end),), hard, closest[0].evidence if closest else None
    )


def _flat(plain: str) -> str:
    return f" {' '.join(_TOKEN.findall(plain))} "


@lru_cache(maxsize=1)
def _flat_sources(index: SourceIndex) -> list[tuple[str, ...]]:
    """Each source as its words, in each way that its hyphens can be read."""
    texts = [document.text.replace("\\n", " ") for document in index.documents]
    return [
        tuple(
            dict.fromkeys(
                _flat(plain)
                for plain in (
                    normalise(text),
                    normalise(text.replace("-", " ")),
                    _INNER_HYPHEN.sub("", normalise(text)),
                )
            )
        )
        for text in texts
    ]


def _skips(source: str, pieces: list[str]) -> tuple[str, ...] | None:
    """What lies between the pieces where they stand closest together; None if they are not there in order."""
    best: tuple[str, ...] | None = None
    start = -1
    for _ in range(_MOST_STARTS):
        start = source.find(pieces[0], start + 1)
        if start < 0 or best == ():
            break
        end, skipped = start + len(pieces[0]) - 1, []
        for piece in pieces[1:]:
            at = source.find(piece, end, end + _LONGEST_SKIP + len(piece))
            if at < 0:
                break
            skipped.append(source[end:at].strip())
            end = at + len(piece) - 1
        else:
            found = tuple(filter(None, skipped))
            best = found if best is None or sum(map(len, found)) < sum(map(len, best)) else best
    return best


def _alters(skipped: tuple[str, ...]) -> bool:
    return any(not _CHANGES_MEANING.isdisjoint(words.split()) for words in skipped)
