"""Times the deep engine against the usual recipe, side by side, in CPU seconds on one thread.

    python bench/deep_speed.py --data DIR [--answers 18]

The usual recipe is the same NLI model in PyTorch, with each sentence against the whole source in 512-token
windows. Ours is all of `hallu_core.check`: indexing, evidence, both models and the report. Every answer has
another source, so nothing is reused between them. Needs the `train` extra.
"""

import math
import time
from collections import Counter
from itertools import islice
from pathlib import Path
from statistics import mean

import labelled
import torch
from deep_reference import Reference, published
from deep_sample import mixed_answers
from labelled import Record

import hallu_core
from hallu_core.hosts.drivers import run
from hallu_core.hosts.windows import NLI_TOKENS, tidy
from hallu_core.inference import entail
from hallu_core.text.sentences import split_sentences


class UsualRecipe:
    def __init__(self) -> None:
        # A merged update would take the same time.
        self.tokenizer, self.model = published()

    @torch.inference_mode()
    def logits(self, premise: str, hypothesis: str) -> list[torch.Tensor]:
        """The logits of entailed and not entailed, for each window of the premise."""
        source, claim = (
            self.tokenizer.encode(text, add_special_tokens=False) for text in (premise, hypothesis)
        )
        first, last = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        room = NLI_TOKENS - len(claim) - 3
        windows = ([first, *source[at : at + room], last, *claim, last] for at in range(0, len(source), room))
        return [self.model(torch.tensor([ids])).logits[0] for ids in windows]

    def check(self, row: Record) -> None:
        for start, end in split_sentences(row["response"]):
            self.logits("\n".join(row["sources"]), row["response"][start:end])


def ours(row: Record) -> None:
    hallu_core.check(row["response"], sources=row["sources"], question=row["question"], engine="deep")


def compare_logits(data: Path) -> None:
    reference, errors, same = Reference(), [], []
    for row in labelled.load(data, "dialogue", "report")[::30]:
        pair = tidy(row["sources"][0]), tidy(row["response"])
        expected = 1 / (1 + math.exp(reference.logits(*pair)[0]))
        [found] = run(entail([pair]), "deep")
        errors.append(abs(expected - found.entailment))
        same.append((expected > 0.5) == (found.entailment > 0.5))
    print(
        f"Our int8 graph against PyTorch on {len(same)} pairs: the same label on {sum(same)}; "
        f"entailment differs by {mean(errors):.3f} on average and {max(errors):.3f} at most"
    )


def main() -> None:
    parser = labelled.parser(__doc__)
    parser.add_argument("--answers", type=int, default=18)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    compare_logits(arguments.data)
    usual = UsualRecipe()
    warm_up, *rows = islice(mixed_answers(arguments.data), arguments.answers + 1)
    ours(warm_up)
    seconds: Counter[tuple[str, str]] = Counter()
    for row in rows:
        for name, check in (("usual", usual.check), ("ours", ours)):
            start = time.process_time()
            check(row)
            seconds.update({(task, name): time.process_time() - start for task in (row["task"], "all")})
    for task, count in [*Counter(row["task"] for row in rows).items(), ("all", len(rows))]:
        slow, fast = seconds[task, "usual"] / count, seconds[task, "ours"] / count
        print(
            f"{task:10} {count:3} answers: usual {slow:5.2f} s, ours {fast:5.3f} s each, "
            f"{slow / fast:.0f} times faster"
        )


if __name__ == "__main__":
    main()
