"""Says why a claim got its verdict: the reasons in words, the words that caused a flag, and the evidence."""

from hallu_core.checking.grounding.engines.opinion import Opinion
from hallu_core.checking.grounding.evidence.passages import CONTEXT_MARK, Passage
from hallu_core.checking.grounding.findings.finding import Finding, lies_in, quoted
from hallu_core.checking.grounding.reading import Reading
from hallu_core.claims import Cue, ErrorType, Evidence
from hallu_core.documents import IN_MARGIN
from hallu_core.text.claims import Segment
from hallu_core.text.quantities import agrees
from hallu_core.text.statement import Statement
from hallu_core.text.words import terms

_MOST_EVIDENCE = 3
_MOST_WORDS_LISTED = 8
_LIKELY = 0.5
# A shorter row is shown whole, since the cells beside one help to judge it.
_WIDE_ROW = 4


def context(segment: Segment) -> str | None:
    labels = (segment.row_label, segment.cell.column) if segment.cell else ()
    return CONTEXT_MARK.join(filter(None, (*segment.context, *labels))) or None


def why_supported(reading: Reading, opinion: Opinion) -> tuple[str, ...]:
    if opinion.nli and opinion.nli.entailment >= _LIKELY:
        main = "Read for meaning, the evidence bears this out."
    elif opinion.nli:
        main = "The evidence is close to this, though the model is not sure that it follows."
    elif (
        reading.copied
        and not reading.under
        and any(says_the_same(passage.statement, reading.statement) for passage in reading.passages[:3])
    ):
        main = "A source says this in the same words."
    elif reading.missing:
        main = f"No mismatch was found, but these words are not in {_searched(reading)}: {_listed(reading)}."
    else:
        main = "The sources have its words, or words like them. Its meaning was not compared."
    sums = [f"It follows from the sources’ figures: {worked.working}." for worked in reading.worked]
    skips = [f"The quotation skips {quoted(words)}." for quote in reading.quotes for words in quote.skipped]
    # A cell that is worked out has no words for the sources to have.
    only_sums = sums and reading.segment.cell and opinion.nli is None and not reading.missing
    return (*sums, *skips) if only_sums else (main, *sums, *skips)


def says_the_same(passage: Statement, claim: Statement) -> bool:
    """Whether the passage has all the claim's words in one run, small ones too, and no negation besides."""
    theirs, mine = (" ".join(["", *(word.form for word in each.words), ""]) for each in (passage, claim))
    negations = [
        sum(clause.negated for clause in each.clauses) for each in (passage, claim) if mine in theirs
    ]
    return bool(claim.words) and len(set(negations)) == 1


def why_flagged(reading: Reading, opinion: Opinion, contradicted: bool) -> tuple[str, ...]:
    found = [finding.reason for finding in _telling(reading, opinion)]
    if reading.hard:
        return tuple(dict.fromkeys(found))
    if opinion.nli is None and reading.missing:
        main = f"These words were not found in {_searched(reading)}: {_listed(reading)}."
    elif opinion.nli is None:
        main = "Its words are in the sources, but no passage was found that says this."
    elif contradicted:
        main = "Read for meaning, the evidence says otherwise."
    elif opinion.nli.entailment >= _LIKELY:
        main = "The evidence has the gist of this, but some detail seems to go beyond it."
    else:
        main = "Read for meaning, this does not follow from the closest passages."
    return tuple(dict.fromkeys([main, *found]))


def error_type(reading: Reading) -> ErrorType:
    """A citation with no passage to show names a source that does not exist."""
    kinds = {
        each.kind
        for each in reading.findings
        if each.hard and not (each.kind == "citation" and each.evidence)
    }
    return "fabricated_entity" if kinds & {"name_missing", "reference", "citation"} else "unfaithful"


