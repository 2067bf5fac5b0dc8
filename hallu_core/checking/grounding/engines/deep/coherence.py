"""Finds two claims of one answer that contradict each other in meaning, whatever their words.

NLI models call almost any two sentences about different things a contradiction. So a pair counts only if the
two are near in meaning, name no different parties, and the model finds the conflict in both directions.
"""

from collections.abc import Mapping, Sequence

from hallu_core.checking.grounding.decide import same_context
from hallu_core.checking.grounding.reading import Reading
from hallu_core.claims import Claim
from hallu_core.inference import Job, Vector, cosine, entail

# All ours.
_NEAR = 0.6
_CONFLICT = 0.8
_MOST_COMPARED = 2
# How many claims apart a pair may stand, which keeps the time in proportion to the answer.
_REACH = 50


def conflicting_pairs(
    claims: Sequence[Claim], readings: Mapping[int, Reading], vectors: Mapping[int, Vector]
) -> Job[list[tuple[int, int]]]:
    """The positions of each pair, the earlier first. Two supported claims are never a pair."""
    pairs = {
        (min(at, other), max(at, other))
        for at in readings
        if claims[at].flagged
        for other in _closest(at, readings, vectors)
        if same_context(claims, at, other)
    }
    found = []
    for first, second in sorted(pairs):
        if (yield from _contradicts(readings[first], readings[second])) and (
            yield from _contradicts(readings[second], readings[first])
        ):
            found.append((first, second))
    return found


def _closest(at: int, readings: Mapping[int, Reading], vectors: Mapping[int, Vector]) -> list[int]:
    near = (other for other in range(at - _REACH, at + _REACH + 1) if other != at and other in readings)
    alike = [other for other in near if _same_parties(readings[at], readings[other])]
    ranked = sorted((-cosine(vectors[at], vectors[other]), other) for other in alike)
    return [other for minus, other in ranked[:_MOST_COMPARED] if -minus >= _NEAR]


def _same_parties(first: Reading, second: Reading) -> bool:
    """False if each has a name that the other lacks."""
    return _names(first) <= second.statement.terms or _names(second) <= first.statement.terms


def _names(reading: Reading) -> set[str]:
    return {word.term for name in reading.statement.names if not name.opens for word in name.words} - {""}


def _contradicts(first: Reading, second: Reading) -> Job[bool]:
    [nli] = yield from entail([(first.hypothesis, second.hypothesis)])
    return nli.contradiction >= _CONFLICT
