"""Recomputes a report's JSON steps without any of the package's code."""

import math
from decimal import ROUND_HALF_UP, Decimal

import pytest


def _half_up(value, digits):
    # Twelve decimals absorb the float error in a value that is exactly half way.
    return float(Decimal(f"{value:.12f}").quantize(Decimal(10) ** -digits, ROUND_HALF_UP))


def _close_to(value):
    return None if value is None else pytest.approx(value, rel=1e-9, abs=1e-12)


OPERATIONS = {
    "add": lambda x, p: math.fsum(x),
    "subtract": lambda x, p: x[0] - x[1],
    "multiply": lambda x, p: math.prod(x),
    "divide": lambda x, p: x[0] / x[1] if x[1] else None,
    "power": lambda x, p: x[0] ** x[1],
    "mean": lambda x, p: math.fsum(x) / len(x) if x else None,
    "max": lambda x, p: max(x),
    "min": lambda x, p: min(x),
    "clamp": lambda x, p: min(max(x[0], p["low"]), p["high"]),
    "round": lambda x, p: _half_up(x[0], p["digits"]),
    "ln": lambda x, p: math.log(x[0]),
    "exp": lambda x, p: math.exp(x[0]),
}


def assert_replays(report):
    """`report` is `Report.to_dict()`. Every derived step and every value must follow from the leaves."""
    known = {}
    for step in report["steps"]:
        inputs = [known[name] for name in step["inputs"]]
        if step["op"] in ("input", "constant", "named"):
            value = step["value"]
        else:
            value = None if None in inputs else OPERATIONS[step["op"]](inputs, step["params"])
        assert step["value"] == _close_to(value), step
        assert value is not None or step["reason"], step
        known[step["id"]] = value
    assert report["values"]
    for name, value in report["values"].items():
        assert value == _close_to(known[name]), name
