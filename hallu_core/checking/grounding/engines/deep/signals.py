"""The numbers that the deep engine's fitted model sees for one claim, and the terms that it makes of them."""

from collections.abc import Mapping
from dataclasses import replace

from hallu_core.checking.grounding.engines.deep.opinion import Opinion
from hallu_core.checking.grounding.engines.quick import engine as quick
from hallu_core.checking.grounding.engines.quick import signals
from hallu_core.checking.grounding.reading import Reading
from hallu_core.checking.grounding.weights import BASE, load_model, logit, weighted
from hallu_core.claims import Term

#: The key of the one weight by which all the quick engine's terms are multiplied.
QUICK = "quick"
LABELS = {
    BASE: "Starting point of the deep engine",
    "not_entailed": "NLI: log-odds against entailment",
    "contradiction": "NLI: probability of contradiction",
}


def deep_signals(opinion: Opinion) -> dict[str, float]:
    nli = opinion.nli
    return {"not_entailed": -logit(nli.entailment), "contradiction": nli.contradiction}


def quick_terms(reading: Reading) -> tuple[Term, ...]:
    """Before the quick engine's rules bound them."""
    return weighted(reading.signals, load_model(quick.MODEL_FILE).weights, signals.LABELS)


def deep_terms(reading: Reading, opinion: Opinion, weights: Mapping[str, float]) -> tuple[Term, ...]:
    own = weighted(deep_signals(opinion), {name: weights[name] for name in LABELS}, LABELS)
    return (
        *own,
        *(replace(term, weight=round(term.weight * weights[QUICK], 6)) for term in quick_terms(reading)),
    )
