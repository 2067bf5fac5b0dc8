"""What the model is taught: lessons of a faulty claim and a faithful one, from drills and labelled rows.

A course is the same for the same data, and any lesson of it can be built alone, so a run can resume.
"""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import partial
from pathlib import Path

import labelled
from drills import Drill, load_drills
from labelled import Record

from training import pairs
from training.pairs import Claim, Example

#: For each source of lessons, its share of the course and how far its labels are trusted.
MIX = {
    "drills": (47, 1.0),
    "short": (5, 1.0),
    "restated": (4, 0.6),
    "ragtruth/qa": (11, 1.0),
    "ragtruth/summary": (2.5, 0.8),
    "ragtruth/data2text": (2.5, 0.8),
    "bump/summary": (7, 1.0),
    "summedits/summary": (5, 1.0),
    "defacto/summary": (6, 0.7),
    "factcg/claim": (3.5, 0.7),
    "dialogue/dialogue": (3, 0.7),
    "ragbench/qa": (1.5, 0.6),
    "infotabs/claim": (2, 0.7),
    "wice/claim": (1, 0.6),
    "quintd/data2text": (1, 0.5),
    "expertqa/claim": (0.5, 0.5),
    "contractnli/claim": (0.7, 0.6),
}
#: How far each kind of fault contradicts the source, by a word of the kind's name.
_CONTRADICTS = {
    **dict.fromkeys(("negation", "figure", "Conflict", "Incorrect"), 1.0),
    **dict.fromkeys(("misattributed", "party", "word", "Intrinsic", "Coreference"), 0.9),
    **dict.fromkeys(("scope", "modality"), 0.65),
    "cause": 0.3,
    **dict.fromkeys(("addition", "Baseless", "checkable", "unstated"), 0.0),
}
# Every third edit of a drill is made at once, which keeps them in different claims and saves reading.
_APART = 3
# Two claims with this share of their words in common are one claim before and after an edit.
_TWINS = 0.6
_SHORT_DRILLS = Path(__file__).with_name("short_drills.txt")


@dataclass(frozen=True, slots=True)
class Lesson:
    examples: tuple[Example, ...]
    #: The examples are a faulty claim and its faithful twin, in that order.
    twins: bool = False


Maker = Callable[[random.Random], Lesson]


class Course:
    """Lessons from what may be trained on, or from the `held_out` fifth."""

    def __init__(self, data: Path, held_out: bool = False) -> None:
        drills = [drill for drill in load_drills(data) if labelled.held_out(drill.name) == held_out]
        short = [drill for drill in _short_drills() if labelled.held_out(drill.name) == held_out]
        self.makers: dict[str, list[Maker]] = {
            "drills": _each_edit(_from_drill, drills),
            "short": _each_edit(partial(_from_drill, sifted=False), short),
            "restated": _each_edit(_restated, drills),
        }
        for task, rows in labelled.load_tasks(data, "fit", labelled.GROUNDED + labelled.FIT_ONLY).items():
            self.makers[task] = _each_row([r for r in rows if labelled.held_out(r["group"]) == held_out])
        for name, makers in self.makers.items():
            random.Random(name).shuffle(makers)

    def lesson(self, name: str, number: int) -> Lesson:
        makers = self.makers[name]
        return makers[number % len(makers)](random.Random(f"{name} {number}")) if makers else Lesson(())


def next_source(taught: dict[str, int]) -> str:
    """The source that is furthest behind its share, given how many lessons each has had."""
    return min(MIX, key=lambda name: (taught.get(name, 0) + 0.5) / MIX[name][0])


def _short_drills() -> list[Drill]:
    """One a line: a question or nothing, the sources, and the answer, parted by " ## "."""
    lines = _SHORT_DRILLS.read_text("utf-8").splitlines()
    rows = [line.replace("\\n", "\n").split(" ## ") for line in lines if " ## " in line]
    return [Drill(row[1], "short", row[0].strip("-") or None, tuple(row[1:-1]), row[-1]) for row in rows]


def _each_edit(make: Callable[..., Lesson], drills: Sequence[Drill]) -> list[Maker]:
    return [partial(make, drill, n) for drill in drills for n in range(len(drill.answer().edits))]


def _edited_claims(drill: Drill, number: int) -> tuple[Claim | None, Claim | None, tuple[int, int], str]:
    """The claim that holds an edit, faulty and faithful, and the edit's place in the first and its kind."""
    count = len(drill.answer().edits)
    found = []
    for answer in (drill.answer(range(number % _APART, count, _APART)), drill.answer()):
        claims = pairs.claims_of(answer.text, drill.sources, drill.question)
        edit = answer.edits[number]
        touched = [claim for claim in claims if edit.touches(*claim.span)]
        found.append((touched[-1] if touched else None, edit))
    (bad, edit), (good, _) = found
    return bad, good, (edit.start, edit.end), edit.kind


