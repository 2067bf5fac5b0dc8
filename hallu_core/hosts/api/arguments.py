"""Checks the types of a caller's arguments, so that a slip gets a `HalluError` and never a misreading."""

import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NoReturn, get_args

from hallu_core.claims import EngineName
from hallu_core.errors import HalluError

#: The name of a file or folder.
PathName = str | os.PathLike[str]
#: A `str` is the text itself, and a `Path` is a file that holds it.
Text = str | os.PathLike[str]
#: Takes what is being done, and the share of it that is done (None where that is not known).
OnProgress = Callable[[str, float | None], object]


def refuse(field: str, wanted: str, value: object) -> NoReturn:
    raise HalluError(f"“{field}” must be {wanted}, not {type(value).__name__}.", field)


def expect(field: str, value: object, kind: Any, wanted: str) -> None:
    if not isinstance(value, kind):
        refuse(field, wanted, value)


def expect_callback(field: str, value: object) -> None:
    if value is not None and not callable(value):
        refuse(field, "a function", value)


def expect_engine(engine: object) -> None:
    if engine not in get_args(EngineName):
        raise HalluError(f"{engine!r} is not an engine. Choose quick or deep.", "engine")


def as_path(field: str, value: PathName) -> Path:
    expect(field, value, str | os.PathLike, "a path")
    name = os.fsdecode(value)
    if not name or "\0" in name:
        raise HalluError(f"{name!r} is not a path. Name a file or a folder.", field)
    return Path(name)


def as_list(field: str, value: object) -> list[Any]:
    """A lone text or path counts as a list of one. A set is refused, since order decides the result."""
    if value is None:
        return []
    if isinstance(value, str | os.PathLike):
        return [value]
    if not isinstance(value, Iterable) or isinstance(value, bytes | bytearray | Mapping | set | frozenset):
        refuse(field, "a list", value)
    return list(value)
