"""What is kept of a run while its rows stream past: some dozens of bytes a row, and a few rows whole."""

import heapq
import random
import zlib
from array import array
from collections import Counter
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

from hallu_core.checking.grounding.engines import ENGINES
from hallu_core.claims import EngineName, ErrorType, Verdict
from hallu_core.measuring.rows import records
from hallu_core.measuring.rows.conversations import Conversations
from hallu_core.measuring.rows.groups import Columns
from hallu_core.measuring.rows.records import GRADES, STATUSES, code
from hallu_core.measuring.rows.scoring import ScoredRow
from hallu_core.report import Cell
from hallu_core.rows import Row
from hallu_core.stats.centroids import MOST_VECTORS, PackedVector
from hallu_core.stats.packed import Packed, Texts

T = TypeVar("T")

WORST_KEPT = 25
SAMPLE_TO_LABEL = 100
BAD_ROWS_LISTED = 1000
DRIFT_SAMPLE = min(3000, MOST_VECTORS)


class _Highest(Generic[T]):
    """The items of highest rank so far. Among equals the earliest row stays."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._heap: list[tuple[float, int, T]] = []

    def offer(self, rank: float, number: int, item: T) -> None:
        push = heapq.heappush if len(self._heap) < self._size else heapq.heappushpop
        push(self._heap, (rank, -number, item))

    def items(self) -> list[tuple[int, T]]:
        return [(-number, item) for _, number, item in sorted(self._heap, reverse=True)]


class Tally:
    """Takes a file's scored rows in order. A row's number is its position from 1, since ids may repeat.

    The column `by`, as the file spells it, is kept for grouping however many values it has.
    """

    def __init__(self, engine: EngineName = "quick", by: str | None = None) -> None:
        self.engine = engine
        self.columns = Columns(by)
        self.conversations = Conversations()
        # One entry for each row.
        self.ids = Texts()
        self.statuses = bytearray()
        #: 1 if the row had sources. A refusal's status does not say.
        self.sourced = bytearray()
        self.questions = array("I")
        self.correct = array("b")
        # One entry for each row that the method applies to.
        self.checked = Packed(records.Checked, "I?dIIIIbb")
        self.graded = Packed(records.Graded, "IBb")
        self.outcomes = Packed(records.Outcome, "Id?")
        self.faults = Packed(records.Fault, "I?")
        self.sampled = Packed(records.Sampled, "IdIb")
        #: A row's number, and then the fields of its `Retrieval`.
        self.retrieved = Packed[tuple[Any, ...]](tuple, "IIIdBIIIIII")
        self.choices = Packed(records.Choice, "IdQQ")
        self.probabilities = array("d")
        self.dated = Packed(records.Dated, "Id")
        self.flagged_claims: Counter[tuple[ErrorType, Verdict]] = Counter()
        #: Checked answers, under each type of error that they hold.
        self.error_types: Counter[ErrorType] = Counter()
        #: The first rows that could not be scored: number, id, place and cause.
        self.bad_rows: list[tuple[int, str, str, str]] = []
        #: Cells that could not be read in rows that were scored without them: how many in each column,
        #: and the first, as `bad_rows` has them.
        self.bad_cell_counts: Counter[str] = Counter()
        self.bad_cells: list[tuple[int, str, str, str]] = []
        self._flagged = _Highest[ScoredRow](WORST_KEPT)
        self._wrong = _Highest[ScoredRow](WORST_KEPT)
        # The highest of random ranks are a uniform sample, in random order.
        self._to_label = _Highest[ScoredRow](SAMPLE_TO_LABEL)
        self._vectors = _Highest[PackedVector](DRIFT_SAMPLE)
        self._random = random.Random(0)
        self._remembered: dict[str, tuple[Hashable, Any]] = {}

    def __len__(self) -> int:
        return len(self.statuses)

    def add(self, scored: ScoredRow) -> None:
        row, number, lot = scored.row, len(self) + 1, self._random.random()
        correct = None if scored.status == "error" else records.correctness(scored)
        self._remembered.clear()
        self.ids.append(row.id)
        self.statuses.append(STATUSES.index(scored.status))
        self.sourced.append(scored.status == "scored" or (scored.status != "no_source" and _has_sources(row)))
        self.questions.append(_fingerprint(row.question))
        self.correct.append(code(correct))
        self.columns.add(number, row.columns)
        self.conversations.add(number, row)
        if scored.status == "error":
            if len(self.bad_rows) < BAD_ROWS_LISTED:
                self.bad_rows.append((number, row.id, row.place, scored.error or ""))
            return
        for cell in row.bad_cells:
            self.bad_cell_counts[cell.column] += 1
            if len(self.bad_cells) < BAD_ROWS_LISTED:
                self.bad_cells.append((number, row.id, row.place, cell.cause))
        if scored.status == "scored":
            self._add_checked(number, scored, lot)
        if row.confidence is not None and correct is not None:
            self.outcomes.append(records.Outcome(number, row.confidence, correct))
        if row.timestamp and scored.vector:
            self.dated.append(records.Dated(number, row.timestamp.timestamp()))
            self._vectors.offer(lot, number, scored.vector)
        self._add_others(number, scored, correct)

    def _add_checked(self, number: int, scored: ScoredRow, lot: float) -> None:
        self.checked.append(records.checked(number, scored))
        self._to_label.offer(lot, number, scored)
        if scored.flagged:
            self._flagged.offer(scored.risk or 0.0, number, scored)
        kinds: list[tuple[ErrorType, Verdict]] = [
            (c.error_type or "unfaithful", c.verdict) for c in scored.claims if c.flagged
        ]
        self.flagged_claims.update(kinds)
        self.error_types.update({kind for kind, _ in kinds})
        self.error_types["factual"] += scored.grade == "wrong"

    def _add_others(self, number: int, scored: ScoredRow, correct: bool | None) -> None:
        if scored.grade:
            self.graded.append(records.Graded(number, GRADES.index(scored.grade), code(scored.row.correct)))
        if scored.grade == "wrong":
            self._wrong.offer(scored.row.confidence or 0.0, number, scored)
        if fault := records.fault(number, scored):
            self.faults.append(fault)
        if found := scored.consistency:
            self.sampled.append(records.Sampled(number, found.entropy, found.groups, code(correct)))
        if scored.retrieval:
            self.retrieved.append((number, *scored.retrieval))
        if scored.options:
            start = len(self.probabilities)
            self.probabilities.extend(scored.options.probabilities)
            self.choices.append(records.Choice(number, scored.options.right, start, len(self.probabilities)))

    @property
    def groupable(self) -> tuple[str, ...]:
        """The columns to offer for `MeasureOptions.by`."""
        return self.columns.names

    @property
    def signature(self) -> dict[str, Cell]:
        """What judged the rows."""
        return {**ENGINES[self.engine].settings}

    @property
    def reads_meaning(self) -> bool:
        """Whether the engine that judged the rows has models, or compares words alone."""
        return ENGINES[self.engine].reads_meaning

    def count(self, status: str) -> int:
        return self.statuses.count(STATUSES.index(status))

    def worst(self) -> list[tuple[int, ScoredRow]]:
        """The flagged answers of highest risk, with their numbers."""
        return self._flagged.items()

    def worst_wrong(self) -> list[tuple[int, ScoredRow]]:
        """The wrong answers that were given with the most confidence."""
        return self._wrong.items()

    def to_label(self) -> list[tuple[int, ScoredRow]]:
        """A random sample of the scored rows, in random order, so that its first few are a sample too."""
        return self._to_label.items()

    def vectors(self) -> list[tuple[int, PackedVector]]:
        """A random sample of the dated rows."""
        return self._vectors.items()

    def kept(self, number: int) -> ScoredRow:
        """One of the worst rows or of the rows to label. Any other number raises KeyError."""
        return dict([*self.worst(), *self.worst_wrong(), *self.to_label()])[number]

    def remember(self, name: str, key: Hashable, compute: Callable[[], T]) -> T:
        """The latest result under `name`, for as long as `key` and the rows stay the same."""
        if name not in self._remembered or self._remembered[name][0] != key:
            self._remembered[name] = (key, compute())
        value: T = self._remembered[name][1]
        return value


def _has_sources(row: Row) -> bool:
    return any(source.strip() for source in row.sources) or bool(row.turn and row.turn.sourced)


def _fingerprint(question: str | None) -> int:
    """Enough to tell whether two runs were asked the same thing. No question gives 0."""
    return zlib.crc32(" ".join(question.split()).encode("utf-8", "surrogatepass")) if question else 0
