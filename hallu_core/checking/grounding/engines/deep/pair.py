"""The premise and the hypothesis that the model reads for one claim. Its training pairs are made here too.

The model cannot work out or convert a figure, so the premise spells figures as the claim does, and ends with
the sums that hold.
"""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from hallu_core.checking.grounding.evidence.index import Passage, SourceIndex
from hallu_core.checking.grounding.evidence.passages import CONTEXT_MARK
from hallu_core.checking.grounding.evidence.premise import Premise, choose_premise
from hallu_core.checking.grounding.reading import Reading
from hallu_core.inference import Job
from hallu_core.text.polar import proposition, yes_or_no
from hallu_core.text.quantities import Quantity, agrees
from hallu_core.text.sentences import split_sentences
from hallu_core.text.words import terms

# Only the innermost parts of a claim's context are read with it.
_CONTEXT_PARTS = 2
# A short answer to a short question is read after it, since it often leaves the question's terms unsaid.
_SHORT_ANSWER, _SHORT_QUESTION = 2, 250
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|[Ww]e|[Oo]ur)\b")
_DIGITS = re.compile(r"\d")
_MOST_STATED = 2
_SMALL_COUNT = 12


@dataclass(frozen=True, slots=True)
class Pair:
    premise: str
    #: The claim, after its context.
    hypothesis: str
    #: Those of the premise, the most telling first.
    passages: tuple[Passage, ...]
    #: Where each character of the claim's own words stands in the hypothesis, and in the answer.
    in_hypothesis: tuple[int, ...]
    in_answer: tuple[int, ...]

    def place(self, start: int, end: int) -> tuple[int, int] | None:
        """A stretch of the answer as a stretch of the hypothesis; None if it has none of its characters."""
        return _mapped(start, end, self.in_answer, self.in_hypothesis)

    def back(self, start: int, end: int) -> tuple[int, int] | None:
        """A stretch of the hypothesis as a stretch of the answer; None if it is all context."""
        return _mapped(start, end, self.in_hypothesis, self.in_answer)


def pair_for(reading: Reading, index: SourceIndex, sources: Collection[int] = ()) -> Job[Pair]:
    """Only from the numbered `sources`, if any are given."""
    premise = yield from choose_premise(reading, index, sources)
    sums = [worked.sentence for worked in reading.worked]
    notes = dict.fromkeys([*_stated(reading), *sums])
    opening, own = _hypothesis(reading)
    places = list(_aligned(own, reading.segment.text))
    return Pair(
        " ".join([_respelled(premise, reading), *notes]),
        opening + own,
        premise.passages,
        tuple(len(opening) + mine for mine, _ in places),
        tuple(reading.segment.start + theirs for _, theirs in places),
    )


def _hypothesis(reading: Reading) -> tuple[str, str]:
    """What comes before the claim, and the claim."""
    segment, question = reading.segment, reading.question.text
    context, own = list(segment.context[-_CONTEXT_PARTS:]), reading.own_words
    if (answer := yes_or_no(segment.text)) is not None and (stated := proposition(question)):
        return "" if answer else "It is not true that ", stated
    if segment.cell:
        context, own = [*context[-1:], segment.row_label, segment.cell.column], segment.cell.value
    asked = reading.among <= _SHORT_ANSWER and len(question) <= _SHORT_QUESTION and "?" in question
    before = f"{question} " if question and (asked or reading.hypothesis.startswith(question)) else ""
    under = CONTEXT_MARK.join(filter(None, context))
    return before + (f"{under}: " if under else ""), own


def _stated(reading: Reading) -> list[str]:
    """What the user says of themselves beside their question, where the claim takes it up."""
    question = reading.question.text
    told = (
        (question[start:end] for start, end in split_sentences(question))
        if _FIRST_PERSON.search(question)
        else ()
    )
    own = [
        each
        for each in told
        if _FIRST_PERSON.search(each) and "?" not in each and len(each) <= _SHORT_QUESTION
    ]
    return [f"User: {each}" for each in own if not reading.statement.terms.isdisjoint(terms(each))][
        :_MOST_STATED
    ]


def _respelled(premise: Premise, reading: Reading) -> str:
    """With "1.5 hours" in place of "90 minutes", where the claim writes a figure in that other way."""
    spellings = dict(_conversions(reading, premise))
    if not spellings:
        return premise.text
    theirs = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    return re.sub(
        rf"(?<!\w)(?<!\d[.,:])(?:{theirs})(?!\w|[.,:]\d)", lambda found: spellings[found[0]], premise.text
    )


def _conversions(reading: Reading, premise: Premise) -> Iterator[tuple[str, str]]:
    """The source's spelling of a figure, and the claim's."""
    claim, worked = reading.statement, {each.start for each in reading.worked}
    for figure in claim.quantities:
        written = claim.text[figure.start : figure.end]
        spellings = [
            passage.sentence[stated.start : stated.end]
            for passage in premise.passages
            for stated in passage.statement.quantities
            if _same(figure, stated)
        ]
        same_digits = any(_DIGITS.findall(written) == _DIGITS.findall(each) != [] for each in spellings)
        # The model knows that "three" is 3, and a small bare number stands for many things.
        count = figure.kind == "number" and figure.unit is None and figure.amount <= _SMALL_COUNT
        if written not in spellings and not (same_digits or count or figure.start in worked):
            yield from ((each, written) for each in spellings)


def _same(figure: Quantity, stated: Quantity) -> bool:
    """A year agrees with any date in it, but is not another spelling of one."""
    alike = (figure.kind, figure.dimension) == (stated.kind, stated.dimension) and figure.hedge in (
        None,
        "about",
    )
    return alike and agrees(figure, stated) and (figure.kind != "date" or agrees(stated, figure))


def _aligned(own: str, written: str) -> Iterator[tuple[int, int]]:
    """The claim's words are the answer's with marks taken out, so each is sought after the one before."""
    at = 0
    for word in re.finditer(r"\w+", own):
        found = written.find(word[0], at)
        if found >= 0:
            yield from zip(range(*word.span()), range(found, found + len(word[0])), strict=True)
            at = found + len(word[0])


def _mapped(start: int, end: int, these: tuple[int, ...], those: tuple[int, ...]) -> tuple[int, int] | None:
    first, last = bisect_left(these, start), bisect_left(these, end)
    return (those[first], those[last - 1] + 1) if first < last else None
