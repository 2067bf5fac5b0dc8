"""Reads a claim's citations ("[2]", "passage 2", a file's name) and checks the source that they name.

Support is judged by shared words and figures: a citation fails when another source holds the claim and the
cited one plainly does not.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from hallu_core.checking.grounding.evidence.index import Passage, SourceIndex
from hallu_core.checking.grounding.findings.finding import Case, Finding, quoted, share
from hallu_core.checking.grounding.findings.names import proper_names
from hallu_core.checking.grounding.findings.quotes import Quote
from hallu_core.claims import Cue
from hallu_core.text.markup import blanked
from hallu_core.text.quantities import Quantity, agrees

_NOUN = r"(?:passage|source|document|doc|context|excerpt|chunk|snippet|reference)"
_LIST = (
    r"\d{1,3}(?:(?:, ?| ?[-–&] ?|,? and |,? or )\d{1,3}\b(?![,.]\d|%| [a-z]+s\b(?<!states)(?<!says))){0,20}"
)
_PAGE = r"(?:(?:,? (?:pp?\.|pages?|paragraph|para\.|step|lines?) ?|:)\d+(?:[-–]\d+)?)?"
_NUMBERED = re.compile(
    rf"[\[【]\^?(?P<marks>\d{{1,3}}(?:(?:[,;] ?| ?[-–] ?)\d{{1,3}}){{0,20}})"
    rf"(?:†[^\]】]{{0,30}})?{_PAGE}[\]】]"
    rf"|\b{_NOUN}s?[ _]?(?:#|no\. ?)?(?P<named>{_LIST})\b(?![,.]\d|%){_PAGE}",
    re.IGNORECASE,
)
_FILE = re.compile(
    rf"(?<![\w./-])([\w-][\w.-]{{0,80}}\.(?:pdf|docx?|txt|md|html?|json|csv|xlsx))\b{_PAGE}", re.I
)
_MAYBE_NUMBERED = re.compile(r"\d")
_MAYBE_FILE = re.compile(r"\.[A-Za-z]{2}")
_HOLDS = 0.6
_LACKS = 0.35


@dataclass(frozen=True, slots=True)
class Citation:
    start: int
    end: int
    written: str
    #: Counted from 1. Empty if it names a file that is not among the sources.
    sources: tuple[int, ...]


def find_citations(text: str, index: SourceIndex) -> list[Citation]:
    numbered = _NUMBERED.finditer(text) if _MAYBE_NUMBERED.search(text) else ()
    found = [
        Citation(*match.span(), match[0], _numbers(match["marks"] or match["named"])) for match in numbered
    ]
    found += _file_citations(text, index) if _MAYBE_FILE.search(text) else ()
    # A source may number its own parts or mention a file, and the answer may repeat that.
    every = tuple(range(1, len(index.documents) + 1))
    return [
        replace(each, sources=every)
        if not _exists(each, index) and _is_the_sources_own(each, index)
        else each
        for each in found
    ]


def _file_citations(text: str, index: SourceIndex) -> list[Citation]:
    found = []
    for number, document in enumerate(index.documents, 1):
        name = document.name.replace("\\", "/").rpartition("/")[2]
        if "." in name:
            named = re.finditer(rf"(?<![\w.-]){re.escape(name)}(?!\w){_PAGE}", text, re.IGNORECASE)
            found += [Citation(*match.span(), match[0], (number,)) for match in named]
    unknown = _FILE.finditer(blanked(text, [(each.start, each.end) for each in found]))
    return found + [Citation(*match.span(), match[1], ()) for match in unknown]


def citation_findings(
    case: Case, citations: Sequence[Citation], quotes: Sequence[Quote]
) -> Iterator[Finding]:
    count = len(case.index.documents)
    for citation in citations:
        if not _exists(citation, case.index):
            given = "is only one source" if count == 1 else f"are only {count} sources"
            why = f"there {given}" if citation.sources else "no source has that name"
            reason = f"It cites {quoted(citation.written)}, but {why}."
            yield Finding("citation", reason, (Cue(citation.start, citation.end),), True)
    cited = sorted({number for citation in citations for number in citation.sources if 1 <= number <= count})
    if cited and (holder := _holder(case, cited, quotes)):
        names = f"source{'s' * (len(cited) > 1)} {', '.join(map(str, cited))}"
        reason = f"This is in source {holder.source}, not in the cited {names}."
        cues = tuple(Cue(citation.start, citation.end) for citation in citations)
        yield Finding("citation", reason, cues, True, holder.evidence)


def _numbers(written: str) -> tuple[int, ...]:
    numbers: list[int] = []
    for dash, digits in re.findall(r"([-–]?) ?(\d+)", written):
        numbers += range(numbers[-1] + 1, int(digits) + 1) if dash and numbers else [int(digits)]
    return tuple(numbers)


def _exists(citation: Citation, index: SourceIndex) -> bool:
    return bool(citation.sources) and all(1 <= number <= len(index.documents) for number in citation.sources)


def _is_the_sources_own(citation: Citation, index: SourceIndex) -> bool:
    written = citation.written.lower()
    marks = [written, *(f"passage {number}" for number in citation.sources[-1:])]
    return any(mark in text for text in index.plain_texts for mark in marks)


def _holder(case: Case, cited: list[int], quotes: Sequence[Quote]) -> Passage | None:
    """A passage of an uncited source that holds the claim, if the cited ones do not."""
    other = next((passage for passage in case.passages if passage.source not in cited), None)
    if other is None or len(cited) == len(case.index.documents):
        return None
    if any(other.source in quote.sources and set(cited).isdisjoint(quote.sources) for quote in quotes):
        return other
    own = case.index.search(case.topic, 8, cited)
    theirs = share(case.content, other.context)
    mine = share(case.content, frozenset().union(*(passage.terms for passage in own)))
    if theirs < _HOLDS:
        return None
    names = frozenset(term for name in proper_names(case.claim) for term in name.terms)
    lacks_a_name = any(term in other.terms and not any(term in each.terms for each in own) for term in names)
    lacks_a_figure = any(
        _has(figure, [other]) and not _has(figure, own)
        for figure in case.claim.quantities
        if not figure.spelled
    )
    plainly_less = theirs - mine >= _LACKS or (
        theirs == 1 > mine and (lacks_a_name or len(case.content) <= 4)
    )
    return other if plainly_less or (lacks_a_figure and theirs >= mine) else None


def _has(figure: Quantity, passages: Sequence[Passage]) -> bool:
    return any(agrees(figure, stated) for passage in passages for stated in passage.statement.quantities)
