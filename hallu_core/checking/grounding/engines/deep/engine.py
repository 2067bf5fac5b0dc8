"""The deep engine: a model trained for the job reads each claim against a few passages.

Its signals are the model's probabilities, and what the quick engine's weights make of the wording and of the
exact findings. Each claim is read alone against a short premise, so it cannot follow a long argument.
"""

import math
from collections.abc import Mapping

from hallu_core.checking.grounding.engines import QUICK
from hallu_core.checking.grounding.engines.deep.chatter import is_about_the_chat
from hallu_core.checking.grounding.engines.deep.citations import misplaced_citation
from hallu_core.checking.grounding.engines.deep.pair import Pair, pair_for
from hallu_core.checking.grounding.engines.deep.review import review
from hallu_core.checking.grounding.engines.opinion import Opinion
from hallu_core.checking.grounding.engines.quick.signals import DOUBTS as QUICK_DOUBTS
from hallu_core.checking.grounding.engines.quick.signals import FINDINGS
from hallu_core.checking.grounding.evidence.index import Passage, SourceIndex
from hallu_core.checking.grounding.reading import Reading
from hallu_core.checking.grounding.weights import BASE, load_model, logit
from hallu_core.claims import Cue
from hallu_core.inference import Entailment, Job, entail

__all__ = ["opine", "review"]

#: Signals of doubt, whose weights are never negative.
DOUBTS = {
    "not_entailed": "The model: log-odds that it does not follow",
    "contradiction": "The model: probability that the evidence says otherwise",
    "doubted_word": "The model: probability that its most doubtful word is at fault",
    "rearranged": "The model: probability that it does not follow, though one passage has all its words",
    "wording": "How far its wording is from the sources’, by the quick engine’s weights",
    "exact": "Findings on figures, quotations and references, by those weights",
    "fields": "Findings on yes-or-no fields and opening days, by those weights, less where the model is sure",
    "verbal": "Findings on names, negations and other single words, by those weights",
}
#: Signals of the setting, whose weights may go either way.
SETTING = {
    "repeats": "It repeats a whole passage, so the model was not asked",
    "doubt_of_a_sum": "The model cannot check a sum, so its log-odds against a claim with one count less",
    "lead_in": "It leads into a list",
    "lone": "One divided by the number of claims",
    "record": "The sources are records or tables",
}
LABELS = {BASE: "Starting point", **DOUBTS, **SETTING}

VERBAL = ("name_differs", "name_missing", "negation", "opposite", "overstated")
FIELDS = ("field_differs", "field_unknown", "days_differ")
_KINDS = dict.fromkeys(FINDINGS, "exact") | dict.fromkeys(VERBAL, "verbal") | dict.fromkeys(FIELDS, "fields")
_GROUPS = (
    dict.fromkeys(QUICK_DOUBTS, "wording")
    | {"near_copy": "exact"}
    | {prefix + kind: group for kind, group in _KINDS.items() for prefix in ("", "maybe_")}
)
# A low power, since the model misses many such faults: an entailment of 0.94 halves the finding (ours).
_HEED = 0.25
# A word is marked if it is this doubtful, and at least half as doubtful as the claim's worst (ours).
_DOUBTFUL = 0.35


def opine(reading: Reading, index: SourceIndex) -> Job[Opinion | None]:
    if repeated := _repeated_passage(reading):
        return Opinion(_signals(reading, 1.0) | {"repeats": 1.0}, LABELS, (), (repeated,))
    if (yield from is_about_the_chat(reading)):
        return None
    pair = yield from pair_for(reading, index)
    [nli] = yield from entail([(pair.premise, pair.hypothesis)])
    citation = yield from misplaced_citation(reading, pair, nli, index)
    doubts = _doubts(pair, nli)
    worst = max(doubts.values(), default=0.0)
    signals = _signals(reading, nli.entailment) | {
        "not_entailed": -logit(nli.entailment),
        "contradiction": nli.contradiction,
        "doubted_word": worst,
        "rearranged": 0.0 if reading.signals["outside_best"] else 1 - nli.entailment,
        "doubt_of_a_sum": max(-logit(nli.entailment), 0.0) if reading.worked else 0.0,
    }
    return Opinion(
        signals,
        LABELS,
        (citation, *reading.findings) if citation else reading.findings,
        pair.passages,
        nli,
        tuple(cue for cue, doubt in doubts.items() if doubt >= max(_DOUBTFUL, worst / 2)),
    )


def grouped(
    signals: Mapping[str, float], weights: Mapping[str, float], entailment: float
) -> dict[str, float]:
    """The quick engine's terms of doubt, added up in four groups."""
    sums = {
        group: math.fsum(
            signals[name] * weights.get(name, 0) for name, own in _GROUPS.items() if own == group
        )
        for group in ("wording", "exact", "fields", "verbal")
    }
    # A field's value is exact, but whether the claim affirms or denies it is for the model to read.
    return sums | {"fields": sums["fields"] * (1 - entailment) ** _HEED}


def _signals(reading: Reading, entailment: float) -> dict[str, float]:
    setting = {name: reading.signals.get(name, 0.0) for name in SETTING}
    return setting | grouped(reading.signals, load_model(QUICK.weights_file).weights, entailment)


def _doubts(pair: Pair, nli: Entailment) -> dict[Cue, float]:
    placed = ((pair.back(start, end), doubt) for start, end, doubt in nli.doubts)
    return {Cue(*span): doubt for span, doubt in placed if span}


def _repeated_passage(reading: Reading) -> Passage | None:
    """The sentence that the claim repeats word for word, where no context could change its sense."""
    alone = not (reading.segment.context or reading.cited or (reading.question.text and reading.among == 1))
    if not (alone and reading.copied) or reading.findings:
        return None
    said = [word.form for word in reading.statement.words]
    free = (each for each in reading.passages[:3] if not each.setting and not each.subject)
    return next((each for each in free if [word.form for word in each.statement.words] == said), None)
