"""How far one sample bears out one claim, from 0 to 1.

The quick engine takes support away for each word, name and value of the claim that the sample lacks. The costs
were chosen on WikiBio's fit rows; they rank claims, and are not probabilities.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from hallu_core.checking.matching.reply import Reply, Sentence
from hallu_core.checking.matching.values import has_rival, is_among
from hallu_core.text.quantities import Quantity
from hallu_core.text.words import Word

WORD_COST, NAME_COST, VALUE_COST = 0.3, 1.0, 2.0
_STEEPNESS = 2.0


@dataclass(frozen=True, slots=True)
class Support:
    """One sample's reading of one claim."""

    share: float
    #: Whether the sample says something else, rather than nothing.
    differs: bool
    #: The sample's closest sentence.
    closest: str
    #: The claim's words and values that the sample lacks.
    missing: tuple[Word | Quantity, ...] = ()


def read_support(claim: Sentence, sample: Reply) -> Support:
    """By words and values alone."""
    closest = closest_sentences(claim, sample)[0]
    words = [word for word in claim.words if word.term not in sample.terms]
    values = [value for value in claim.values if not is_among(value, sample.values)]
    whole, lacking = _cost(claim, claim.words, claim.values), _cost(claim, words, values)
    share = math.exp(-_STEEPNESS * lacking / math.sqrt(whole)) if lacking < whole else 0.0
    differs = _reversed(claim, closest) or has_rival(values, closest.values)
    return Support(0.0 if differs else share, differs, closest.statement.text, (*words, *values))


def closest_sentences(claim: Sentence, sample: Reply) -> list[Sentence]:
    """The sample's sentences, those that share the most terms with the claim first."""
    return sorted(sample.sentences, key=lambda other: -len(claim.statement.terms & other.statement.terms))


def _cost(claim: Sentence, words: Sequence[Word], values: Sequence[Quantity]) -> float:
    costs = (NAME_COST if claim.capitalised(word) else WORD_COST for word in words)
    return math.fsum(costs) + VALUE_COST * len(values)


def _reversed(claim: Sentence, other: Sentence) -> bool:
    """Whether one denies what the other says."""
    return any(
        clause.focus and set(clause.focus) <= second.statement.terms and not second.negated
        for first, second in ((claim, other), (other, claim))
        for clause in first.statement.clauses
    )
