"""A result in reading order: a plain sentence, the number and its kind, what to do, evidence, Prove it."""

from collections.abc import Iterator

from markupsafe import Markup

from hallu_core.render.html import charts, plots
from hallu_core.render.html.markup import Content, Medium, bullets, folded, h, join
from hallu_core.render.html.proof import proof_html
from hallu_core.render.html.tables import table_html
from hallu_core.render.numbers import show
from hallu_core.render.wording import figures_shown, kind_of
from hallu_core.report import Chart, Report, Result, Step, Table

#: Advice past this many points is folded away, so that the first thing to do stands out.
_ADVICE_SHOWN = 2
#: For each table whose rows the page can open: a button's words, its run, and the column of the row's number.
_OPENS = {
    **dict.fromkeys(("worst", "worst_wrong"), (("Open in Check", "a", 0),)),
    **dict.fromkeys(("fixed", "broken", "lost"), (("Open A", "a", 1), ("Open B", "b", 2))),
}


def result_html(result: Result, medium: Medium = "page") -> Markup:
    reports = (report_html(report, medium) for report in result.reports.values())
    return join(
        [
            subject_html(result) if medium == "file" else None,
            notices_html(result),
            reports,
            loose_ends_html(result, medium),
        ]
    )


def subject_html(result: Result) -> Markup | None:
    """What a record of a check is about: the question, and the sources by name."""
    names = [file.name for file in result.inputs] if "grounding" in result.reports else []
    lines = [
        [h("dt", "Question"), h("dd", result.question, dir="auto")] if result.question else None,
        [h("dt", "Sources"), (h("dd", h("bdi", name)) for name in names)] if names else None,
    ]
    return h("dl", (h("div", line) for line in lines if line), class_="subject") if any(lines) else None


def notices_html(result: Result) -> Markup | None:
    return bullets(result.notices, "warnings")


def loose_ends_html(result: Result, medium: Medium) -> Markup:
    """The inputs with their hashes, and what did not run."""
    hashed = (
        [h("bdi", file.name), ": SHA-256 ", h("code", file.sha256)] for file in result.inputs if file.sha256
    )
    inputs = bullets(hashed, "plain")
    missing = bullets(([h("strong", item.title), f": {item.needs}"] for item in result.not_run), "plain")
    return join(
        [
            inputs and folded("What was read", inputs, class_="aside inputs", open=medium == "file"),
            missing and folded("What did not run, and what it needs", missing, class_="aside"),
        ]
    )


def report_html(report: Report, medium: Medium = "page") -> Markup:
    content = [opening_html(report, medium), _claims(report, medium), closing_html(report, medium)]
    return h("article", content, class_=f"report {report.tone}", data_method=report.method)


def folded_report_html(report: Report, open: bool = False) -> Markup:
    """A lesser report on the page: its finding shows, and the rest opens on request."""
    title = [h("h2", report.title), h("span", report.summary)]
    body = [_tags(report), _upshot(report, "page"), _claims(report, "page"), closing_html(report, "page")]
    return folded(title, body, class_=f"report lesser {report.tone}", open=open, data_method=report.method)


def opening_html(report: Report, medium: Medium) -> Iterator[Content]:
    """All that comes before the claims."""
    yield h("div", h("h2", report.title), " ", _tags(report), class_="heading")
    yield _finding(report.summary)
    yield _upshot(report, medium)


def _claims(report: Report, medium: Medium) -> Markup | None:
    if not report.claims:
        return None
    # Imported here to keep it out of the page's first result, which has no claims.
    from hallu_core.render.html.claims import claims_html

    return claims_html(report, medium)


def _finding(summary: str) -> Markup:
    """Only the first sentence is set large."""
    first, stop, rest = summary.partition(". ")
    return h("p", h("strong", first, stop), rest, class_="finding")


def _tags(report: Report) -> Markup:
    engine = report.settings.get("engine")
    tags = [kind_of(report), *([f"{str(engine).capitalize()} engine"] if engine else [])]
    return h("p", ([h("span", tag, class_="tag"), " "] for tag in tags), class_="tags")


def _upshot(report: Report, medium: Medium) -> Iterator[Content]:
    yield _figures(report, medium)
    headline = report.step(report.figures[0]).value
    for chart in report.charts:
        if chart.kind == "gauge" and headline is not None:
            yield charts.gauge(chart, report.table(chart.table), headline, report.band)
    yield bullets(report.warnings, "warnings")
    yield _advice(report)


def closing_html(report: Report, medium: Medium) -> Iterator[Content]:
    """All that comes after the claims."""
    drawn = [chart for chart in report.charts if chart.kind != "gauge"]
    yield (_chart(chart, report) for chart in drawn)
    shown = {chart.table for chart in drawn}
    tables = [table for table in report.tables if table.rows and not table.proof and table.id not in shown]
    yield h("div", (_table(table, medium) for table in tables), class_="tables") if tables else None
    yield proof_html(report, medium)
    if report.caveats:
        yield h("div", h("h3", "Limits"), bullets(report.caveats, "plain"), class_="limits")


def _figures(report: Report, medium: Medium) -> Markup:
    (first, footnote), *others = figures_shown(report)
    hook = "score" if medium == "page" and report.method == "design_risk" else None
    number = h("strong", show(first.value, first.unit, first.exact), data_testid=hook)
    band = h("span", report.band, class_="band") if report.band else None
    tiles = (_tile(step, show(step.value, step.unit, step.exact), note) for step, note in others)
    return h("dl", _tile(first, [number, " ", band], footnote, "headline"), tiles, class_="figures")


def _tile(step: Step, value: Content, footnote: str, class_: str | None = None) -> Markup:
    small = h("small", " ", footnote) if footnote else None
    return h("div", h("dt", step.label), h("dd", value, small), class_=class_)


def _advice(report: Report) -> Markup | None:
    if not report.advice:
        return None
    cut = _ADVICE_SHOWN if len(report.advice) > _ADVICE_SHOWN + 1 else len(report.advice)
    rest = bullets(report.advice[cut:], "plain", "ol")
    more = rest and folded("More that you can do", rest, class_="aside")
    return h(
        "div", h("h3", "What to do"), (h("p", point) for point in report.advice[:cut]), more, class_="advice"
    )


def _table(table: Table, medium: Medium) -> Markup:
    if medium != "page" or table.id not in _OPENS:
        return table_html(table)
    buttons = [
        [
            h("button", words, type="button", data_of=run, data_row=str(row[column]))
            for words, run, column in _OPENS[table.id]
        ]
        for row in table.rows
    ]
    return table_html(table, buttons)


def _chart(chart: Chart, report: Report) -> Content:
    table = report.table(chart.table)
    if chart.kind in ("bars", "waterfall"):
        return (charts.bars if chart.kind == "bars" else charts.waterfall)(chart, table)
    draw = {"heat": charts.heat, "lines": plots.lines, "reliability": plots.reliability}[chart.kind]
    return [draw(chart, table), folded("The numbers behind it", table_html(table), class_="aside")]
