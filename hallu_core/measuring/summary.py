"""Runs every method that a tally's columns allow, the headline first, and lists the others."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from functools import partial
from types import MappingProxyType
from typing import NamedTuple

from hallu_core.measuring.gates.limits import gate_report
from hallu_core.measuring.options import MeasureOptions
from hallu_core.measuring.reports.abstention import abstention_lab
from hallu_core.measuring.reports.accounting import rows_report, unread_cells
from hallu_core.measuring.reports.accuracy import grading_report
from hallu_core.measuring.reports.agreement import (
    Labels,
    agreement_report,
    corrected_report,
    enough_labels,
    grader_report,
    read_labels,
)
from hallu_core.measuring.reports.calibration import calibration_report
from hallu_core.measuring.reports.certified import certified_report
from hallu_core.measuring.reports.checker import next_check
from hallu_core.measuring.reports.conformal import conformal_report
from hallu_core.measuring.reports.conversations import conversations_report
from hallu_core.measuring.reports.drift import FEWEST_ROWS, drift_report
from hallu_core.measuring.reports.origin import origin_report
from hallu_core.measuring.reports.rates import hallucination_report
from hallu_core.measuring.reports.retrieval import retrieval_report
from hallu_core.measuring.reports.sampling import consistency_report
from hallu_core.measuring.reports.shares import Estimate, counted
from hallu_core.measuring.reports.singleton import singleton_report
from hallu_core.measuring.rows.records import UNKNOWN
from hallu_core.measuring.rows.tally import Tally
from hallu_core.report import NotRun, Report, Result

_DEFAULTS = MeasureOptions()
_CONFIDENCE = "Give each answer a confidence, with a gold answer or a mark of whether it is correct."
_NOTHING_MEASURED = (
    "Nothing could be measured. Give the answers their sources, gold answers or confidences; if the file "
    "has them, see that those columns are mapped."
)
_NOT_RUN = (
    NotRun("hallucination", "Hallucination rate", "Give answers with their sources."),
    NotRun(
        "corrected_rate", "Corrected rate", "Give a person’s label on a random sample of the checked answers."
    ),
    NotRun("agreement", "Agreement with people", "Give a person’s label on some of the checked answers."),
    NotRun("grading", "Answers against gold", "Give answers with their gold answers."),
    NotRun(
        "retrieval", "Retrieval", "Give sources with gold answers, or retrieved and relevant passage ids."
    ),
    NotRun("calibration", "Calibration", _CONFIDENCE),
    NotRun("abstention", "When to abstain", _CONFIDENCE),
    NotRun("certified_threshold", "Certified threshold", _CONFIDENCE),
    NotRun("conformal", "Conformal sets", "Give gold answers, with option probabilities or sampled answers."),
    NotRun("consistency", "Consistency between samples", "Give other samples of each answer."),
    NotRun(
        "drift", "Drift", f"Give answers with timestamps, at least {FEWEST_ROWS} in each of two time windows."
    ),
)


class _Part(NamedTuple):
    method: str
    #: The part runs if this is true or holds anything.
    rows: object
    report: Callable[[], Report | None]
    #: The options that the report depends on.
    key: Hashable = None


def summarise(
    tally: Tally, options: MeasureOptions = _DEFAULTS, labels: Mapping[int, bool] = MappingProxyType({})
) -> Result:
    """`labels` says, by row number, whether an answer holds a hallucination; it goes before the file's.

    A second call computes only the reports whose options or labels have changed.
    """
    # Where no row could be read there are no columns either, and the bad rows are the thing to show.
    if options.by is not None and tally.count("error") < len(tally):
        tally.columns.find(options.by)
    given = tuple(labels.items())
    known = tally.remember("labels", given, lambda: read_labels(tally, labels))
    parts = _parts(tally, options, known, given)
    made = (tally.remember(part.method, part.key, part.report) for part in parts if part.rows)
    reports = {report.method: report for report in made if report}
    if (
        (corrected := reports.get("corrected_rate"))
        and enough_labels(tally, known)
        and not corrected.warnings
    ):
        reports["hallucination"] = _with_correction(reports["hallucination"], corrected, tally)
    headline = next(report for report in reports.values() if report.method != "gate")
    reports[headline.method] = _as_headline(headline, tally)
    return Result(reports, tuple(part for part in _NOT_RUN if part.method not in reports))


def _with_correction(report: Report, corrected: Report, tally: Tally) -> Report:
    """The checker's own rate comes first, so it must point to the better figure."""
    rate = Estimate(*map(corrected.step, ("rate", "rate_low", "rate_high")))
    others = (advice for advice in report.advice if advice != next_check(tally))
    return replace(
        report,
        advice=(f"Quote the corrected rate, which allows for the checker’s mistakes: {rate}.", *others),
    )


def _as_headline(report: Report, tally: Tally) -> Report:
    """Many read no further than the first figure, so it must own up to what is missing."""
    report = replace(report, warnings=(*report.warnings, *unread_cells(tally)))
    if report.method == "rows":
        return replace(report, advice=(_NOTHING_MEASURED, *report.advice))
    bad = tally.count("error")
    # The hallucination rate already lists every kind of row that it leaves out.
    if not bad or report.method == "hallucination":
        return report
    warning = f"{bad:,} of {counted(len(tally), 'row')} could not be scored. The causes are under “Rows”."
    return replace(report, warnings=(warning, *report.warnings))


def _parts(tally: Tally, options: MeasureOptions, known: Labels, given: Hashable) -> list[_Part]:
    """`given` changes whenever the labels do."""
    by, seed, share = options.by, options.seed, options.singleton_share
    marked = any(row.label != UNKNOWN for row in tally.graded)

    def on(report: Callable[[Tally, MeasureOptions], Report | None]) -> Callable[[], Report | None]:
        return partial(report, tally, options)

    return [
        _Part("gate", options.limits, on(gate_report), tuple(options.limits.items())),
        _Part(
            "hallucination", tally.checked, on(hallucination_report), (by, seed, *options.severity_weights)
        ),
        _Part("conversations", tally.conversations, partial(conversations_report, tally)),
        _Part("corrected_rate", known.random, partial(corrected_report, tally, known), given),
        _Part("agreement", known.every, partial(agreement_report, tally, known), given),
        _Part("grading", tally.graded, on(grading_report), by),
        _Part("grader_agreement", marked, partial(grader_report, tally)),
        _Part("retrieval", tally.retrieved, on(retrieval_report), (by, seed)),
        _Part("error_origin", tally.faults and tally.checked, partial(origin_report, tally)),
        _Part("calibration", tally.outcomes, on(calibration_report), (by, seed)),
        _Part("abstention", tally.outcomes, on(abstention_lab), (by, options.wrong_cost, options.threshold)),
        _Part("singleton_floor", share is not None, partial(singleton_report, share or 0), share),
        _Part(
            "certified_threshold",
            tally.outcomes,
            on(certified_report),
            (by, options.target_error, options.delta),
        ),
        _Part(
            "conformal", tally.choices, on(conformal_report), (options.set_error, options.max_set_size, seed)
        ),
        _Part("consistency", tally.sampled, on(consistency_report), (by, seed)),
        _Part("drift", tally.dated, on(drift_report), (options.window, seed)),
        _Part("rows", True, partial(rows_report, tally)),
    ]
