"""Charts with two axes: lines and the reliability diagram."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup

from hallu_core.render.html.charts import column_of, numbers_of, percent
from hallu_core.render.html.markup import Content, h
from hallu_core.render.numbers import show
from hallu_core.report import Chart, Table, Unit

Points = Sequence[tuple[float, float]]


@dataclass(frozen=True, slots=True)
class Axis:
    low: float
    high: float
    ticks: tuple[tuple[float, str], ...]

    def at(self, value: float) -> float:
        return (value - self.low) / ((self.high - self.low) or 1)


def lines(chart: Chart, table: Table) -> Markup:
    xs, across = _positions(chart, table)
    series = [
        [(x, y) for x, y in zip(xs, numbers_of(table, name), strict=True) if x is not None and y is not None]
        for name in chart.y
    ]
    up = _axis([0, *(y for points in series for _, y in points)], _unit(table, chart.y[0]))
    drawn = [_line(points, across, up, f"series-{n}") for n, points in enumerate(series)]
    rules = [_rule(across.at(x), f"mark-{n}") for n, (_, x) in enumerate(chart.marks)]
    key = [(name, f"series-{n}") for n, name in enumerate(chart.y)]
    unit = _unit(table, chart.x)
    key += [(f"{label}: {show(x, unit)}", f"mark-{n}") for n, (label, x) in enumerate(chart.marks)]
    return _plot(table, chart.x, across, up, [drawn, rules], key)


def reliability(chart: Chart, table: Table) -> Markup:
    """Each bin's accuracy against its confidence; a dot's area grows with the answers in the bin."""
    axis = _axis([0, 1], "share")
    columns = (numbers_of(table, name) for name in (chart.x, *chart.y[:2]))
    bins = [(x, y, n) for x, y, n in zip(*columns, strict=True) if x is not None and y is not None and n]
    most = max((n for _, _, n in bins), default=1)
    dots = [
        h("circle", cx=percent(x), cy=percent(1 - y), r=f"{3 + 8 * math.sqrt(n / most):.1f}", class_="dot")
        for x, y, n in bins
    ]
    diagonal = _line([(0, 0), (1, 1)], axis, axis, "mark-0")
    path = _line([(x, y) for x, y, _ in bins], axis, axis, "series-0")
    key = [(chart.y[0], "series-0"), ("Perfect calibration", "mark-0")]
    return h("div", _plot(table, chart.x, axis, axis, [diagonal, path, dots], key), class_="reliability")


def _positions(chart: Chart, table: Table) -> tuple[list[float | None], Axis]:
    """Where each row stands along the x axis: at its number, or evenly spaced if it has a name."""
    unit = _unit(table, chart.x)
    if unit != "text":
        xs = numbers_of(table, chart.x)
        return xs, _axis([*(x for x in xs if x is not None), *(x for _, x in chart.marks)], unit)
    names = column_of(table, chart.x)
    last = len(names) - 1
    ticks = tuple((n, show(names[n])) for n in sorted({0, last // 2, last})) if names else ()
    return list(range(len(names))), Axis(0, last, ticks)


def _axis(values: Sequence[float], unit: Unit) -> Axis:
    """An axis over the values, with about five round ticks."""
    low, high = min(values, default=0), max(values, default=1)
    rough = ((high - low) or 1) / 5
    power = 10 ** math.floor(math.log10(rough))
    step = next(size * power for size in (1, 2, 5, 10) if size * power >= rough * 0.999)
    ticks = [n * step for n in range(math.floor(low / step), math.ceil(high / step - 1e-9) + 1)]
    return Axis(ticks[0], ticks[-1], tuple((tick, show(tick, unit)) for tick in ticks))


def _unit(table: Table, name: str) -> Unit:
    return next(column.unit for column in table.columns if column.name == name)


def _line(points: Points, across: Axis, up: Axis, class_: str) -> Markup:
    # A polyline takes no percentages, so it gets a stretched coordinate system of its own.
    path = " ".join(f"{across.at(x) * 100:.1f},{100 - up.at(y) * 100:.1f}" for x, y in points)
    return h(
        "svg", h("polyline", points=path, class_=class_), viewBox="0 0 100 100", preserveAspectRatio="none"
    )


def _rule(at: float, class_: str) -> Markup:
    return h("line", x1=percent(at), x2=percent(at), y1=0, y2="100%", class_=class_)


def _plot(
    table: Table, x_name: str, across: Axis, up: Axis, shapes: Content, key: Sequence[tuple[str, str]]
) -> Markup:
    frame = [h("text", x_name, x="50%", y="100%", dy=40, text_anchor="middle")]
    for value, label in up.ticks:
        y = percent(1 - up.at(value))
        frame.append(h("line", x1=0, x2="100%", y1=y, y2=y, class_="grid"))
        frame.append(h("text", label, x=-8, y=y, dy=4, text_anchor="end"))
    for value, label in across.ticks:
        anchor = {across.low: "start", across.high: "end"}.get(value, "middle")
        frame.append(h("text", label, x=percent(across.at(value)), y="100%", dy=20, text_anchor=anchor))
    swatches = [
        h("li", h("svg", h("line", x1=0, x2=26, y1=5, y2=5, class_=class_), aria_hidden="true"), name)
        for name, class_ in key
    ]
    drawing = h("svg", frame, shapes, role="img", aria_label=f"{table.title}. The numbers follow in a table.")
    caption = h("figcaption", h("strong", table.title), h("ul", swatches, class_="key"))
    return h("figure", caption, h("div", drawing, class_="canvas"), class_="plot")
