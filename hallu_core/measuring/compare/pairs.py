"""Two runs' scored rows side by side, as `compare --rows` writes them."""

from collections.abc import Callable, Iterator
from typing import Any

from hallu_core.measuring.compare.changes import flags, lost_sources, wrongs
from hallu_core.measuring.compare.pairing import Pairing
from hallu_core.measuring.rows.tally import Tally
from hallu_core.report import SCHEMA

#: Takes a row's number from 1, and gives its scored row.
Lookup = Callable[[int], dict[str, Any]]

#: By whether the answer is bad in run A and in run B.
_CHANGES = {(False, True): "broken", (True, False): "fixed", (False, False): "same", (True, True): "same"}


def pair_lines(
    a: Tally, b: Tally, pairing: Pairing, row_a: Lookup, row_b: Lookup
) -> Iterator[dict[str, Any]]:
    """A line for each row of A in order, and then for each row of B that has no partner."""
    partner, lost = dict(pairing.pairs), set(lost_sources(a, b, pairing))
    judged = (flags(a), flags(b)), (wrongs(a), wrongs(b))
    pairs = [(one, partner.get(one, 0)) for one in range(1, len(a) + 1)]
    pairs += [(0, row.number) for row in pairing.unpaired if row.run == "B"]
    for one, other in pairs:
        flagged, wrong = (_CHANGES[x[one], y[other]] if one in x and other in y else None for x, y in judged)
        yield {
            "schema": SCHEMA,
            "id": a.ids[one - 1] if one else b.ids[other - 1],
            "change": "lost_sources" if (one, other) in lost else flagged,
            "grade_change": wrong,
            "a": row_a(one) if one else None,
            "b": row_b(other) if other else None,
        }
