"""Finds a claim's figure in the sources, and the figure there that the claim's words point to instead."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from hallu_core.checking.grounding.findings.figures.affinity import Affinity
from hallu_core.checking.grounding.findings.figures.figure import Figure
from hallu_core.checking.grounding.findings.figures.mentions import Mention, mentions_in
from hallu_core.text.quantity import agrees

#: Log-odds, chosen on the drills and on `fit` rows. A rival's lead over the figure's own best place is a
#: doubt from the first, and a strict finding from the second.
DOUBT, SURE = 0.75, 2.25
#: The score from which a rival is named as what the source says in the place of a figure that it lacks.
NAMED = 3.0
_MOST_OWN, _MOST_RIVALS = 12, 30
_MANY_FIGURES = 4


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
    # "1878" is no rival to a day of that year.
    return own[:_MOST_OWN], [each for each in rivals if not (own and agrees(each.quantity, figure.quantity))]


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
    if rival is None or not own:
        return Placing(figure, own, rival, scores[rival] if rival else 0.0)
    lead = scores[rival] - scores[own[0]]
    lead -= _allowance(figure, own, rival) if lead > 0 else 0
    if lead < SURE and (plain := [each for each in rivals if _is_plainly_meant(figure, each, own)]):
        return Placing(figure, own, max(plain, key=scores.__getitem__), SURE)
    return Placing(figure, own, rival, lead)


def _allowance(figure: Figure, own: Sequence[Mention], rival: Mention) -> float:
    """Log-odds taken off a lead where a faithful claim often draws on more than the rival's place (ours)."""
    case, mine, theirs = figure.case, own[0].passage, rival.passage
    others = [each for each in case.claim.quantities if each is not figure.quantity]
    with_others = any(agrees(one, each) for one in others[:_MOST_OWN] for each in mine.statement.quantities)
    allowances = (
        # Two sources may disagree, and the answer may follow either.
        (mine.source != theirs.source, 2.5),
        (len(own) > 1, 1.5),
        (len(own) > 2, 1.5),
        (len(case.claim.quantities) >= _MANY_FIGURES, 2.0),
        (mine is not theirs and with_others and own[0].cell is None, 2.0),
        (not (case.content | case.under).isdisjoint(mine.context - theirs.context), 1.0),
    )
    return sum(odds for holds, odds in allowances if holds)


def _is_plainly_meant(figure: Figure, rival: Mention, own: Sequence[Mention]) -> bool:
    """The rival's clause says just what the figure's does, and each of `own` stands with some other word."""
    mine, theirs = figure.clause, rival.clause
    said = mine | figure.case.under
    if not (theirs and theirs <= said and mine <= rival.passage.context) or figure.baseline != rival.baseline:
        return False
    if figure.bare and not rival.passage.structured and figure.sides.after != rival.sides.after:
        return False
    return all(theirs - each.clause - each.passage.under and each.clause - said for each in own)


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
        lead = sum(gains) - (0 if mine.passage.source == theirs.passage.source else DOUBT)
        if min(gains) >= 0 and lead > max(one.lead, other.lead):
            found[at], found[other_at] = (
                replace(one, rival=theirs, lead=lead),
                replace(other, rival=mine, lead=lead),
            )
    return found


def _gain(figure: Figure, rival: Mention, own: Mention, affinity: Affinity) -> float:
    return affinity.score(figure, rival, alone=True) - affinity.score(figure, own, alone=True)
