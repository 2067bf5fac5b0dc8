"""Measures an engine on the twins: answers as chatbots write them, each with three subtle errors to put in.

    python bench/twins.py --data DIR [--engine deep]

They are model-written and model-labelled, and nothing is fitted on them. An edit is caught if a claim that
overlaps it is flagged in the faulty twin, and none that overlaps it is flagged in the faithful one. False
alarms are flagged ÷ checked claims of the faithful answers, and a faithful answer with no flag is clean.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from drills import Drill, Edit, load_drills
from labelled import parser

import hallu_core
from hallu_core.checking.grounding.engines import ENGINES
from hallu_core.claims import Claim


@dataclass
class Tally:
    #: By kind of error.
    edits: Counter[str] = field(default_factory=Counter)
    caught: Counter[str] = field(default_factory=Counter)
    #: Of the caught edits, those whose own words are marked; and of the missed, those shown as worth a look.
    marked: int = 0
    worth_a_look: int = 0
    #: Of the faithful answers.
    answers: int = 0
    clean: int = 0
    claims: int = 0
    false_alarms: int = 0
    checked_words: int = 0
    words: int = 0


def measure_twins(data: Path, engine: str) -> Tally:
    """Prints the figures, and returns them."""
    tally = Tally()
    for twin in load_drills(data, "twins"):
        _add(tally, twin, engine)
    edits, caught = tally.edits.total(), tally.caught.total()
    print(f"\nTwins, {engine} engine")
    print(
        f"Caught: {caught} of {edits} ({caught / edits:.1%}); words at fault marked in {tally.marked} of them"
    )
    print(f"Missed but shown as worth a look: {tally.worth_a_look}")
    print(f"False alarms: {tally.false_alarms} of {tally.claims} ({tally.false_alarms / tally.claims:.1%})")
    print(f"Clean: {tally.clean} of {tally.answers} ({tally.clean / tally.answers:.0%})")
    print(f"Words inside a checked claim: {tally.checked_words / tally.words:.1%}")
    print(
        "By kind:",
        ", ".join(f"{kind} {tally.caught[kind]}/{count}" for kind, count in tally.edits.most_common()),
    )
    return tally


def _add(tally: Tally, twin: Drill, engine: str) -> None:
    faithful, faulty = twin.answer(), twin.all_faults()
    right, wrong = (_claims(twin, each.text, engine) for each in (faithful, faulty))
    flagged = sum(claim.flagged for claim in right)
    tally.answers += 1
    tally.clean += not flagged
    tally.claims += len(right)
    tally.false_alarms += flagged
    tally.words += len(faithful.text.split())
    tally.checked_words += sum(len(claim.text.split()) for claim in right)
    for before, after in zip(faithful.edits, faulty.edits, strict=True):
        flags = [claim for claim in _at(after, wrong) if claim.flagged]
        tally.edits[after.kind] += 1
        if flags and not any(claim.flagged for claim in _at(before, right)):
            tally.caught[after.kind] += 1
            tally.marked += any(after.touches(cue.start, cue.end) for claim in flags for cue in claim.cues)
        elif not flags:
            tally.worth_a_look += any(claim.worth_a_look for claim in _at(after, wrong))


def _claims(twin: Drill, answer: str, engine: str) -> list[Claim]:
    result = hallu_core.check(answer, sources=list(twin.sources), question=twin.question, engine=engine)
    return [claim for claim in result.reports["grounding"].claims if claim.verdict != "skipped"]


def _at(edit: Edit, claims: Sequence[Claim]) -> list[Claim]:
    return [claim for claim in claims if edit.touches(claim.start, claim.end)]


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--engine", choices=list(ENGINES), default="quick")
    given = options.parse_args()
    measure_twins(given.data, given.engine)
