"""How much of the sources an answer reflects, and how well each source alone bears the answer out.

Both go by shared terms. Low coverage is no fault: an answer may rightly leave most of its sources out.
"""

import math
from collections import defaultdict
from collections.abc import Sequence

from hallu_core.checking.grounding.evidence.index import Passage, SourceIndex
from hallu_core.checking.grounding.findings.finding import share
from hallu_core.checking.grounding.reading import Reading
from hallu_core.claims import Claim

#: The share of a statement's terms that supported claims must repeat (ours).
_REFLECTED = 0.5


def reflected_passages(
    checked: Sequence[tuple[Claim, Reading]], entailed: Sequence[Passage]
) -> list[Passage]:
    """The statements that a supported claim rests on most, or that the supported claims largely repeat."""
    found = {passage.id: passage for passage in entailed}
    repeated: dict[int, frozenset[str]] = defaultdict(frozenset)
    for claim, reading in checked:
        for passage in reading.passages if claim.verdict == "supported" else ():
            if passage.evidence in claim.evidence:
                repeated[passage.id] |= reading.statement.terms
            whole = passage.terms <= reading.statement.terms
            if (
                whole
                or (passage.evidence,) == claim.evidence[:1]
                or share(passage.terms, repeated[passage.id]) >= _REFLECTED
            ):
                found[passage.id] = passage
    return [found[at] for at in sorted(found)]


def support_from(source: int, checked: Sequence[tuple[Claim, Reading]], index: SourceIndex) -> float:
    """The mean of each claim's support, scaled by how much of its wording in the sources this one holds."""
    supports = []
    for claim, reading in checked:
        known = frozenset(term for term in reading.statement.terms if term in index.postings)
        held = frozenset().union(*(passage.terms for passage in index.search(known, 3, [source])))
        overall = frozenset().union(held, *(passage.terms for passage in reading.passages[:3]))
        supports.append((1 - (claim.risk or 0)) * share(known & overall, held) if known else 0.0)
    return math.fsum(supports) / len(supports)
