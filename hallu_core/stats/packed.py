"""Lists that hold a few bytes for each row, where Python's own would hold a few hundred."""

import struct
from array import array
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any, Generic, TypeVar

T = TypeVar("T", bound=tuple[Any, ...])

_PIECE = 1024
_BUCKETS = 64


class Packed(Generic[T]):
    """Named tuples of numbers. `layout` has a `struct` code for each field."""

    def __init__(self, kind: type[T], layout: str, records: Iterable[T] = ()) -> None:
        self._kind, self._layout = kind, layout
        self._struct = struct.Struct("<" + layout)
        # What a named tuple's own constructor comes to, at a third of its cost.
        self._make: Callable[[tuple[Any, ...]], T] = partial(tuple.__new__, kind)
        self._data = bytearray()
        for record in records:
            self.append(record)

    def append(self, record: T) -> None:
        self._data += self._struct.pack(*record)

    def empty(self) -> "Packed[T]":
        """Another list for the same kind of record."""
        return Packed(self._kind, self._layout)

    def __len__(self) -> int:
        return len(self._data) // self._struct.size

    def __getitem__(self, place: int) -> T:
        return self._make(self._struct.unpack_from(self._data, range(len(self))[place] * self._struct.size))

    def __iter__(self) -> Iterator[T]:
        # Copied a piece at a time: a bytearray cannot grow while an iterator looks into it.
        size = _PIECE * self._struct.size
        pieces = (self._data[start : start + size] for start in range(0, len(self._data), size))
        return map(self._make, chain.from_iterable(map(self._struct.iter_unpack, pieces)))


class Texts:
    """Strings, end to end."""

    def __init__(self) -> None:
        self._data = bytearray()
        self._ends = array("I", [0])

    def append(self, text: str) -> None:
        self._data += text.encode("utf-8", "surrogatepass")
        self._ends.append(len(self._data))

    def __getitem__(self, place: int) -> str:
        return self._data[self._ends[place] : self._ends[place + 1]].decode("utf-8", "surrogatepass")

    def __iter__(self) -> Iterator[str]:
        return (self[place] for place in range(len(self._ends) - 1))

    def repeats(self) -> int:
        """How many are the same as an earlier one. Only one bucket of them is unpacked at a time."""
        buckets = [array("I") for _ in range(_BUCKETS)]
        for place, text in enumerate(self):
            buckets[hash(text) % _BUCKETS].append(place)
        return sum(len(bucket) - len({self[place] for place in bucket}) for bucket in buckets)
