"""Fits the deep engine on the `fit` rows: the doubt head, and its combination with the quick engine.

    python bench/fit_deep.py --data DIR --cache FILE [--leave-out SET...]

Run it after bench/fit_quick.py. It needs `torch`, and keeps the NLI model's states (3 GB) in FILE. One member
of the head is trained for each fold, so the combination is fitted on doubts about documents that the member
never saw; the shipped head is their mean. With --leave-out it writes nothing, and shows what the head adds on
data sets that it was not trained on.
"""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import fit_quick
import numpy as np
import torch
from deep_altered import altered_claims
from deep_examples import Judged, judged_answers, sample
from deep_head import Trainer
from deep_states import States
from fit_quick import FOLDS
from fitting import Examples, fit, predict
from labelled import GROUNDED, load_tasks, parser
from safetensors.numpy import save_file
from sklearn.metrics import roc_auc_score

from hallu_core.checking import quick
from hallu_core.checking.deep.engine import MODEL_FILE
from hallu_core.checking.deep.signals import QUICK, deep_signals
from hallu_core.checking.deep.verdict import is_entailed, lacks_support, with_opinion
from hallu_core.checking.model import BASE, load_model
from hallu_core.checking.vocabulary import word_weights
from hallu_core.hosts.models.sources import DOUBT_HEAD, recipe_hash


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--cache", type=Path, required=True)
    options.add_argument("--leave-out", nargs="+", choices=[name for name in GROUNDED if name != "ragtruth"])
    given = options.parse_args()
    torch.set_num_threads(1)
    states = States(given.cache)
    judged = list(judged_answers(sample(given.data), states))
    examples = to_examples(judged, given.data)
    trainer = to_trainer(judged, examples, states)
    if given.leave_out:
        leave_out(given.leave_out, examples, trainer)
    else:
        fit_and_write(examples, trainer)


def to_examples(judged: Sequence[Judged], data: Path) -> Examples:
    """The quick engine's log-odds come from word lists fitted without the claim's document."""
    taken = {each.row["id"] for each in judged}
    others = {
        task: [row for row in rows if row["id"] not in taken]
        for task, rows in load_tasks(data, "fit", ["ragtruth"]).items()
    }
    answers = [answer for each in judged for answer in fit_quick.read_answers({each.task: [each.row]})]
    quickly = fit_quick.to_examples([*answers, *fit_quick.read_answers(others)], list(word_weights()))
    claims = [claim for each in judged for claim in each.claims]
    weights, count = load_model(quick.MODEL_FILE).weights, len(claims)
    log_odds = quickly.signals[:count] @ [weights[name] for name in quickly.names] + weights[BASE]
    signals = [
        {QUICK: own, **deep_signals(opinion)} for own, (_, opinion) in zip(log_odds, claims, strict=True)
    ]
    readings = [with_opinion(reading, opinion) for reading, opinion in claims]
    return Examples(
        list(signals[0]),
        signals=np.array([list(row.values()) for row in signals]),
        marked=quickly.marked[:count],
        hard=np.array([reading.hard for reading in readings]),
        copied=np.array([reading.copied for reading in readings]),
        new=np.array([lacks_support(*claim, new) for claim, new in zip(claims, quickly.new, strict=False)]),
        answer=quickly.answer[:count],
        hallucinated=quickly.hallucinated[: len(judged)],
        task=quickly.task[: len(judged)],
        fold=quickly.fold[: len(judged)],
    )


def to_trainer(judged: Sequence[Judged], examples: Examples, states: States) -> Trainer:
    claims = [claim for each in judged for claim in each.claims]
    sound = np.flatnonzero(~examples.hallucinated[examples.answer])
    altered = list(altered_claims(claims, [at for at in sound if is_entailed(claims[at][1])]))
    pairs = [(opinion.premise.text, opinion.hypothesis) for _, opinion in claims]
    pairs += [(each.premise, each.hypothesis) for each in altered]
    return Trainer([states.of(*pair) for pair in pairs], examples, [each.original for each in altered])


def with_doubts(examples: Examples, doubts: np.ndarray) -> Examples:
    signals = examples.signals.copy()
    signals[:, examples.names.index("doubt")] = doubts
    return replace(examples, signals=signals)


def fit_and_write(examples: Examples, trainer: Trainer) -> None:
    members = [trainer.train(examples.fold != fold, seed=fold) for fold in range(FOLDS)]
    doubts = np.zeros(len(examples.answer))
    for fold, member in enumerate(members):
        unseen = examples.fold[examples.answer] == fold
        doubts[unseen] = trainer.doubts(member, unseen)
    examples = with_doubts(examples, doubts)
    fit_quick.cross_validate(examples, examples.names)
    model = fit(examples, examples.names, np.ones(len(examples.task), bool))
    fit_quick.write(MODEL_FILE, {"written_by": "bench/fit_deep.py", **asdict(model)})
    save_file(trainer.weights(members), DOUBT_HEAD, {"format": "1"})
    print(f"Set MODEL_HASH in hallu_core/inference.py to {recipe_hash()}, then run `hallu models`.")


def leave_out(names: Sequence[str], examples: Examples, trainer: Trainer) -> None:
    print(f"{'left out':20} AUROC without the head, and with it")
    for name in names:
        kept = ~np.char.startswith(examples.task, name)
        # As in the real fit, the combination sees only doubts about documents that the head did not.
        for_head = kept & (examples.fold > 0)
        doubts = trainer.doubts(trainer.train(for_head, seed=0), np.ones(len(examples.answer), bool))
        both = examples, with_doubts(examples, doubts)
        risks = [predict(each, fit(each, each.names, kept & ~for_head))[0] for each in both]
        for task in sorted(set(examples.task[~kept])):
            rows = examples.task == task
            print(
                f"{task:20}",
                *(f"{roc_auc_score(examples.hallucinated[rows], each[rows]):.3f}" for each in risks),
            )


if __name__ == "__main__":
    main()
