"""Everything that can get worse from run A to run B, counted pair by pair.

An outcome, such as a flag, also changes by chance, so it gets an exact sign test (McNemar's, for a yes or a
no). A loss, such as a row's sources, is no matter of chance: one is enough.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from hallu_core.measuring.compare.moves import moves_of
from hallu_core.measuring.compare.pairing import Pairing
from hallu_core.measuring.rows.passages import Retrieval
from hallu_core.measuring.rows.records import GRADES, STATUSES, UNKNOWN
from hallu_core.measuring.rows.tally import Tally
from hallu_core.report import Column, Table

SIGNIFICANT = 0.05


class Change(NamedTuple):
    id: str
    #: What is counted, as a heading.
    name: str
    #: Completes "Run B …", for when it got worse.
    fault: str
    compared: int
    worse: int
    better: int
    #: None for a loss, and where no pair could be compared.
    p_value: float | None

    @property
    def got_worse(self) -> bool:
        return self.worse > self.better

    @property
    def clear(self) -> bool:
        """Whether chance does not explain the change, whichever way it went."""
        return self.worse > 0 if self.p_value is None else self.p_value < SIGNIFICANT

    @property
    def clearly_worse(self) -> bool:
        return self.got_worse and self.clear

    @property
    def finding(self) -> str:
        if self.worse == self.better:
            return "No change"
        way = "Worse" if self.got_worse else "Better"
        return way if self.clear else f"{way}, perhaps by chance"


def flags(tally: Tally) -> dict[int, bool]:
    """Whether each checked answer is flagged, by row number."""
    return {row.number: row.flagged for row in tally.checked}


def wrongs(tally: Tally) -> dict[int, bool]:
    """Whether each judged answer is wrong: by the file's mark, or else by its grade."""
    graded = ((row.number, GRADES[row.grade]) for row in tally.graded)
    by_grade = {number: grade == "wrong" for number, grade in graded if grade != "abstained"}
    return by_grade | {n: not correct for n, correct in enumerate(tally.correct, 1) if correct != UNKNOWN}


def with_status(tally: Tally, status: str) -> frozenset[int]:
    return frozenset(number for number, code in enumerate(tally.statuses, 1) if STATUSES[code] == status)


def _labels(tally: Tally) -> dict[int, int]:
    return {row.number: row.label for row in tally.checked if row.label != UNKNOWN}


def _declines(tally: Tally) -> dict[int, bool]:
    """To decline a question that has no answer is graded correct, and is no fault."""
    rightly = {row.number for row in tally.graded if GRADES[row.grade] == "correct"}
    declined, bad = with_status(tally, "abstained") - rightly, with_status(tally, "error")
    return {number: number in declined for number in range(1, len(tally) + 1) if number not in bad}


def _flagged_claims(tally: Tally) -> dict[int, int]:
    return {row.number: row.flagged_claims for row in tally.checked if row.flagged}


def _retrieval_misses(tally: Tally) -> dict[int, float]:
    """The share of the relevant passages, or else of the gold answer, that was not retrieved."""
    misses = {}
    for number, *counts in tally.retrieved:
        row = Retrieval(*counts)
        found, wanted = (
            (row.fetched, row.relevant) if row.relevant else (row.gold_supported, row.gold_statements)
        )
        if wanted:
            misses[number] = 1 - found / wanted
    return misses


def _meanings(tally: Tally) -> dict[int, int]:
    return {row.number: row.groups for row in tally.sampled}


#: Each outcome's id, name and fault, and how bad each row is that it applies to.
_OUTCOMES: tuple[tuple[str, str, str, Callable[[Tally], Mapping[int, float]]], ...] = (
    ("flagged", "Flagged answers", "is flagged more often", flags),
    ("wrong", "Wrong answers", "gets more answers wrong", wrongs),
    ("labelled", "Answers labelled hallucinated", "has more labelled hallucinations", _labels),
    ("declined", "Declined questions", "declines more", _declines),
    ("claims", "Flagged claims, where both are flagged", "has more flagged claims", _flagged_claims),
    ("retrieval", "What retrieval missed", "retrieves less", _retrieval_misses),
    ("samples", "Samples that differ", "is less consistent", _meanings),
)


def changes(a: Tally, b: Tally, pairing: Pairing) -> dict[str, Change]:
    """By id, the gravest first. What neither run can be judged on is left out."""
    found = []
    for id, name, fault, read in _OUTCOMES:
        moves = moves_of(a, read(a), read(b), pairing)
        found.append(Change(id, name, fault, moves.pairs, moves.worse, moves.better, moves.p_value))
    found[2:2] = _losses(a, b, pairing)
    return {change.id: change for change in found if change.compared}


def lost_sources(a: Tally, b: Tally, pairing: Pairing) -> list[tuple[int, int]]:
    """The pairs that A checked and B had no sources for, whether B answered or declined."""
    checked, bad = with_status(a, "scored"), with_status(b, "error")
    return [(one, n) for one, n in pairing.pairs if one in checked and n not in bad and not b.sourced[n - 1]]


def judged_rows(a: Tally, b: Tally, pairing: Pairing) -> tuple[int, int]:
    """How many rows A has a flag or a mark for, and how many of those B was judged on in the same way."""
    ways = (flags(a), flags(b)), (wrongs(a), wrongs(b))
    both = sum(any(one in x and other in y for x, y in ways) for one, other in pairing.pairs)
    return len({number for own, _ in ways for number in own}), both


def _losses(a: Tally, b: Tally, pairing: Pairing) -> list[Change]:
    checked, marked, partner = with_status(a, "scored"), wrongs(a).keys(), dict(pairing.pairs)
    judged, bad = checked | marked, with_status(b, "error")
    accounted = bad | with_status(b, "abstained") | wrongs(b).keys()
    unreadable = sum(partner.get(number) in bad for number in judged)
    unmarked = sum(partner[number] not in accounted for number in marked & partner.keys())
    counts = (
        ("sources", "Sources lost", "lost sources", len(checked), len(lost_sources(a, b, pairing))),
        ("unreadable", "Rows that B could not score", "has bad rows", len(judged), unreadable),
        ("missing", "Rows that B lacks", "lacks rows", len(judged), len(judged - partner.keys())),
        ("gold", "Gold answers or marks lost", "lost gold answers", len(marked), unmarked),
    )
    return [Change(id, name, fault, rows, lost, 0, None) for id, name, fault, rows, lost in counts if lost]


def changes_table(found: Mapping[str, Change]) -> Table:
    counts = (Column(name, "count") for name in ("Compared", "Worse in B", "Better in B"))
    return Table(
        "changes",
        "Everything that was compared",
        (Column("What"), Column("Finding"), *counts, Column("p-value", "number")),
        tuple(
            (one.name, one.finding, one.compared, one.worse, one.better, one.p_value)
            for one in found.values()
        ),
        "A loss has no p-value, since it is no matter of chance."
        if any(one.p_value is None for one in found.values())
        else None,
    )


def in_words(change: Change) -> str:
    """A sentence on something that got worse."""
    if change.p_value is None:
        return f"Run B {change.fault}: {change.worse:,} of the {change.compared:,} rows that A was judged on."
    chance = "" if change.clear else ", which could be chance"
    return (
        f"Run B {change.fault}: worse on {change.worse:,} and better on {change.better:,} of "
        f"{change.compared:,} (p = {change.p_value:.2g}{chance})."
    )