def _from_drill(drill: Drill, number: int, _: random.Random, sifted: bool = True) -> Lesson:
    bad, good, span, kind = _edited_claims(drill, number)
    wrong = bad and pairs.faulty(bad, [span], _contradicts([kind]), kind)
    return _lesson(wrong, good and pairs.faithful(good, sifted), twins=True)


def _restated(drill: Drill, number: int, chance: random.Random) -> Lesson:
    """One claim read against another, as when an answer is compared with itself or with a second answer."""
    bad, good, _, kind = _edited_claims(drill, number)
    if not bad or not good or kind in ("scope", "modality"):
        return Lesson(())
    said, changed = (pairs.tidy(claim.reading.hypothesis) for claim in (good, bad))
    claims = pairs.claims_of(drill.answer().text, drill.sources, drill.question)
    other = pairs.tidy(chance.choice(claims).reading.hypothesis)
    examples = [Example(said, changed, True, None, _contradicts([kind]), kind)]
    if _likeness(said, other) < _TWINS / 2:
        examples.append(Example(other, changed, True, None, 0.0, "unrelated"))
    examples.append(Example(changed if kind == "addition" else f"{other} {said}", said, False))
    return Lesson(tuple(examples) if said != changed else ())


def _each_row(rows: Sequence[Record]) -> list[Maker]:
    faithful = [row for row in rows if not row["hallucinated"]]
    by_group = defaultdict(list)
    for row in faithful:
        by_group[row["group"]].append(row)
    return [partial(_from_row, row, by_group[row["group"]], faithful) for row in rows if row["hallucinated"]]


def _from_row(row: Record, siblings: list[Record], faithful: list[Record], chance: random.Random) -> Lesson:
    """A faulty claim of the row, with its twin in a faithful answer from the same source, or any other."""
    nearest = max(siblings, key=lambda each: _likeness(each["response"], row["response"]), default=None)
    if nearest is None or _likeness(nearest["response"], row["response"]) < _TWINS:
        nearest = chance.choice(siblings or faithful)
    sound = _claims(nearest)
    bad = _faulty_claim(row, " ".join(each["response"] for each in siblings), chance)
    if bad is None or not sound:
        return Lesson(())
    good = max(sound, key=lambda claim: _likeness(claim.text, bad.text))
    twins = bool(siblings) and _likeness(good.text, bad.text) >= _TWINS
    if not twins:
        good = chance.choice([claim for claim in sound if not claim.reading.copied] or sound)
    marks = [span for span in row["spans"] or () if span["start"] < bad.span[1] and bad.span[0] < span["end"]]
    spans = [(span["start"], span["end"]) for span in marks] or (_changes(good, bad) if twins else [])
    wrong = pairs.faulty(bad, spans, _contradicts([span.get("type") or "" for span in marks]), row["task"])
    return _lesson(wrong, pairs.faithful(good), twins)


def _faulty_claim(row: Record, said_faithfully: str, chance: random.Random) -> Claim | None:
    """One that people marked or, where only the answer is labelled, the only one that can be at fault."""
    claims = _claims(row)
    if row["spans"]:
        marked = [claim for claim in claims if labelled.in_marked_span(row, *claim.span)]
        return chance.choice(marked) if marked else None
    new = [claim for claim in claims if claim.text not in said_faithfully]
    return new[0] if len(new) == 1 else None


def _claims(row: Record) -> list[Claim]:
    return pairs.claims_of(row["response"], tuple(row["sources"]), row["question"])


def _lesson(wrong: Example | None, right: Example | None, twins: bool) -> Lesson:
    if wrong and right and wrong.hypothesis == right.hypothesis:
        return Lesson(())
    examples = tuple(example for example in (wrong, right) if example)
    return Lesson(examples, twins and len(examples) == 2)


def _changes(good: Claim, bad: Claim) -> list[tuple[int, int]]:
    """Where the faulty claim's words differ from its twin's, as offsets into its answer."""
    words = list(re.finditer(r"\S+", bad.text))
    edits = SequenceMatcher(None, good.text.split(), [word[0] for word in words]).get_opcodes()
    return [
        (bad.span[0] + words[first].start(), bad.span[0] + words[last - 1].end())
        for how, _, _, first, last in edits
        if how in ("replace", "insert")
    ]


def _likeness(first: str, second: str) -> float:
    return SequenceMatcher(None, first.split(), second.split()).ratio()


def _contradicts(kinds: Sequence[str]) -> float | None:
    return max((_CONTRADICTS[w] for kind in kinds for w in kind.split() if w in _CONTRADICTS), default=None)
