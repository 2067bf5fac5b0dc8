"""The Measure view: one run or two, the abstention lab, and the rows that open in Check."""

import json
from dataclasses import replace
from itertools import islice
from typing import Any

from markupsafe import Markup

from hallu_core.conversations import Turn
from hallu_core.errors import HalluError
from hallu_core.hosts.browser.host import Host
from hallu_core.hosts.browser.views import examples, runs
from hallu_core.hosts.browser.views.exports import export
from hallu_core.hosts.browser.views.forms import Form, Reply, error_entry, number, optional_text, read_each
from hallu_core.hosts.browser.views.labelling import labels_for, next_to_label
from hallu_core.hosts.browser.views.mapping import mapping_html
from hallu_core.measuring.compare.comparison import compare_runs
from hallu_core.measuring.options import MeasureOptions
from hallu_core.measuring.provenance import with_origins
from hallu_core.measuring.reports.abstention import abstention_lab
from hallu_core.measuring.reports.singleton import singleton_report
from hallu_core.measuring.summary import summarise
from hallu_core.render.html.markup import join
from hallu_core.render.html.result import folded_report_html, loose_ends_html, notices_html, report_html
from hallu_core.report import Report, Result, Table

_SHARES = ("target_error", "delta", "set_error", "threshold", "singleton_share")
_NUMBERS = ("max_set_size", "wrong_cost")
_WEIGHTS = ("critical", "major", "minor")
_CSV_LINES_A_PART = 500
_ROWS_SHOWN = 1000


async def measure(form: Form, host: Host) -> Reply:
    if form.get("b") and not form.get("a"):
        raise HalluError("Run B needs a first run to be compared with. Choose that file too.")
    files = [form[name] for name in ("a", "b") if form.get(name)]
    runs.forget_all_but(files)
    if form.get("format", "").startswith("csv"):
        # Before the settings are read: a slip in one must not keep anybody from saving their labels.
        file = form.get("b" if form["format"] == "csv-b" else "a")
        run = await runs.finished_run(file, form["engine"], host) if file else runs.example_run()
        return await _csv(run, form, host)
    options, errors = _options(form)
    if errors and "format" in form:
        raise errors[0]
    if errors:
        return {"errors": [error_entry(error) for error in errors]}
    origins = [await runs.origin_of(file, host) for file in files]
    mappings = {f["key"]: mapping_html(o.table, f["key"]) for f, o in zip(files, origins, strict=True)}
    host.progress({"label": "Scoring…", "mappings": mappings})
    try:
        done = [await runs.finished_run(file, form["engine"], host) for file in files] or [runs.example_run()]
        first, labels = done[0], labels_for(done[0], form)
        found = (
            compare_runs(first.tally, done[1].tally) if done[1:] else summarise(first.tally, options, labels)
        )
    except HalluError as error:
        if "format" in form:
            raise
        return {"mappings": mappings, "errors": [error_entry(error)]}
    result = with_origins(found, *(run.origin for run in done))
    if "format" in form:
        return export(result, form, "measure")
    return {
        # The mapping already shows how the files were read.
        "html": _html(replace(result, notices=found.notices)),
        "mappings": mappings,
        "columns": first.tally.groupable,
        "labelling": None if done[1:] else next_to_label(first, form),
    }


async def lab(form: Form, host: Host) -> Reply:
    options, errors = _options(form)
    if errors:
        return {"errors": [error_entry(error) for error in errors]}
    side = form.get("lab_run", "b") if form.get("b") else "a"
    run = runs.kept_run(form.get(side), form.get("engine", "quick"))
    report = abstention_lab(run.tally if run else None, options)
    parts = [report_html(_named(report, f"run {side.upper()}") if form.get("b") else report)]
    if options.singleton_share is not None:
        parts.append(report_html(singleton_report(options.singleton_share)))
    return {"html": join(parts)}


async def row(form: Form, host: Host) -> Reply:
    run = runs.kept_run(form.get(form["of"]), form["engine"])
    if run is None:
        raise HalluError("This file is being scored again. Try once its result is back.")
    if file := form.get(form["of"]):
        runs.receive(file, host)
    found = await run.row(form["row"], host)
    if found.turn and not found.error:
        return {
            "question": None,
            "response": _log(found.turn, found.response),
            "sources": found.sources,
            "samples": (),
        }
    return {name: getattr(found, name) for name in ("question", "response", "sources", "samples")}


def _log(turn: Turn, answer: str | None) -> str:
    """The whole conversation of a turn as JSON, a message a line."""
    lines = (
        json.dumps(message.to_dict(), ensure_ascii=False) for message in turn.whole(answer or "").messages
    )
    return "[\n" + ",\n".join(lines) + "\n]"


async def example(form: Form, host: Host) -> Reply:
    return {"text": examples.table().decode(), "name": examples.TABLE_NAME, "type": "application/jsonl"}


def _named(report: Report, run: str) -> Report:
    """With two runs, the lab must say whose rows it shows."""
    if report.settings.get("simulated"):
        return replace(
            report, warnings=(f"No row of {run} has a confidence and an outcome.", *report.warnings)
        )
    return replace(
        report,
        title=f"{report.title}: {run}",
        summary=report.summary.replace("these rows", f"the rows of {run}"),
    )


def _options(form: Form) -> tuple[MeasureOptions, list[HalluError]]:
    """From whichever of the view's fields the request holds, and what is wrong with any of them."""
    weights, errors = read_each(_WEIGHTS if "critical" in form else (), lambda name: number(form, name))

    def read(name: str) -> Any:
        whole = name == "severity_weights"
        value: Any = tuple(weights.values()) if whole else number(form, name, 1 if name in _SHARES else None)
        return getattr(MeasureOptions(**{name: value}), name)

    names = [name for name in (*_NUMBERS, *_SHARES) if name in form and _wanted(form, name)]
    given, others = read_each([*names, "severity_weights"] if weights and not errors else names, read)
    return MeasureOptions(
        by=form.get("by") or None, window=form.get("window") or None, **given
    ), others + errors


def _wanted(form: Form, name: str) -> bool:
    return name != "singleton_share" or optional_text(form, name) is not None


def _html(result: Result) -> Markup:
    """The headline in full. The rest is folded, and the lab below draws the abstention report."""
    first, *others = (
        _within_reach(report) for report in result.reports.values() if report.method != "abstention"
    )
    lesser = (folded_report_html(report, _needs_attention(report)) for report in others)
    return join([notices_html(result), report_html(first), lesser, loose_ends_html(result, "page")])


def _within_reach(report: Report) -> Report:
    """A list of every row of a large file would freeze the page."""

    def cut(table: Table) -> Table:
        if len(table.rows) <= _ROWS_SHOWN:
            return table
        note = f"The first {_ROWS_SHOWN:,} of {len(table.rows):,}. Each saved or copied result has them all."
        return replace(table, rows=table.rows[:_ROWS_SHOWN], note=f"{note} {table.note or ''}".strip())

    return replace(report, tables=tuple(map(cut, report.tables)))


def _needs_attention(report: Report) -> bool:
    if report.method == "graded_comparison":
        return report.band == "Run B is worse"
    return report.method == "conversations" or (report.method == "rows" and report.tone == "caution")


async def _csv(run: runs.Run, form: Form, host: Host) -> Reply:
    lines = run.csv_lines(labels_for(run, form))
    while part := "".join(islice(lines, _CSV_LINES_A_PART)):
        host.progress({"part": part})
        await host.pause()
    return {"text": "", "name": f"hallu-rows{form['format'].removeprefix('csv')}.csv", "type": "text/csv"}
