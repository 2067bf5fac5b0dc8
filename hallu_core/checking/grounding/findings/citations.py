"""Checks that the source, page or clause that a claim cites is the one that holds it.

Support is judged by shared words, names and figures: a citation fails when another place holds the claim
and the cited one plainly does not. A claim that is nowhere is left to the other findings.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from hallu_core.checking.grounding.evidence.index import Passage, SourceIndex
from hallu_core.checking.grounding.evidence.provisions import provisions
from hallu_core.checking.grounding.findings.cited import Citation
from hallu_core.checking.grounding.findings.finding import Case, Finding, quoted, share
from hallu_core.checking.grounding.findings.names import proper_names
from hallu_core.checking.grounding.findings.quotes import Quote
from hallu_core.claims import Cue
from hallu_core.text.quantities import Quantity, agrees

# Shares of a claim's words (ours): that a passage must have to hold it, and that a cited place must lack.
_HOLDS = 0.5
_LACKS = 0.35
_PASSAGES = 8


def citation_findings(
    case: Case, citations: Sequence[Citation], quotes: Sequence[Quote]
) -> Iterator[Finding]:
    for citation in citations:
        if citation.kind == "unknown":
            yield _unknown_source(citation, len(case.index.documents))
    naming = [citation for citation in citations if citation.sources]
    cited = sorted({number for citation in naming for number in citation.sources})
    paging = [citation for citation in citations if citation.pages]
    if cited and (holder := _in_another_source(case, cited, quotes)):
        names = f"source{'s' * (len(cited) > 1)} {', '.join(map(str, cited))}"
        reason = f"This is in source {holder.source}, not in the cited {names}."
        yield Finding("citation", reason, _cues(naming), True, holder.evidence)
    elif paging:
        yield from _page_findings(case, paging, cited, quotes)
    if clauses := [citation for citation in citations if citation.clause]:
        yield from _clause_findings(case, clauses)


def _unknown_source(citation: Citation, count: int) -> Finding:
    given = "there is only one source" if count == 1 else f"there are only {count} sources"
    why = given if citation.numbered else "no source has that name"
    return Finding("citation", f"It cites {quoted(citation.written)}, but {why}.", _cues([citation]), True)


def _in_another_source(case: Case, cited: list[int], quotes: Sequence[Quote]) -> Passage | None:
    other = next((passage for passage in case.passages if passage.source not in cited), None)
    if other is None:
        return None
    if any(other.source in quote.sources and set(cited).isdisjoint(quote.sources) for quote in quotes):
        return other
    return other if _holds_better(case, other, case.index.search(case.topic, _PASSAGES, cited)) else None


def _page_findings(
    case: Case, citations: list[Citation], sources: list[int], quotes: Sequence[Quote]
) -> Iterator[Finding]:
    """A page is cited rightly by its place in the file or by the number printed on it."""
    index = case.index
    ranked = index.search(case.topic, _PASSAGES, sources) if sources else case.passages
    if not ranked or ranked[0].evidence.page is None:
        return
    pages, best = _pages(index), ranked[0]
    cited = {
        passage
        for citation in citations
        for page in citation.pages
        for passage in pages.get(page, ())
        if not sources or passage.source in sources
    }
    written = ", ".join(citation.written for citation in citations)
    if best in cited or written.lower() in best.sentence.lower():
        return
    own = sorted(cited, key=lambda passage: (-len(case.topic & passage.context), passage.id))[:_PASSAGES]
    quoted_there = any(not cited.isdisjoint(quote.places) for quote in quotes)
    if not quoted_there and _holds_better(case, best, own):
        reason = f"It cites {quoted(written)}, but this is on {_page_of(index, best)}."
        yield Finding("citation", reason, _cues(citations), True, best.evidence)


def _clause_findings(case: Case, citations: list[Citation]) -> Iterator[Finding]:
    numbered = provisions(case.index)
    cited = {passage for citation in citations for passage in numbered[citation.clause]}
    best = next(iter(case.passages), None)
    # One clause may speak of another: "Rent under clause 2 is due monthly".
    if (
        best is None
        or best in cited
        or any(each.written.lower() in best.sentence.lower() for each in citations)
    ):
        return
    own = sorted(cited, key=lambda passage: (-len(case.topic & passage.context), passage.id))[:_PASSAGES]
    if _holds_better(case, best, own):
        right = max((number for number, held in numbered.items() if best in held), key=len, default=None)
        where = f"under number {right}" if right else "elsewhere"
        reason = f"It cites {quoted(', '.join(each.written for each in citations))}, but this is {where}."
        yield Finding("citation", reason, _cues(citations), True, best.evidence)


@lru_cache(maxsize=1)
def _pages(index: SourceIndex) -> dict[str, list[Passage]]:
    """The passages under each number that their page goes by."""
    printed = {
        (source, part.page): part.printed_page
        for source, document in enumerate(index.documents, 1)
        for part in document.parts
    }
    pages = defaultdict(list)
    for passage in index.passages:
        page = passage.evidence.page
        for name in {str(page), printed.get((passage.source, page)) or str(page)} if page else ():
            pages[name.lower()].append(passage)
    return dict(pages)


def _page_of(index: SourceIndex, passage: Passage) -> str:
    document, page = index.documents[passage.source - 1], passage.evidence.page
    printed = next((part.printed_page for part in document.parts if part.page == page), None)
    noun = "slide" if (passage.evidence.place or "").startswith("slide") else "page"
    place = f"{noun} {page}" + (f" (printed as {printed})" if printed and printed != str(page) else "")
    return f"{place} of {document.name}" if len(index.documents) > 1 else place


def _holds_better(case: Case, other: Passage, own: Sequence[Passage]) -> bool:
    """Whether `other` holds the claim, and the best passages of the cited place plainly do not."""
    # Words that no source has are the answer's own, and say nothing of where the claim is from.
    known = frozenset(case.index.postings.keys() & case.content)
    theirs = share(known, other.context)
    figures = [figure for figure in case.claim.quantities if _has(figure, [other])]
    if theirs < _HOLDS or share(case.content, case.shared_with(other)) < _HOLDS / (1 + bool(figures)):
        return False
    held = frozenset[str]().union(*(passage.context for passage in own))
    mine = share(known, held)
    if any(not _has(figure, own) for figure in figures):
        closest = max((share(known, passage.context) for passage in own), default=0)
        # A claim with several figures may rest on both places.
        return theirs >= closest and (theirs > closest or len(figures) == len(case.claim.quantities))
    names = frozenset(term for name in proper_names(case.claim) for term in name.terms)
    lacks_a_name = not names & other.context <= held
    return theirs - mine >= _LACKS or (theirs == 1 > mine and (lacks_a_name or len(case.content) <= 4))


def _has(figure: Quantity, passages: Sequence[Passage]) -> bool:
    return any(agrees(figure, stated) for passage in passages for stated in passage.statement.quantities)


def _cues(citations: Sequence[Citation]) -> tuple[Cue, ...]:
    return tuple(Cue(citation.start, citation.end) for citation in citations)
