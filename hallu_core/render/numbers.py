"""How a number is written, the same way on the page, in the terminal and in every export."""

from hallu_core.report import Cell, Unit


def show(value: Cell, unit: Unit = "number", exact: bool = False) -> str:
    """A figure or a table cell, short enough to read at a glance unless it must be `exact`."""
    if value is None:
        return "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        return value
    if exact:
        return repr(value).removesuffix(".0")
    return _percent(value) if unit == "share" else _decimal(value, 4)


def show_exactly(value: float | None) -> str:
    """A step's value, with enough digits to follow the arithmetic by hand."""
    return "none" if value is None else _decimal(value, 6)


def _percent(share: float) -> str:
    # Rounding must not turn "rarely" into "never", nor "nearly all" into "all".
    if 0 < share < 0.0005:
        return "<0.1%"
    if 0.9995 <= share < 1:
        return ">99.9%"
    return _decimal(round(share * 100, 1), 1) + "%"


def _decimal(value: float, places: int) -> str:
    tiny = 0 < abs(value) < 10 ** (1 - places)
    if tiny or abs(value) >= 1e15:
        return f"{value:.2g}".replace("-", "−", 1 if value < 0 else 0)
    # As with a percentage, "nearly 1" must not read as 1.
    while value < 1 and round(value, places) == 1 and places > 1:
        places += 1
    return f"{value + 0:,.{places}f}".rstrip("0").rstrip(".").replace("-", "−")
