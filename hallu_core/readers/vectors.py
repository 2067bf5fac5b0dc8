"""Probability vectors, one for each member of an ensemble or each pass of Monte Carlo dropout.

Reads JSON or Python lists, objects from outcome to probability, a table with or without a header, and the way
NumPy and PyTorch print an array. Logits are refused: they cannot be told from mistyped probabilities.
"""

import math
import re
from dataclasses import dataclass
from typing import Any

from hallu_core.errors import HalluError
from hallu_core.readers.pasted import json_values, pasted_number, table_cells, unfence

# Probabilities that were rounded for printing add up to nearly 1, not exactly.
_TOLERANCE = 0.02
_ARRAY_CALL = re.compile(r"\A[\w.]+\((\[.*\])[^\[\]]*\Z", re.DOTALL)
_RUN_NAMES = ("", "run", "member", "model", "pass", "sample", "seed", "id", "#")
_INNERMOST = re.compile(r"\[([^\[\]]*)\]")
_EXAMPLE = "[[0.7, 0.3], [0.6, 0.4]]"


@dataclass(frozen=True, slots=True)
class Vectors:
    """`rows` has one vector for each member, and each vector one probability for each of `labels`."""

    labels: tuple[str, ...]
    rows: tuple[tuple[float, ...], ...]
    #: What was done to the numbers in reading them.
    notices: tuple[str, ...] = ()


def read_vectors(text: str) -> Vectors:
    """The vectors in the text, each adding up to 1."""
    labels, cells = _labelled_cells(unfence(text))
    if len(cells) < 2 or not all(isinstance(row, list | tuple) for row in cells):
        raise _refusal(f"At least two probability vectors are needed, one for each run, such as {_EXAMPLE}.")
    width = len(labels or cells[0])
    rows = [_vector(row, number, width) for number, row in enumerate(cells, 1)]
    totals = [math.fsum(row) for row in rows]
    rounded = any(abs(total - 1) > 1e-6 for total in totals)
    return Vectors(
        tuple(labels or (f"Outcome {number}" for number in range(1, width + 1))),
        tuple(tuple(value / total for value in row) for row, total in zip(rows, totals, strict=True)),
        ("Some vectors added up to nearly 1, as rounded ones do, and were scaled to exactly 1.",) * rounded,
    )


def _labelled_cells(text: str) -> tuple[list[str], list[Any]]:
    if "..." in text and "[" in text:
        raise _refusal(
            "Some numbers were left out as “...”. Print the whole array, for instance with tolist()."
        )
    text = _ARRAY_CALL.sub(r"\1", text)
    values = json_values(text, "ensemble")
    if values is not None:
        return _from_json(values[0] if len(values) == 1 else values)
    if text.startswith("[") and text.count("[") == text.count("]"):
        return [], [row.replace(",", " ").split() for row in _INNERMOST.findall(text)]
    rows = table_cells(text)
    if all(len(row) == 1 for row in rows):
        rows = [row[0].split() for row in rows]
    return _from_table(rows)


def _from_json(value: Any) -> tuple[list[str], list[Any]]:
    if isinstance(value, dict):
        named = {key: item for key, item in value.items() if key not in ("labels", "classes")}
        labels = value.get("labels") or value.get("classes")
        members = list(named.values())
        found, rows = _from_json(members[0] if len(members) == 1 else members)
        return [str(label) for label in labels] if isinstance(labels, list) else found, rows
    rows = list(value) if isinstance(value, list | tuple) else [value]
    if rows and all(isinstance(row, dict) for row in rows):
        keys = list(dict.fromkeys(key for row in rows for key in row))
        return [str(key) for key in keys], [[row[key] for key in keys if key in row] for row in rows]
    return [], rows


def _from_table(rows: list[list[str]]) -> tuple[list[str], list[Any]]:
    """The header is the last row of words above the numbers; a first column of words names the members."""
    while rows and not any(row[-1] for row in rows):
        rows = [row[:-1] for row in rows if row[:-1]]
    first = next((n for n, row in enumerate(rows) if any(map(_is_number, row))), len(rows))
    header, body = rows[first - 1] if first else [], rows[first:]
    if (header and header[0].lower() in _RUN_NAMES) or not any(_is_number(row[0]) for row in body):
        return header[1:], [row[1:] for row in body]
    return header if len(header) > 1 else [], body


def _is_number(cell: str) -> bool:
    return pasted_number(cell) is not None


def _vector(cells: Any, number: int, width: int) -> list[float]:
    if len(cells) != width:
        raise _refusal(
            f"Vector {number} has {len(cells)} probabilities, but there are {width} outcomes. Give every "
            "vector one probability for each outcome."
        )
    values = [_probability(str(cell), number) for cell in cells]
    total = math.fsum(values)
    if abs(total - 1) > _TOLERANCE + 1e-9:
        raise _refusal(
            f"Vector {number} adds up to {total:.4g}, not 1. Give the probability of every outcome; for a "
            "yes-or-no question, give both."
        )
    return values


def _probability(cell: str, number: int) -> float:
    value = pasted_number(cell)
    if value is None or not 0 <= value <= 1:
        raise _refusal(
            f"Vector {number} holds “{cell[:40]}”, which is not a probability. Give numbers from 0 to 1, or "
            "percentages with their % sign; apply softmax to logits first."
        )
    return value


def _refusal(message: str) -> HalluError:
    return HalluError(message, "ensemble")
