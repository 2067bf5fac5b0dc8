"""Shannon entropy in nats, H = −Σ p ln p, as a number and as recorded steps."""

import math
from collections.abc import Iterable, Sequence

from hallu_core.report import Step
from hallu_core.trace import Trace


def entropy(shares: Iterable[float]) -> float:
    """A share of 0 adds nothing."""
    return math.fsum(-share * math.log(share) for share in shares if share > 0) + 0.0


def record_entropy(trace: Trace, id: str, label: str, shares: Sequence[Step]) -> Step:
    """The same sum, term by term, so that it can be followed by hand."""
    terms = []
    for share in shares:
        if share.value:
            logarithm = trace.ln(f"{share.id}_ln", f"{share.label}: its logarithm", share)
            terms.append(trace.multiply(f"{share.id}_term", f"{share.label}: p × ln p", share, logarithm))
    total = trace.add(f"{id}_terms", "Sum of p × ln p", *terms)
    return trace.multiply(id, label, trace.constant(f"{id}_sign", "Change of sign", -1, None), total)
