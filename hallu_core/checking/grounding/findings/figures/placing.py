"""Finds a claim's figure in the sources, and the figure there that the claim's words point to instead."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from hallu_core.checking.grounding.findings.figures.affinity import Affinity
from hallu_core.checking.grounding.findings.figures.figure import Figure
from hallu_core.checking.grounding.findings.figures.mentions import Mention, mentions_in

#: Log-odds, chosen on the drills by the table that bench/fit_figures.py prints. A rival's lead over the
#: figure's own best place is a doubt from the first, and a strict finding from the second.
DOUBT, SURE = 1.25, 2.5
#: The score from which a rival is named as what the source says in the place of a figure that it lacks.
NAMED = 3.0
_MOST_OWN, _MOST_RIVALS = 12, 30


@dataclass(frozen=True, slots=True)
class Placing:
    figure: Figure
    #: Where the sources have its value, the best placed first.
    own: Sequence[Mention]
    #: The best placed figure of the same sort that has another value.
    rival: Mention | None = None
    #: The log-odds that the claim speaks of `rival` and not of `own`; with no `own`, the rival's score.
    lead: float = 0.0


def candidates(figure: Figure, mentions: Sequence[Mention]) -> tuple[list[Mention], list[Mention]]:
    """The mentions that have the figure's value, and those that could stand in its place."""
    own: list[Mention] = []
    rivals: list[Mention] = []
    for mention in mentions:
        if figure.agrees_with(mention):
            own.append(mention)
        elif len(rivals) < _MOST_RIVALS and not mention.is_label and figure.could_replace(mention):
            rivals.append(mention)
    return own[:_MOST_OWN], rivals


def place(figure: Figure, close: Sequence[Mention], affinity: Affinity) -> Placing:
    """`close` holds the figures of the claim's best passages."""
    own, rivals = candidates(figure, close)
    if own and not rivals:
        return Placing(figure, own)
    scores = {each: affinity.score(figure, each) for each in (*own, *rivals)}
    rival = max(rivals, key=scores.__getitem__, default=None)
    # The wider search costs more, and can only clear a figure, so it waits until one is in doubt.
    if not own or (rival and scores[rival] > max(scores[each] for each in own)):
        far = [
            each for each in mentions_in(figure.case.wider) if figure.agrees_with(each) and each not in scores
        ]
        own += far[:_MOST_OWN]
        scores |= {each: affinity.score(figure, each) for each in far[:_MOST_OWN]}
    own.sort(key=lambda each: -scores[each])
    lead = scores[rival] - (scores[own[0]] if own else 0) if rival else 0.0
    if own and rival and lead < SURE:
        plain = [each for each in rivals if _is_plainly_meant(figure, each, own)]
        if plain:
            return Placing(figure, own, max(plain, key=scores.__getitem__), SURE)
    return Placing(figure, own, rival, lead)


def _is_plainly_meant(figure: Figure, rival: Mention, own: Sequence[Mention]) -> bool:
    """The rival's clause says just what the figure's does, and each of `own` stands with some other word."""
    mine, theirs = figure.clause, rival.clause
    if not (theirs and theirs <= mine | figure.case.under and mine <= rival.passage.context):
        return False
    if figure.baseline != rival.baseline or (
        figure.bare and not rival.passage.structured and figure.sides.after != rival.sides.after
    ):
        return False
    return all(
        theirs - each.clause - each.passage.under and each.clause - mine - figure.case.under for each in own
    )


def with_swaps(placings: Sequence[Placing], affinity: Affinity) -> list[Placing]:
    """Two figures that have changed places hide each other, since each one's rival is in the claim too."""
    found = list(placings)
    stated = [(at, each) for at, each in enumerate(placings) if each.own and not each.figure.vague][
        :_MOST_OWN
    ]
    for (at, one), (other_at, other) in combinations(stated, 2):
        mine, theirs = one.own[0], other.own[0]
        if (
            not one.figure.could_replace(theirs)
            or one.figure.agrees_with(theirs)
            or mine.in_label
            or theirs.in_label
        ):
            continue
        gains = (_gain(one.figure, theirs, mine, affinity), _gain(other.figure, mine, theirs, affinity))
        lead = sum(gains)
        if min(gains) >= 0 and lead > max(one.lead, other.lead):
            found[at], found[other_at] = (
                replace(one, rival=theirs, lead=lead),
                replace(other, rival=mine, lead=lead),
            )
    return found


def _gain(figure: Figure, rival: Mention, own: Mention, affinity: Affinity) -> float:
    return affinity.score(figure, rival, alone=True) - affinity.score(figure, own, alone=True)
