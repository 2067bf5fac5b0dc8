"""The kinds of value that flags take. Ranges are left to the core, which holds the page to the same ones."""

import math
from argparse import ArgumentTypeError
from decimal import Decimal
from pathlib import Path

from hallu_core.hosts.files import STANDARD_INPUT, STANDARD_OUTPUT


def path(text: str) -> Path:
    # An unset shell variable would otherwise stand for the current folder.
    if not text:
        raise ArgumentTypeError("the path is empty")
    return Path(text)


def input_path(text: str) -> Path:
    return STANDARD_INPUT if text == "-" else path(text)


def output_path(text: str) -> Path:
    return STANDARD_OUTPUT if text == "-" else path(text)


def number(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise ArgumentTypeError(f"{text!r} is not a number; write it with digits and a point, as in 0.5")
    return int(value) if value.is_integer() and abs(value) < 2**53 else value


def whole(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a whole number") from None


def share(text: str) -> float:
    """0.05, or the same as 5%."""
    if text.endswith("%"):
        return float(Decimal(repr(number(text[:-1]))) / 100)
    return number(text)


def percentage(text: str) -> float:
    """85, or the same as 85%."""
    return number(text.removesuffix("%"))


def numbers(text: str) -> tuple[float, ...]:
    return tuple(map(number, text.split(",")))


def pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not name or not equals:
        raise ArgumentTypeError(f"{text!r} needs a name, then =, then a value")
    return name, value
