"""The losses and the steps of training, with a checkpoint from which a run resumes."""

import json
import random
import time
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy
from torch.nn.functional import softplus

from training.lessons import MIX, Course, Lesson, next_source
from training.model import Checker, Logits
from training.pairs import Example

_LESSONS_A_STEP = 6
_RATE, _HEAD_RATE = 4e-4, 1e-3
_WARM_STEPS = 15
# The rate falls to nothing over this last share of the steps.
_COOLING = 0.65
_AVERAGING = 0.985
_SMOOTHING = 0.015
_MARGIN = 1.0
_PAIRWISE, _WORDS, _CONTRADICTION = 0.5, 0.5, 0.3
# A pair that errs by less than `_TELLING` is learnt from only now and then, and then counts for more. That
# spares most backward passes and leaves the expected gradient as it was.
_TELLING, _LEAST_CHANCE = 0.5, 0.15
_STEPS_A_CHECKPOINT = 10


def train(course: Course, steps: int, folder: Path) -> dict[str, Tensor]:
    """The running average of the weights after `steps` steps. Each pair's logit goes to log.jsonl."""
    torch.manual_seed(0)
    model = Checker()
    tuned = list(model.layers.parameters())
    heads = [values for name, values in model.named_parameters() if not name.startswith("layers")]
    optimiser = torch.optim.AdamW([{"params": tuned}, {"params": heads}], betas=(0.9, 0.98), fused=True)
    average = {name: values.clone() for name, values in model.state_dict().items()}
    done, taught, path = 0, {}, folder / "checkpoint.pt"
    if path.exists():
        saved = torch.load(path)
        model.load_state_dict(saved["model"])
        optimiser.load_state_dict(saved["optimiser"])
        done, taught, average = saved["step"], saved["taught"], saved["average"]
    for step in range(done + 1, steps + 1):
        share = min(step / _WARM_STEPS, 1, (steps + 1 - step) / (_COOLING * steps))
        for group, rate in zip(optimiser.param_groups, (_RATE, _HEAD_RATE), strict=True):
            group["lr"] = rate * share
        with (folder / "log.jsonl").open("a") as log:
            print(json.dumps(_gather(model, course, taught, step)), file=log)
        torch.nn.utils.clip_grad_norm_(model.parameters(), 2.0)
        optimiser.step()
        optimiser.zero_grad()
        for name, values in model.state_dict().items():
            average[name].lerp_(values, max(1 - _AVERAGING, 4 / (step + 3)))
        if step % _STEPS_A_CHECKPOINT == 0 or step == steps:
            state = {"model": model.state_dict(), "optimiser": optimiser.state_dict(), "average": average}
            torch.save({**state, "step": step, "taught": taught}, path.with_suffix(".part"))
            path.with_suffix(".part").replace(path)
    return average


def _gather(model: Checker, course: Course, taught: dict[str, int], step: int) -> dict[str, object]:
    """Gathers one step's gradient, and says what the model made of each pair before learning from it."""
    chance, seen, lessons, building = random.Random(step), [], 0, 0.0
    while lessons < _LESSONS_A_STEP:
        name = next_source(taught)
        taught[name] = taught.get(name, 0) + 1
        start = time.process_time()
        lesson = course.lesson(name, taught[name])
        building += time.process_time() - start
        lessons += bool(lesson.examples)
        seen += [[name, *each] for each in _learn(model, lesson, MIX[name][1] / _LESSONS_A_STEP, chance)]
    return {
        "step": step,
        "time": time.time(),
        "cpu": time.process_time(),
        "building": building,
        "pairs": seen,
    }


def _learn(model: Checker, lesson: Lesson, weight: float, chance: random.Random) -> list[tuple]:
    read = [(each, logits) for each in lesson.examples if (logits := model(each.premise, each.hypothesis))]
    seen = []
    for number, (example, logits) in enumerate(read):
        loss, error = _loss(example, logits)
        if lesson.twins and len(read) == 2:
            # Each side takes its own half of the pairwise gradient, so that either can be skipped.
            lead = (logits.fault - read[1 - number][1].fault.detach()) * (1 if example.faulty else -1)
            loss = loss + _PAIRWISE * softplus(_MARGIN - lead)
            error += _PAIRWISE * torch.sigmoid(_MARGIN - lead).item()
        share = min(max(error / _TELLING, _LEAST_CHANCE), 1)
        if learnt := chance.random() < share:
            (loss * weight / share).backward()
        seen.append((example.kind, example.faulty, round(logits.fault.item(), 2), learnt))
    return seen


def _loss(example: Example, logits: Logits) -> tuple[Tensor, float]:
    """The loss, and a rough size of its gradient."""
    target = torch.tensor(1 - _SMOOTHING if example.faulty else _SMOOTHING)
    loss, error = cross_entropy(logits.fault, target), (logits.fault.sigmoid() - target).abs()
    if example.words and len(example.words) == len(logits.words):
        marks = torch.tensor(example.words, dtype=torch.float32)
        share = _WORDS / max(sum(example.words), 3)
        loss = loss + share * cross_entropy(logits.words, marks, reduction="sum")
        error = error + share * (logits.words.sigmoid() - marks).norm()
    if example.contradiction is not None:
        leaning = torch.tensor(example.contradiction)
        loss = loss + _CONTRADICTION * cross_entropy(logits.contradiction, leaning)
        error = error + _CONTRADICTION / 2 * (logits.contradiction.sigmoid() - leaning).abs()
    return loss, error.item()
