"""Finds a claim's figure in the sources, and the figure there that the claim's words point to instead."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import combinations, islice

from hallu_core.checking.grounding.evidence.index import Passage
from hallu_core.checking.grounding.findings.figures.affinity import Affinity
from hallu_core.checking.grounding.findings.figures.figure import Figure
from hallu_core.checking.grounding.findings.figures.joins import is_named, joined_rows
from hallu_core.checking.grounding.findings.figures.mentions import Mention, mentions_in, mentions_of
from hallu_core.checking.grounding.findings.finding import Case
from hallu_core.text.quantity import agrees

#: Log-odds, chosen on the drills and on `fit` rows. A rival's lead over the figure's own best place is a
#: doubt from the first, and a strict finding from the second.
DOUBT, SURE = 0.75, 2.25
#: The score from which a rival is named as what the source says in the place of a figure that it lacks.
NAMED = 3.0
_MOST_OWN, _MOST_RIVALS = 12, 30
_MANY_FIGURES = 4
# A claim of so many figures is a list, whose words cannot tell them apart.
_LIST_OF_FIGURES = 6
_AGAINST = re.compile(r"\b(?:than|versus|against|compared (?:with|to)|(?:up|down) on) ((?:\w+ ?){1,3})")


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


def place(figure: Figure, affinity: Affinity) -> Placing:
    case = figure.case
    first = next((each for each in case.passages if any(map(figure.agrees_with, mentions_of(each)))), None)
    own, rivals = candidates(figure, mentions_in(_contenders(case, first) if first else case.passages))
    own = own or everywhere(figure)
    if len(case.claim.quantities) >= _LIST_OF_FIGURES and (own or len(case.claim.quantities) > _MOST_OWN):
        return Placing(figure, own)
    if own and own[0].cell and len(case.index.tables) > 1 and (joined := _by_id(figure, own)):
        own, rivals = list(joined.own), [each for each in rivals if each.passage is joined.own[0].passage]
        if joined.rival:
            return joined
    rivals = _not_in_its_clause(figure, rivals) if own and rivals else rivals
    if not rivals:
        return Placing(figure, own)
    score = cache(partial(affinity.score, figure))
    if not own:
        rival = max(rivals, key=score)
        return Placing(figure, own, rival, score(rival))
    placing = _weighed(figure, own, rivals, score)
    # The wider search costs more, and can only clear a figure, so it waits until one is in doubt.
    if first and placing.lead >= DOUBT:
        return _weighed(figure, list(dict.fromkeys((*own, *everywhere(figure)))), rivals, score)
    return placing


def _by_id(figure: Figure, own: Sequence[Mention]) -> Placing | None:
    """Its place, or its rival, in the record that an id joins to the one that the claim names."""
    row = own[0].passage.row
    rows = joined_rows(figure.case, row.table) if row and not figure.vague else []
    if not rows:
        return None
    places = everywhere(figure)
    if there := [each for each in places if each.passage in rows]:
        return Placing(figure, there)
    case, theirs = figure.case, [each for each in mentions_in(rows) if each.column == own[0].column]
    if len(theirs) != 1 or figure.baseline or any(each.column != own[0].column for each in places):
        return None
    # A claim that gives the record's own value too, or names the other record, compares them.
    compares = any(agrees(each, theirs[0].quantity) for each in case.claim.quantities)
    return None if compares or is_named(case, own[0].passage) else Placing(figure, own, theirs[0], SURE)


def everywhere(figure: Figure) -> list[Mention]:
    """The mentions of the figure's value in all the passages that may bear on the claim."""
    case, passages = figure.case, figure.case.wider
    if figure.vague and figure.bare:
        # A small count is written in one way, so the other passages need not be read.
        count = f"{figure.quantity.amount:.0f}"
        passages = [each for each in passages if count in each.terms or each in case.passages]
    return list(islice(filter(figure.agrees_with, mentions_in(passages)), _MOST_OWN))


def _not_in_its_clause(figure: Figure, rivals: list[Mention]) -> list[Mention]:
    """Words cannot tell apart two figures that the claim gives in one clause."""
    claim = figure.case.claim
    others = (each for each in claim.quantities if each is not figure.quantity)
    beside = [each for each in others if claim.terms_near(each) == figure.clause]
    return [each for each in rivals if not any(agrees(one, each.quantity) for one in beside)]


def _contenders(case: Case, first: Passage) -> list[Passage]:
    """The best passage that has the figure, and those that have some word of the claim that it lacks."""
    held = case.shared_with(first)
    return [
        each
        for each in case.passages
        if each is first
        or (
            not case.shared_with(each) <= held
            and (each.source == first.source or len(case.shared_with(each)) >= len(held) - 1)
        )
    ]


def _weighed(
    figure: Figure, own: list[Mention], rivals: list[Mention], score: Callable[[Mention], float]
) -> Placing:
    own, rival = sorted(own, key=lambda each: -score(each)), max(rivals, key=score)
    lead = score(rival) - score(own[0])
    lead -= _allowance(figure, own, rival) if lead > 0 else 0
    if lead < SURE and (named := [each for each in rivals if _is_cell_named(figure, each, own)]):
        return Placing(figure, own, max(named, key=score), SURE)
    if lead < SURE and (plain := [each for each in rivals if _is_plainly_meant(figure, each, own)]):
        return Placing(figure, own, max(plain, key=score), SURE)
    return Placing(figure, own, rival, lead)


