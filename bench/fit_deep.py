"""Fits the deep engine's weights, on the rows and drills that its model was not trained on.

    python bench/fit_deep.py --data DIR --cache FILE

Run it after bench/fit_quick.py. FILE keeps the models' outputs, so that only the first run is slow.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import fit_quick
import numpy as np
from drills import load_finding_drills
from examples import RARE, Example, Labelled, Seen, load_labelled, readings_of, seen
from fitting import Plan, Table, cross_validate, fit, write
from labelled import GROUNDED, held_out, parser
from model_cache import use_cache

from hallu_core.checking.grounding.engines import DEEP, QUICK
from hallu_core.checking.grounding.engines.deep.engine import DOUBTS, FIELDS, SETTING, VERBAL, grouped
from hallu_core.checking.grounding.vocabulary import word_weights
from hallu_core.checking.grounding.weights import load_model
from hallu_core.hosts.drivers import run

#: How many answers are taken from the larger tasks, to keep a first run under half an hour on one core.
MOST_ANSWERS = {"ragtruth/qa": 320, "dialogue/dialogue": 400, "quintd/data2text": 40}
#: Half of the 5% that is aimed at, since the model was trained on drills like those that it is set on.
MOST_FALSE_ALARMS = 0.025
#: Looser, since RAGTruth's labels pass many small additions.
MOST_REAL_FALSE_ALARMS = 0.08
#: These findings guess at what a word or a figure is said of. The model reads that, so they only weigh in.
LEFT_TO_THE_MODEL = (*VERBAL, *FIELDS, "figure_differs", "figure_missing")
# What each weight is drawn towards where the rows say little.
_PRIORS = dict.fromkeys(DOUBTS, 0.5) | {"not_entailed": 0.8, "exact": 0.8, "fields": 1.0}


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--cache", type=Path, required=True)
    given = options.parse_args()
    use_cache(given.cache)
    labelled = load_labelled(given.data, GROUNDED, {})
    examples = list(read_examples(unseen(labelled)))
    earned = load_model(QUICK.weights_file).forcing
    forcing = {kind: least for kind, least in earned.items() if kind not in LEFT_TO_THE_MODEL}
    plan = Plan(_PRIORS, list(SETTING), MOST_FALSE_ALARMS, MOST_REAL_FALSE_ALARMS, forcing)
    table = Table(out_of_fold(examples, labelled), plan)
    cross_validate(table, plan)
    write(DEEP.weights_file, "fit_deep.py", asdict(fit(table, plan, np.ones(len(examples), bool))))


def unseen(labelled: Sequence[Labelled]) -> Iterator[Labelled]:
    """The model is not trained on the drills of sums either, and few other rows have one."""
    taken: Counter[str] = Counter()
    sums = {drill.name for drill in load_finding_drills(["sums"])}
    for answer in labelled:
        if answer.group in sums if answer.task == RARE else held_out(answer.group):
            taken[answer.task] += 1
            if taken[answer.task] <= MOST_ANSWERS.get(answer.task, len(labelled)):
                yield answer


def read_examples(labelled: Iterator[Labelled]) -> Iterator[Example]:
    """Those that have a claim."""
    for answer in labelled:
        readings, index = readings_of(answer)
        opinions = [(each, run(DEEP.method.opine(each, index), DEEP.name)) for each in readings]
        if claims := [seen(answer, reading, opinion) for reading, opinion in opinions if opinion]:
            yield Example(answer, claims)


def out_of_fold(examples: Sequence[Example], labelled: Sequence[Labelled]) -> list[Example]:
    """The quick engine's word weights were counted on these rows too, so they are counted again without."""
    own = {each.answer.group for each in examples}
    others = [each for each in labelled if each.group not in own and each.faults is not None]
    words = fit_quick.fit_words(list(fit_quick.read_examples(others)), list(word_weights()))
    weights = load_model(QUICK.weights_file).weights
    weighed = []
    for (answer, claims), quickly in zip(
        examples, fit_quick.read_examples([each.answer for each in examples]), strict=True
    ):
        signals = {claim.start: fit_quick.reweighed(claim, words).opinion.signals for claim in quickly.claims}
        weighed.append(Example(answer, [regrouped(claim, signals[claim.start], weights) for claim in claims]))
    return weighed


def regrouped(claim: Seen, signals: Mapping[str, float], weights: Mapping[str, float]) -> Seen:
    opinion = claim.opinion
    sums = grouped(signals, weights, opinion.nli.entailment if opinion.nli else 1.0)
    return claim._replace(opinion=replace(opinion, signals={**opinion.signals, **sums}))


if __name__ == "__main__":
    main()
