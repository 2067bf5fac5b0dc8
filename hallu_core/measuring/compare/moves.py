"""How many pairs of rows got worse or better, and whether chance explains that.

Turns of one conversation tend to move together, so a dozen of them may be one piece of evidence. The counts
are then divided by a design effect before they are tested: the variance of their difference by conversation
÷ that of independent turns. Where every turn of a conversation moves alike, and conversations are of one
length, that is the sign test on whole conversations.
"""

from collections.abc import Mapping
from typing import NamedTuple

from hallu_core.measuring.compare.pairing import Pairing
from hallu_core.measuring.rows.tally import Tally
from hallu_core.stats.binomial import mcnemar
from hallu_core.stats.intervals import Interval, paired_difference


class Moves(NamedTuple):
    pairs: int
    worse: int
    better: int
    #: How many pairs are worth one independent pair. It is 1 where there are no conversations.
    effect: float

    @property
    def p_value(self) -> float | None:
        if not self.pairs:
            return None
        p_value = mcnemar(round(self.better / self.effect), round(self.worse / self.effect))
        # The log-gamma of a large count leaves about nine sound digits.
        return float(f"{p_value:.9g}")

    @property
    def interval(self) -> Interval | None:
        """Of (worse − better) ÷ pairs."""
        worse, better, pairs = (count / self.effect for count in (self.worse, self.better, self.pairs))
        return paired_difference(worse, better, pairs) if pairs else None


def moves_of(tally: Tally, a: Mapping[int, float], b: Mapping[int, float], pairing: Pairing) -> Moves:
    """`a` and `b` say how bad each row of a run is. `tally` is run A's."""
    judged = [(one, other) for one, other in pairing.pairs if one in a and other in b]
    moved = [(one, 1 if b[other] > a[one] else -1, 1) for one, other in judged if b[other] != a[one]]
    worse = sum(way > 0 for _, way, _ in moved)
    spread = sum(net * net for net, _ in tally.conversations.sums(moved))
    return Moves(len(judged), worse, len(moved) - worse, max(1, spread / len(moved)) if moved else 1)
