"""Charts that read like text: the gauge, bars inside a table, and the token heat map.

Positions are percentages and there is no viewBox, so labels keep their size at any width. Colour comes from
classes, because the page's content security policy allows no inline style.
"""

from collections.abc import Sequence

from markupsafe import Markup

from hallu_core.render.html.markup import h
from hallu_core.render.html.tables import table_html
from hallu_core.render.numbers import show
from hallu_core.report import Cell, Chart, Table

_BAND_TONES = ("good", "caution", "bad", "severe")
#: The lowest probability of each shade of the heat map, from the palest.
_SHADES = (0.9, 0.7, 0.5, 0.2, 0)


def column_of(table: Table, name: str) -> list[Cell]:
    position = [column.name for column in table.columns].index(name)
    return [row[position] for row in table.rows]


def numbers_of(table: Table, name: str) -> list[float | None]:
    return [cell if isinstance(cell, int | float) else None for cell in column_of(table, name)]


def percent(share: float) -> str:
    return f"{share * 100:.2f}%"


def gauge(chart: Chart, table: Table, value: float, band: str | None) -> Markup:
    ends = [end or 0 for end in numbers_of(table, chart.y[0])]
    top = ends[-1]
    shapes = []
    for name, start, end, tone in zip(column_of(table, chart.x), [0, *ends], ends, _BAND_TONES, strict=False):
        classes = f"{tone} current" if name == band else tone
        x, width = percent(start / top), percent((end - start) / top)
        shapes.append(h("rect", x=x, y=14, width=width, height=14, rx=5, class_=classes))
        middle = percent((start + end) / 2 / top)
        shapes.append(h("text", show(name), x=middle, y=48, text_anchor="middle", class_=classes))
    at = percent(value / top)
    needle = [h("line", x1=at, x2=at, y1=8, y2=32), h("circle", cx=at, cy=7, r=5)]
    label = f"{show(value)} on a scale to {show(top)}, in the band {band}"
    return h("svg", shapes, h("g", needle, class_="needle"), class_="gauge", role="img", aria_label=label)


def waterfall(chart: Chart, table: Table) -> Markup:
    """Each row's bar shows the running total, with what the row added or took away set apart."""
    totals = [total or 0 for total in numbers_of(table, chart.y[0])]
    top = max(*totals, 1)
    drawings = []
    for before, after in zip([totals[0], *totals], totals, strict=False):
        kept = min(before, after)
        change = _bar(kept / top, max(before, after) / top, "added" if after > before else "removed")
        drawings.append(_strip([_bar(0, kept / top, "kept"), change if after != before else None]))
    return table_html(table, drawings, chart.y[0])


def bars(chart: Chart, table: Table) -> Markup:
    """One bar for each row, with a whisker for its interval where it has one."""
    values, *interval = (numbers_of(table, name) for name in chart.y)
    known = [value for column in (values, *interval) for value in column if value is not None]
    low, high = min([0, *known]), max([0, *known])

    def at(value: float) -> float:
        return (value - low) / ((high - low) or 1)

    drawings = []
    for value, *ends in zip(values, *interval, strict=True):
        shapes = [] if value is None else [_bar(at(min(0, value)), at(max(0, value)), "value")]
        if len(ends) == 2 and ends[0] is not None and ends[1] is not None:
            shapes.append(h("line", x1=percent(at(ends[0])), x2=percent(at(ends[1])), y1=8, y2=8))
        drawings.append(_strip(shapes))
    return table_html(table, drawings, chart.y[0])


def heat(chart: Chart, table: Table) -> Markup:
    tokens = [
        h("span", show(token), class_=_shade(probability), title=show(probability, "share"))
        for token, probability in zip(column_of(table, chart.x), numbers_of(table, chart.y[0]), strict=True)
    ]
    key = [
        h("span", f"{show(low, 'share')} and up" if low else "lower", class_=_shade(low)) for low in _SHADES
    ]
    text = h("p", tokens, class_="marked", dir="auto")
    return h("figure", text, h("figcaption", "Probability of each token: ", key), class_="heat")


def _shade(probability: float | None) -> str:
    if probability is None:
        return "shade-unknown"
    return f"shade-{next(shade for shade, low in enumerate(_SHADES) if probability >= low)}"


def _bar(start: float, end: float, class_: str) -> Markup:
    return h("rect", x=percent(start), width=percent(end - start), y=1, height=14, rx=2, class_=class_)


def _strip(shapes: Sequence[Markup | None]) -> Markup:
    return h("svg", shapes, class_="strip", aria_hidden="true")
