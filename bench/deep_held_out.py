"""Measures the prepared NLI model alone, on lessons from the fifth of the documents that it never trains on.

    python bench/deep_held_out.py --data DIR [--lessons 300]

A lesson is a faulty claim and a faithful one, in the training's own mix. This is for choosing between
updates: a faithful claim whose premise lacks its evidence is left out, so the figures flatter the engine.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import labelled
import numpy as np
from sklearn.metrics import roc_auc_score
from training.lessons import Course, next_source
from training.pairs import Example

from hallu_core.hosts.drivers import run
from hallu_core.inference import Entailment, entail

Read = tuple[Example, Entailment]


def examples(course: Course, lessons: int) -> Iterator[tuple[str, Example]]:
    taught: dict[str, int] = defaultdict(int)
    for _ in range(lessons):
        name = next_source(taught)
        taught[name] += 1
        if taught[name] <= len(course.makers[name]):
            yield from ((name, example) for example in course.lesson(name, taught[name]).examples)


def describe(name: str, read: Sequence[Read]) -> str:
    faulty = np.array([example.faulty for example, _ in read])
    risks = np.array([1 - nli.entailment for _, nli in read])
    caught = np.mean(risks[faulty] > np.quantile(risks[~faulty], 0.95))
    # Only where some words are marked and others are not.
    found = [
        example.words[np.argmax([doubt for *_, doubt in nli.doubts])]
        for example, nli in read
        if example.words and len(set(example.words)) == 2
    ]
    agreed = [
        (example.contradiction > 0.5) == (nli.contradiction > nli.neutral)
        for example, nli in read
        if example.contradiction is not None
    ]
    shares = " | ".join(f"{np.mean(hits):.0%} of {len(hits)}" for hits in (found, agreed))
    return f"| {name} | {len(read)} | {roc_auc_score(faulty, risks):.3f} | {caught:.0%} | {shares} |"


def main() -> None:
    parser = labelled.parser(__doc__)
    parser.add_argument("--lessons", type=int, default=300)
    arguments = parser.parse_args()
    groups: dict[str, list[Read]] = defaultdict(list)
    for name, example in examples(Course(arguments.data, held_out=True), arguments.lessons):
        if name not in ("short", "restated"):
            [nli] = run(entail([(example.premise, example.hypothesis)]), "deep")
            groups["Drills" if name == "drills" else "Public sets"].append((example, nli))
    print("| | Pairs | AUROC | Caught at 5% false alarms | Most doubted word is at fault | Right kind |")
    for name, read in groups.items():
        print(describe(name, read))


if __name__ == "__main__":
    main()
