"""A fitted model: logistic weights for a claim's signals, and for an answer's risk from its claims' risks.

The weights are data, written by a script in bench/. They were fitted on English.
"""

import json
import math
import pkgutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from hallu_core.claims import Term

#: The version of the format of a model's file.
FORMAT = 1

BASE = "base"
ANSWER_LABELS = {
    BASE: "Starting point",
    "riskiest": "Log-odds of the riskiest claim",
    "any": "Log-odds that some claim is unsupported, were they independent",
    "mean": "Log-odds of the claims’ mean risk",
    "claims": "Number of claims (log)",
    "new_share": "The claims’ mean share of words that are not in the sources",
}


@dataclass(frozen=True, slots=True)
class Model:
    weights: Mapping[str, float]
    answer_weights: Mapping[str, float]
    #: A claim is flagged from this risk up.
    threshold: float
    #: The kinds of finding whose strict form always flags, each with the least risk that it gives.
    forcing: Mapping[str, float]


@cache
def read_data(name: str) -> dict[str, Any]:
    """A JSON file of this package, which may be in a zip archive."""
    data: dict[str, Any] = json.loads(pkgutil.get_data("hallu_core.checking.grounding", name) or b"")
    if data["format"] != FORMAT:
        raise RuntimeError(f"{name} has format {data['format']}, and this version reads {FORMAT}")
    return data


@cache
def load_model(name: str) -> Model:
    data = read_data(name)
    return Model(data["weights"], data["answer_weights"], data["threshold"], data["forcing"])


def weighted(
    signals: Mapping[str, float], weights: Mapping[str, float], labels: Mapping[str, str]
) -> tuple[Term, ...]:
    """The terms that add something, the constant first."""
    values = {BASE: 1.0, **signals}
    return tuple(
        [
            _term(labels[name], values[name], weights[name])
            for name in filter(values.get, weights)
            if weights[name]
        ]
    )


# Most signals are logs of small counts, so the same terms come again and again.
@lru_cache(maxsize=4096)
def _term(label: str, value: float, weight: float) -> Term:
    return Term(label, float(round(value, 6)), weight)


def log_odds(terms: Iterable[Term]) -> float:
    return math.fsum([term.value * term.weight for term in terms])


def logistic(value: float) -> float:
    return 1 / (1 + math.exp(-max(value, -700)))


def logit(probability: float) -> float:
    held = min(max(probability, 1e-4), 1 - 1e-4)
    return math.log(held / (1 - held))


def answer_signals(risks: Sequence[float], signals: Sequence[Mapping[str, float]]) -> dict[str, float]:
    """From each claim's risk and signals. A free paraphrase flags no claim, but often comes with a fault."""
    return {
        "riskiest": logit(max(risks)),
        "any": logit(1 - math.prod(1 - risk for risk in risks)),
        "mean": logit(math.fsum(risks) / len(risks)),
        "claims": math.log(len(risks)),
        "new_share": math.fsum([each.get("new_share", 0.0) for each in signals]) / len(signals),
    }
