"""Looks each quotation up in the sources. It must stand in one of them, word for word, once layout is gone.

Case, punctuation and line breaks are ignored. An ellipsis may skip words, but not a negation or a condition.
A word or two in quotation marks that nobody is said to have said may be emphasis, and is only a signal.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from hallu_core.checking.grounding.evidence.index import Passage
from hallu_core.checking.grounding.findings.finding import Case, Finding, quoted, share
from hallu_core.claims import Cue
from hallu_core.text.lexicon import NEGATIONS
from hallu_core.text.words import UNSPACED, normalise, terms

_QUOTE = re.compile(
    r"(?=[“„«「\"'‘])(?:“([^“”]*+)”|„([^„“”]*+)[“”]|«([^«»]*+)»|「([^「」]*+)」"
    r"|(?<![\w\"])\"([^\"]*+)\"(?!\w)|(?<![\w'’])['‘](\w(?:[^'‘’]|(?<=\w)['’](?=\w))*+)['’](?!\w))"
)
# Square brackets hold the quoter's own words, and so leave a gap like an ellipsis.
_GAP = re.compile(r"\[? ?(?:\.\.\.+|…|\. \. \.) ?\]?|\[[^\[\]]{1,40}\]")
# "[t]he" only changes a capital.
_RECASED = re.compile(r"\[(\w)\](?=\w)")
# What a reporter puts between the halves of a quotation: "We won," she said. "It was close."
_INTERRUPTION = re.compile(
    r"(?<=[,.!?])[\"”] [^\"“”]{0,60}?\b(?:said|says|told|added|wrote)\b[^\"“”]{0,80}[\"“]"
)
# Nobody quotes a footnote's mark.
_NOTE_MARK = re.compile("[⁰¹²³⁴-⁹]+|⁽.⁾")
_TOKEN = re.compile(rf"[{UNSPACED}%$€£]|\d+(?:[.,]\d+)*+|[^\W\d_{UNSPACED}]+")
_ATTRIBUTION = re.compile(
    r"(?<!can )(?<!could )(?<!might )\b(?:sa(?:y|ys|id|ying)|state[sd]?|stating|wr(?:ites?|ote)|reads?"
    r"|quot\w+|describe[sd]|call(?:s|ed) (?:it|the|this))\b"
)
_EXAMPLE = re.compile(r"\b(?:example|for instance|such as|something like|e\.g\.|(?:can|could|might) say)")
_AS_PROOF = re.compile(r"(?:[(:—]|\b(?:as|because) the \w+ (?:says|states|puts it)[:,]?) ?$")
_CHANGES_MEANING = NEGATIONS | {"t", "unless", "except"}
_SHORT = 3
_MOST_CANDIDATES = 300
_MOST_STARTS = 20


@dataclass(frozen=True, slots=True)
class Quote:
    start: int
    end: int
    text: str
    #: Where it stands: a passage for each source that holds it.
    places: tuple[Passage, ...]
    #: What its ellipses skip.
    skipped: tuple[str, ...]

    @property
    def sources(self) -> tuple[int, ...]:
        return tuple(passage.source for passage in self.places)


def find_quotes(case: Case, written: str) -> list[Quote]:
    """`written` is the claim as the answer has it, since a quotation may hold a link or a citation."""
    found = []
    for match in _QUOTE.finditer(written):
        text = match[match.lastindex or 0]
        pieces = [piece for piece in map(_flat, _GAP.split(_RECASED.sub(r"\1", text))) if piece.strip()]
        restated = written.endswith(("question ", "question: ", "question, "), 0, match.start())
        if not restated and not (pieces and all(piece in _flat(case.question.text) for piece in pieces)):
            places = _places(case, text, pieces) if pieces else {}
            found.append(
                Quote(*match.span(), text, tuple(places), min(places.values(), key=_alters, default=()))
            )
    return found


def quote_findings(case: Case, quotes: Sequence[Quote]) -> Iterator[Finding]:
    for quote in quotes:
        cues = (Cue(quote.start, quote.end),)
        if not quote.text.strip(" .…"):
            yield Finding("quote", "The quotation is empty, so it shows nothing.", cues, True)
        elif not quote.places and any(map(str.isalnum, quote.text)):
            yield _near_miss(case, quote)
        elif _alters(quote.skipped):
            reason = f"The quotation skips {quoted(' … '.join(quote.skipped))}, which changes its meaning."
            yield Finding("quote", reason, cues, True, quote.places[0].evidence)
        elif quote.places and _is_beside_the_point(case, quote):
            reason = "The quotation is real, but it says nothing of the claim that it is given for."
            yield Finding("quote", reason, cues, True, quote.places[0].evidence)


def _places(case: Case, text: str, pieces: list[str]) -> dict[Passage, tuple[str, ...]]:
    """For each source that holds the quotation, the passage and what the quotation skips there."""
    index, wanted = case.index, frozenset(terms(_GAP.sub(" ", _RECASED.sub(r"\1", text))))
    reach = len(pieces) + sum(map(text.count, ".!?。"))
    found: dict[int, tuple[Passage, tuple[str, ...]]] = {}
    for passage in index.search(wanted, _MOST_CANDIDATES) if wanted else case.wider:
        if passage.source in found and not found[passage.source][1]:
            continue
        around = index.around(passage, reach)
        # Not every term, since a hyphen can join two words into another.
        if share(wanted, frozenset().union(*(each.terms for each in around))) < 0.5:
            continue
        skipped = _skips(" ".join(each.evidence.text for each in around), pieces)
        if skipped is not None and (passage.source not in found or _alters(found[passage.source][1])):
            found[passage.source] = passage, skipped
    return dict(found[source] for source in sorted(found))


def _flat(text: str) -> str:
    return f" {' '.join(_TOKEN.findall(normalise(_NOTE_MARK.sub('', text))))} "


def _skips(text: str, pieces: list[str]) -> tuple[str, ...] | None:
    """What lies between the pieces where they stand closest together; None if they are not there in order."""
    # A hyphen may join one word or two, and at a line's end it may be no part of the word at all.
    readings = [text, text.replace("-", " "), normalise(text).replace("-", "")] if "-" in text else [text]
    joined = _INTERRUPTION.sub(" ", text)
    readings += [joined] if joined != text else []
    found = [skipped for reading in readings for skipped in _gaps(_flat(reading), pieces)]
    return min(found, key=lambda skipped: sum(map(len, skipped)), default=None)


def _gaps(source: str, pieces: list[str]) -> Iterator[tuple[str, ...]]:
    start = source.find(pieces[0])
    for _ in range(_MOST_STARTS):
        if start < 0:
            return
        # Neighbouring pieces share the space between them.
        end, skipped = start + len(pieces[0]) - 1, []
        for piece in pieces[1:]:
            at = source.find(piece, end)
            if at < 0:
                return
            skipped.append(source[end:at].strip())
            end = at + len(piece) - 1
        yield tuple(filter(None, skipped))
        start = source.find(pieces[0], start + 1)


def _alters(skipped: tuple[str, ...]) -> bool:
    return any(not _CHANGES_MEANING.isdisjoint(words.split()) for words in skipped)


def _near_miss(case: Case, quote: Quote) -> Finding:
    closest = next(iter(case.index.search(terms(quote.text), 1)), None)
    reason = f"The quotation {quoted(quote.text)} was not found in the sources."
    reason += f" The closest passage is {quoted(closest.sentence)}" if closest else ""
    before = case.claim.text[max(quote.start - 60, 0) : quote.start]
    long = len(_flat(quote.text).split()) > _SHORT
    # Quotation marks also set off a title, which a source may shorten.
    title = all(word[0].isupper() for word in quote.text.split() if len(word) > _SHORT and word[0].isalpha())
    hard = bool(_ATTRIBUTION.search(before)) or (long and not title and not _EXAMPLE.search(before))
    return Finding(
        "quote", reason, (Cue(quote.start, quote.end),), hard, closest.evidence if closest else None
    )


def _is_beside_the_point(case: Case, quote: Quote) -> bool:
    """Whether it is offered as proof of a statement with which its passage shares at most one word."""
    proof = _AS_PROOF.search(case.claim.text, 0, quote.start)
    if proof is None or _ATTRIBUTION.search(case.claim.text, 0, proof.start()):
        return False
    statement = frozenset(word.term for word in case.claim.content if word.end <= proof.start())
    shared = max(len(statement & case.shared_with(passage)) for passage in quote.places)
    return len(statement) >= 2 and shared <= (len(statement) > _SHORT) and len(terms(quote.text)) >= 2
