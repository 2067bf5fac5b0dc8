"""Which conversation each row of a run belongs to. A row that names none is a conversation by itself."""

from array import array
from collections.abc import Iterable

from hallu_core.rows import Row


class Conversations:
    def __init__(self) -> None:
        #: For each row that names its conversation, by the row's number: the conversation's number, from 1,
        #: and the row's turn in it. Rows that name none have 0.
        self._numbers, self._turns = array("I"), array("I")
        self._by_name: dict[str, int] = {}
        self._sizes = array("I")

    def __len__(self) -> int:
        return len(self._by_name)

    def add(self, number: int, row: Row) -> None:
        if row.conversation is None:
            return
        own = self._by_name.setdefault(row.conversation, len(self) + 1)
        if own > len(self._sizes):
            self._sizes.append(0)
        self._sizes[own - 1] += 1
        gap = [0] * (number - 1 - len(self._numbers))
        self._numbers.extend([*gap, own])
        self._turns.extend([*gap, row.turn.number if row.turn else self._sizes[own - 1]])

    @property
    def names(self) -> list[str]:
        return list(self._by_name)

    def of(self, number: int) -> int:
        """The number of a row's conversation; 0 if it names none."""
        return self._numbers[number - 1] if number <= len(self._numbers) else 0

    def turn(self, number: int) -> int:
        return self._turns[number - 1]

    def sums(self, rows: Iterable[tuple[int, float, float]]) -> list[tuple[float, float]]:
        """From each row's number, part and whole, the part and the whole of each conversation."""
        found: dict[int, tuple[float, float]] = {}
        for number, part, whole in rows:
            key = self.of(number) or -number
            parts, wholes = found.get(key, (0, 0))
            found[key] = parts + part, wholes + whole
        return list(found.values())
