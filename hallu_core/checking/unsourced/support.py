"""How far one sample bears out each claim of an answer, from 0 to 1.

The sample is read as a source would be. The quick engine takes support away for each word, name and value
that it lacks; the deep engine asks NLI about its two closest sentences. The constants were chosen on
WikiBio's fit rows. They rank claims well, and the result is not a probability.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from hallu_core.checking.grounding.engines import ENGINES
from hallu_core.checking.grounding.evidence.index import SourceIndex, index_sources
from hallu_core.checking.grounding.reading import Reading, read_claims
from hallu_core.checking.matching.answer import opening_yes_or_no
from hallu_core.checking.matching.stance import opposed
from hallu_core.checking.matching.values import has_rival
from hallu_core.claims import Cue, EngineName
from hallu_core.documents import Document
from hallu_core.inference import Entailment, Job, entail
from hallu_core.text.claims import Segment
from hallu_core.text.statement import Statement
from hallu_core.text.words import Word, terms
from hallu_core.trace import stable

_WORD, _NAME, _VALUE = 0.3, 1.0, 2.0
_STEEPNESS = 3
#: The most support from a sample that lacks a name or a value of the claim, or gives another.
_DOUBTED = 0.4
#: What is left of the support by words when the sample gives another name, value or polarity.
_CONFLICTING = 0.2
#: A sample that bears out less of the whole answer than this tells another story.
_SAME_STORY = 1 / 3
_DISCOUNT = 6
_PREMISE_SENTENCES = 2
#: The weight of NLI's leaning in what it leaves neutral. It is small, as both sides are then near 0.
_LEANING = 0.25


@dataclass(frozen=True, slots=True)
class Support:
    """One sample's reading of one claim."""

    share: float
    #: Whether the sample says something else, rather than nothing.
    differs: bool
    #: The sample's closest sentence.
    closest: str
    #: The names and values that the sample lacks or changes, by their offsets in the claim.
    cues: tuple[Cue, ...] = ()


def read_supports(
    claims: Sequence[Segment], sample: str, question: str | None, engine: EngineName
) -> Job[list[Support]]:
    """The sample's support for each claim."""
    index = index_sources([Document.from_text(sample, "sample")])
    readings = [reading for reading in read_claims(claims, index, question) if reading]
    known = frozenset(terms(question or ""))
    supports = [_by_words(reading, index, known) for reading in readings]
    if ENGINES[engine].reads_meaning and index.passages:
        # A claim that the sample repeats word for word needs no model.
        unsure = [n for n, reading in enumerate(readings) if not (reading.copied and supports[n].share == 1)]
        replies = yield from entail(_pair(readings[n], index, question) for n in unsure)
        for n, reply in zip(unsure, replies, strict=True):
            supports[n] = _by_meaning(supports[n], reply)
    return _in_context(supports)


def _by_words(reading: Reading, index: SourceIndex, known: frozenset[str]) -> Support:
    claim = reading.statement
    closest = next((passage.evidence.text for passage in (*reading.passages, *index.passages[:1])), "")
    if len(claim.words) == 1 and (yes := opening_yes_or_no(claim.text)) is not None:
        theirs = opening_yes_or_no(index.documents[0].text)
        return Support(float(theirs == yes), theirs == (not yes), closest)
    # An answer repeats its question's words, unless they are all that it has: "tea or coffee?"
    words, missing = [word for word in claim.content if word.term not in known], list(reading.missing)
    if not words and not claim.quantities:
        words, missing = claim.content, [word for word in claim.content if word.term not in index.postings]
    whole = _weight(claim, words, len(claim.quantities))
    lacking = _weight(claim, missing, sum(finding.kind.startswith("figure") for finding in reading.findings))
    share = max(1 - lacking / whole, 0) ** _STEEPNESS if whole else float(reading.copied)
    # "[2]" points at a source, and says nothing about a sample.
    faults = [finding for finding in reading.findings if finding.hard and finding.kind != "citation"]
    conflicts = any(finding.contradicts for finding in faults) or _is_denied(reading)
    share = min(share * (_CONFLICTING if conflicts else 1), _DOUBTED if faults else 1)
    differs = conflicts or (bool(faults) and _has_other_value(reading))
    return Support(share, differs, closest, tuple(cue for finding in faults for cue in finding.cues))


def _is_denied(reading: Reading) -> bool:
    """Whether the closest sentence has all the claim's words, and turns one of its clauses round."""
    claim = reading.statement
    return any(
        claim.terms <= passage.statement.terms and opposed(claim, passage.statement)
        for passage in reading.passages[:1]
    )


def _has_other_value(reading: Reading) -> bool:
    ours = reading.statement.quantities
    theirs = reading.passages[0].statement.quantities if reading.passages else []
    return has_rival(ours, theirs) and has_rival(theirs, ours)


def _weight(claim: Statement, words: Sequence[Word], values: int) -> float:
    return math.fsum(_NAME if claim.text[word.start].isupper() else _WORD for word in words) + _VALUE * values


def _pair(reading: Reading, index: SourceIndex, question: str | None) -> tuple[str, str]:
    closest = dict.fromkeys(
        passage.id for passage in (*reading.passages, *index.passages[:_PREMISE_SENTENCES])
    )
    premise = " ".join(index.passages[at].sentence for at in sorted(list(closest)[:_PREMISE_SENTENCES]))
    # A bare sample such as "Paris" says something only after its question.
    bare = question and len(index.passages) == 1
    return f"{question} {premise}" if bare else premise, reading.hypothesis


def _by_meaning(support: Support, reading: Entailment) -> Support:
    """Entailment counts in full. What NLI leaves neutral counts in part: by its leaning, and by the words."""
    leaning = reading.entailment / max(reading.entailment + reading.contradiction, 1e-9)
    share = reading.entailment + reading.neutral * min(_LEANING * leaning + support.share, 1)
    differs = support.differs or reading.contradiction > 0.5
    return replace(support, share=min(share, _DOUBTED if support.differs else 1), differs=differs)


def _in_context(supports: Sequence[Support]) -> list[Support]:
    """A partial match is likely chance in a sample that tells another story. A full match stays full."""
    shortfall = max(_SAME_STORY - fmean(support.share for support in supports), 0) if supports else 0
    power = math.exp(_DISCOUNT * shortfall)
    return [replace(support, share=stable(support.share**power)) for support in supports]