def cues(reading: Reading, opinion: Opinion) -> tuple[Cue, ...]:
    """As offsets into the answer, in order, with those that touch joined."""
    own = [cue for finding in _telling(reading, opinion) for cue in finding.cues]
    if not reading.hard and opinion.nli is None:
        own += [cue for word in reading.missing for cue in reading.in_segment(word.start, word.end)]
    spans = [(reading.segment.start + cue.start, reading.segment.start + cue.end) for cue in own]
    if not reading.hard:
        spans += [(cue.start, cue.end) for cue in opinion.doubted]
    joined: list[Cue] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1].end + 1:
            joined[-1] = Cue(joined[-1].start, max(end, joined[-1].end))
        else:
            joined.append(Cue(start, end))
    return tuple(joined)


def evidence(reading: Reading, opinion: Opinion) -> tuple[Evidence, ...]:
    """The passages that show a strict finding or a sum, then those that add some of the claim's words."""
    chosen = [finding.evidence for finding in reading.findings if finding.hard and finding.evidence]
    operands = list(dict.fromkeys(passage for worked in reading.worked for passage in worked.passages))
    wanted, cited = reading.statement.terms, reading.cited
    found = opinion.passages or reading.passages
    if found and found[0].row:
        # Every row of a table shares the claim's words, so its figures tell which is meant.
        found = tuple(dict.fromkeys((*reading.rows, *found)))
    if reading.copied:
        # The claim's headings may rank another passage above the one that it repeats.
        found = tuple(sorted(found, key=lambda each: not says_the_same(each.statement, reading.statement)))
    shown = list(chosen)
    for passage in [*operands, *sorted(found, key=lambda each: bool(cited) and each.source not in cited)]:
        # One more word in common is chance, unless little else is left to find.
        enough = 2 if len(wanted) > 2 else 1
        if chosen and (passage.evidence.place or "").endswith(IN_MARGIN):
            continue
        if any(lies_in(each, passage.evidence) for each in shown):
            wanted -= passage.terms
        elif not chosen or passage in operands or len(wanted & passage.terms) >= enough:
            chosen.append(passage.evidence if passage in operands else _narrowed(passage, reading))
            shown.append(passage.evidence)
            wanted -= passage.terms
    # A model may have leant on a passage that shares few words with the claim.
    read = opinion.passages if len(wanted) > 1 and not reading.hard else opinion.passages[:1]
    chosen += [each.evidence for each in read if not any(lies_in(one, each.evidence) for one in shown)]
    return tuple(dict.fromkeys(chosen))[: max(_MOST_EVIDENCE, len(operands))]


def _narrowed(passage: Passage, reading: Reading) -> Evidence:
    """Of a wide row, only the cells whose figure, words or column the claim names."""
    if passage.row is None or len(passage.row.cells) < _WIDE_ROW:
        return passage.evidence
    claim = reading.statement
    stated = passage.statement.quantities
    same = [
        passage.cell_at(each.start) for each in stated if any(agrees(own, each) for own in claim.quantities)
    ]
    named = [
        cell
        for cell in passage.row.cells[1:]
        if cell in same
        or any(held and held <= claim.terms for held in map(frozenset, map(terms, (cell.column, cell.text))))
    ]
    return passage.cell_evidence(named)


def _telling(reading: Reading, opinion: Opinion) -> list[Finding]:
    """The strict findings or else the others, but not those whose words a model does not doubt."""
    start = reading.segment.start
    found = [finding for finding in reading.findings if finding.hard == reading.hard]
    if reading.hard or not opinion.doubted:
        return found
    return [
        finding
        for finding in found
        if any(
            start + cue.start < each.end and each.start < start + cue.end
            for cue in finding.cues
            for each in opinion.doubted
        )
    ]


def _searched(reading: Reading) -> str:
    return "the parts of the sources that match it best" if reading.local else "the sources"


def _listed(reading: Reading) -> str:
    text = reading.statement.text
    words = list(dict.fromkeys(text[word.start : word.end] for word in reading.missing))
    more = len(words) - _MOST_WORDS_LISTED
    return ", ".join(map(quoted, words[:_MOST_WORDS_LISTED])) + (f" and {more} more" if more > 0 else "")
