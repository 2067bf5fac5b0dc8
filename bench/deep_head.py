"""Trains the doubt head that hallu_core/hosts/models/doubt.py runs, on the frozen NLI model's states.

Where people marked spans, each claim has a label. Where they only said that an answer holds an error, its
claims' tokens are pooled as one. Each task has an intercept that is then dropped, so that the head cannot
earn anything by telling the data sets apart.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from fitting import Examples
from torch.nn import functional

#: How much one label of each task counts. The large and the noisy tasks count less.
LABEL_WEIGHTS = {
    "ragtruth/qa": 0.3,
    "summedits/summary": 0.6,
    "dialogue/dialogue": 0.4,
    "quintd/data2text": 0.3,
    "altered": 0.3,
}

_UNITS = 64
_EPOCHS = 4
_BATCH = 32
_DROPOUT = 0.2
_LEARNING_RATE = 1.5e-3
_WEIGHT_DECAY = 0.1
# The intercepts have to settle before the network does.
_INTERCEPT_SPEED = 5


class Member(NamedTuple):
    hidden: torch.Tensor
    bias: torch.Tensor
    out: torch.Tensor


class Bag(NamedTuple):
    """Claims that share one label."""

    claims: list[int]
    unsupported: bool
    task: str


class Trainer:
    def __init__(self, states: Sequence[np.ndarray], examples: Examples, originals: Sequence[int]) -> None:
        """`states` are those of the examples' claims, and then of an altered copy of each of `originals`."""
        some = np.concatenate(states[::10]).astype(np.float32)
        self._mean, self._spread = some.mean(0).astype(np.float16), some.std(0).astype(np.float16)
        mean, spread = torch.tensor(self._mean).float(), torch.tensor(self._spread).float()
        self._states = [((torch.tensor(each) - mean) / spread).bfloat16() for each in states]
        self._examples, self._originals = examples, originals

    def train(self, answers: np.ndarray, seed: int) -> Member:
        """On the answers for which `answers` is true."""
        torch.manual_seed(seed)
        bags = self._bags(answers)
        tasks = sorted({bag.task for bag in bags})
        first = torch.nn.Linear(len(self._mean), _UNITS)
        member = Member(first.weight, first.bias, torch.nn.Parameter((torch.rand(_UNITS) - 0.5) / 4))
        intercepts = torch.zeros(len(tasks), requires_grad=True)
        optimiser = torch.optim.AdamW([*member, intercepts], weight_decay=_WEIGHT_DECAY, fused=True)
        batches = [batch for _ in range(_EPOCHS) for batch in torch.randperm(len(bags)).split(_BATCH)]
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _LEARNING_RATE, len(batches), pct_start=0.1)
        for batch in batches:
            chosen = [bags[at] for at in batch.tolist()]
            odds = self._odds(member, [claim for bag in chosen for claim in bag.claims], training=True)
            pooled = _sums(odds, [len(bag.claims) for bag in chosen]).log()
            loss = functional.binary_cross_entropy_with_logits(
                pooled + _INTERCEPT_SPEED * intercepts[[tasks.index(bag.task) for bag in chosen]],
                torch.tensor([float(bag.unsupported) for bag in chosen]),
                torch.tensor([LABEL_WEIGHTS.get(bag.task, 1.0) for bag in chosen]),
            )
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
        return member

    @torch.no_grad()
    def doubts(self, member: Member, claims: np.ndarray) -> np.ndarray:
        """Of the claims for which `claims` is true."""
        parts = torch.tensor(np.flatnonzero(claims)).split(_BATCH)
        return torch.cat([self._odds(member, part.tolist(), training=False) for part in parts]).log().numpy()

    def weights(self, members: Sequence[Member]) -> dict[str, np.ndarray]:
        stacked = (torch.stack(parts).detach().half().numpy() for parts in zip(*members, strict=True))
        return {"mean": self._mean, "spread": self._spread, **dict(zip(Member._fields, stacked, strict=True))}

    def _odds(self, member: Member, claims: Sequence[int], training: bool) -> torch.Tensor:
        tokens = [len(self._states[claim]) for claim in claims]
        states = torch.cat([self._states[claim] for claim in claims])
        hidden = functional.linear(states, member.hidden.bfloat16(), member.bias.bfloat16()).relu().float()
        scores = functional.dropout(hidden, _DROPOUT, training) @ member.out
        return _sums(scores.exp(), tokens) / torch.tensor(tokens).sqrt()

    def _bags(self, answers: np.ndarray) -> list[Bag]:
        examples, bags = self._examples, []
        for answer in np.flatnonzero(answers):
            claims, task = np.flatnonzero(examples.answer == answer).tolist(), examples.task[answer]
            if examples.hallucinated[answer] and examples.marked[claims[0]] < 0:
                bags.append(Bag(claims, True, task))
            else:
                bags += [Bag([claim], examples.marked[claim] > 0, task) for claim in claims]
        for altered, original in enumerate(self._originals, len(examples.answer)):
            if answers[examples.answer[original]]:
                bags += [Bag([altered], True, "altered"), Bag([original], False, "altered")]
        return bags


def _sums(values: torch.Tensor, lengths: Sequence[int]) -> torch.Tensor:
    """The sum of each run of values."""
    return torch.zeros(len(lengths)).index_add(0, torch.repeat_interleave(torch.tensor(lengths)), values)
