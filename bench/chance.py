"""Measures how often a random figure passes as worked out, and how many real sums are found.

A number of a faithful answer is replaced by a random one of the same precision, from half to twice its size,
that the sources do not state. It passes if the checker shows a sum for it. The answers are those of the
drills and of rows/sums.txt, whose figures all have the words of a sum around them. Both are model-written,
and the checker's limits were set on them.
"""

import random
import re
from collections import Counter
from collections.abc import Iterator

import labelled
from drills import Drill, load_drills, load_finding_drills

from hallu_core.checking.grounding.evidence.index import SourceIndex, index_sources
from hallu_core.checking.grounding.reading import Reading, read_claims
from hallu_core.text.claims import split_claims
from hallu_core.text.quantities import agrees, find_quantities

_DIGITS = re.compile(r"\d[\d,]*(?:\.\d+)?")


def reading_at(answer: str, offset: int, index: SourceIndex, question: str | None) -> Reading | None:
    """The reading of the claim that holds this offset. Later claims have no bearing on it."""
    segments = [each for each in split_claims(answer) if each.start <= offset]
    return read_claims(segments, index, question)[-1] if segments and offset < segments[-1].end else None


def has_sum(reading: Reading, offset: int) -> bool:
    cues = (cue for worked in reading.worked for cue in reading.in_segment(worked.start, worked.end))
    return any(cue.start <= offset - reading.segment.start < cue.end for cue in cues)


def like(written: str, rng: random.Random) -> str:
    """Another number with as many significant digits."""
    value, places = float(written.replace(",", "")), len(written.partition(".")[2])
    zeros = 0 if places else len(str(int(value))) - max(len(str(int(value)).rstrip("0")), 2)
    drawn = round(value * 2 ** rng.uniform(-1, 1), places - max(zeros, 0))
    return f"{drawn:{',' * (',' in written)}.{places}f}"


def numbers(drill: Drill, edited: bool) -> Iterator[re.Match[str]]:
    answer = drill.answer()
    for quantity in find_quantities(answer.text):
        wanted = not edited or any(edit.touches(quantity.start, quantity.end) for edit in answer.edits)
        if wanted and quantity.kind == "number" and not quantity.year and quantity.amount:
            yield from list(_DIGITS.finditer(answer.text, quantity.start, quantity.end))[:1]


def by_chance(drill: Drill, places: list[re.Match[str]], rng: random.Random) -> Iterator[tuple[int, str]]:
    """For each random figure, its significant digits and what became of it."""
    index = index_sources(drill.documents())
    stated = [each for passage in index.passages for each in passage.statement.quantities]
    for place in places:
        drawn = like(place[0].rstrip(","), rng)
        answer = (
            place.string[: place.start()] + drawn + place.string[place.start() + len(place[0].rstrip(",")) :]
        )
        (figure, *_) = [each for each in find_quantities(answer) if each.end > place.start()]
        if drawn == place[0].rstrip(",") or any(agrees(figure, each) for each in stated):
            continue
        if reading := reading_at(answer, place.start(), index, drill.question):
            possible = any(
                "may be worked out" in each.reason and drawn in each.reason for each in reading.findings
            )
            outcome = "passed" if has_sum(reading, place.start()) else "possible" if possible else "failed"
            yield min(len(str(figure.digits)), 3), outcome


def show(name: str, outcomes: list[tuple[int, str]]) -> None:
    tried, passed = (
        Counter(digits for digits, _ in outcomes),
        Counter(digits for digits, outcome in outcomes if outcome == "passed"),
    )
    parts = ", ".join(
        f"{digits}{'+' * (digits == 3)} digits {passed[digits]}/{tried[digits]}" for digits in sorted(tried)
    )
    print(f"{name}: {passed.total() / len(outcomes):.1%} of {len(outcomes)} pass by chance ({parts})")
    possible = sum(outcome == "possible" for _, outcome in outcomes)
    print(f"  and {possible / len(outcomes):.1%} are only doubted, as they may be worked out")


def real_sums(drills: list[Drill]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for drill in drills:
        index, faithful = index_sources(drill.documents()), drill.answer()
        for edit, (text, fault) in zip(faithful.edits, drill.single_faults(), strict=True):
            right = reading_at(faithful.text, edit.start, index, drill.question)
            wrong = reading_at(text, fault.start, index, drill.question)
            reasons = (
                [
                    finding.reason
                    for finding in wrong.findings
                    if finding.kind.startswith("figure") and finding.hard
                ]
                if wrong
                else []
            )
            counts["sums"] += 1
            counts["right ones worked out"] += bool(right and has_sum(right, edit.end - 1))
            counts["right ones called possible"] += bool(right) and any(
                "may be worked out" in each.reason for each in right.findings
            )
            counts["wrong ones found"] += bool(reasons)
            counts["of them with a working"] += any("likeliest sum" in reason for reason in reasons)
    return counts


def main() -> None:
    parser = labelled.parser(__doc__)
    parser.add_argument(
        "--tries", type=int, default=4, help="random figures for each drill, and for each sum"
    )
    arguments = parser.parse_args()
    rng = random.Random(0)
    outcomes = []
    for drill in load_drills(arguments.data):
        places = list(numbers(drill, edited=False))
        outcomes += by_chance(drill, rng.choices(places, k=arguments.tries) if places else [], rng)
    show("Any figure of the drills", outcomes)
    sums = load_finding_drills(["sums"])
    show(
        "In the place of a sum",
        [
            one
            for drill in sums
            for one in by_chance(drill, list(numbers(drill, edited=True)) * arguments.tries, rng)
        ],
    )
    print(", ".join(f"{count} {name}" for name, count in real_sums(sums).items()))


if __name__ == "__main__":
    main()