def _allowance(figure: Figure, own: Sequence[Mention], rival: Mention) -> float:
    """Log-odds taken off a lead where a faithful claim often draws on more than the rival's place (ours)."""
    case, mine, theirs = figure.case, own[0].passage, rival.passage
    others = [each for each in case.claim.quantities if each is not figure.quantity]
    with_others = any(agrees(one, each) for one in others[:_MOST_OWN] for each in mine.statement.quantities)
    allowances = (
        # Two sources may disagree, and the answer may follow either.
        (mine.source != theirs.source, 2.5),
        (not case.under.isdisjoint(own[0].column - rival.column), 2.0),
        (mine is theirs and _is_yardstick(figure, rival), 3.0),
        (len(own) > 1, 1.5),
        (len(own) > 2, 1.5),
        (len(case.claim.quantities) >= _MANY_FIGURES, 2.0),
        (mine is not theirs and with_others and own[0].cell is None, 2.0),
        (not (case.content | case.under).isdisjoint(mine.context - theirs.context), 1.0),
    )
    return sum(odds for holds, odds in allowances if holds)


def _is_yardstick(figure: Figure, rival: Mention) -> bool:
    """The claim names the rival's column as what the figure is measured by: "lower than last year"."""
    claim = figure.case.claim
    against = _AGAINST.search(claim.text, figure.quantity.end) if rival.column else None
    words = claim.words_between(against.start(1), against.end(1)) if against else ()
    return not figure.baseline and not rival.column.isdisjoint(word.term for word in words)


def _is_plainly_meant(figure: Figure, rival: Mention, own: Sequence[Mention]) -> bool:
    """The rival's clause says just what the figure's does, and each of `own` stands with some other word."""
    if all(_is_beside_its_column(figure, rival, each) for each in own):
        return True
    mine, theirs = figure.clause, rival.clause
    said = mine | figure.case.under
    if not (theirs and theirs <= said and mine <= rival.passage.context) or figure.baseline != rival.baseline:
        return False
    if figure.bare and not rival.passage.structured and figure.sides.after != rival.sides.after:
        return False
    return all(theirs - each.clause - each.passage.under and each.clause - said for each in own)


def _is_beside_its_column(figure: Figure, rival: Mention, own: Mention) -> bool:
    """The claim stands under the name of the rival's column, and has the figure of another in that row."""
    case, named = figure.case, rival.column - own.column
    if rival.passage is not own.passage or not named or not rival.column <= case.under:
        return False
    if figure.baseline or any(agrees(each, rival.quantity) for each in case.claim.quantities):
        return False
    return bool(own.column - rival.column) and case.topic.isdisjoint(own.column - rival.column)


def _is_cell_named(figure: Figure, rival: Mention, places: Sequence[Mention]) -> bool:
    """Its clause names the rival's column, and not the column where it stands in that row."""
    own = places[0]
    if rival.passage is not own.passage or not (rival.row and own.column) or figure.baseline:
        return False
    claim, telling = figure.case.claim, rival.column - own.column
    # Only a period or a name is sure: "below budget" names the budget's column, and means another.
    by_period = any(term[-1].isdigit() for term in telling) and rival.row <= figure.clause
    by_name = any(name.terms == telling for name in claim.names) and figure.sides.before != "than"
    unnamed = own.column.difference(rival.column)
    by_name &= bool(unnamed) and unnamed.isdisjoint(figure.case.topic) and len(places) == 1
    return (by_period or by_name) and telling <= figure.clause and unnamed.isdisjoint(claim.terms)


def with_swaps(placings: Sequence[Placing], affinity: Affinity) -> list[Placing]:
    """Two figures that have changed places hide each other, since each one's rival is in the claim too."""
    found = list(placings)
    stated = [(at, each) for at, each in enumerate(placings) if each.own and not each.figure.vague]
    for (at, one), (other_at, other) in combinations(stated, 2) if len(placings) < _LIST_OF_FIGURES else ():
        gain = _gain(one, other, affinity)
        back = _gain(other, one, affinity) if gain else 0
        if back and (lead := gain + back) > max(one.lead, other.lead):
            found[at] = replace(one, rival=other.own[0], lead=lead)
            found[other_at] = replace(other, rival=one.own[0], lead=lead)
    return found


def _gain(placing: Placing, other: Placing, affinity: Affinity) -> float:
    """How much better the figure's words fit the other's place in the same source; otherwise 0."""
    figure, mine, theirs = placing.figure, placing.own[0], other.own[0]
    if (
        figure.clause == other.figure.clause
        or mine.passage.source != theirs.passage.source
        or theirs.is_label
    ):
        return 0
    if not figure.could_replace(theirs) or figure.agrees_with(theirs):
        return 0
    return max(affinity.score(figure, theirs, alone=True) - affinity.score(figure, mine, alone=True), 0)
