"""The Check view. A fault in one input is reported beside it, and the other checks still run.

What the worked example does not need is imported when it is first used, so that the view starts quickly.
"""

import time
from dataclasses import dataclass, replace
from typing import Any

from hallu_core.checking.answer import CheckInput, as_conversation, check_answer, ground_input
from hallu_core.checking.grounding.decide import Grounding
from hallu_core.checking.grounding.engines import ENGINES
from hallu_core.checking.grounding.evidence.index import SourceIndex
from hallu_core.checking.grounding.report.figures import grounding_report
from hallu_core.checking.grounding.report.supported import supported_only
from hallu_core.checking.unsourced.prompts import Replies
from hallu_core.errors import HalluError
from hallu_core.hosts.browser.host import Host
from hallu_core.hosts.browser.inference import run_job
from hallu_core.hosts.browser.views import forms
from hallu_core.hosts.browser.views.forms import Form, Reply, error_entry, optional_text
from hallu_core.hosts.browser.views.review import Review, on_record, review_of
from hallu_core.hosts.browser.views.sources import SOURCES, Shelf
from hallu_core.hosts.drivers import OnProgress
from hallu_core.inference import Progress
from hallu_core.readers.decoding import clean_text
from hallu_core.render.html.review import loose_work_html, review_parts
from hallu_core.report import Result

#: For each field that a result can do without, how the input looks once it is left out.
_WITHOUT: dict[str | None, dict[str, Any]] = {
    "samples": {"samples": (), "sample_logprobs": None},
    "tokens": {"tokens": None, "allowed": ()},
    "allowed": {"allowed": ()},
    "verification": {"replies": None},
    "critic": {"critic": None},
    "ensemble": {"ensemble": None},
    "engine": {"engine": "quick"},
}
#: Drawing a partial result is work too, so it may take this share of a run at most.
_DRAWING_SHARE = 0.05


@dataclass(slots=True)
class _Latest:
    """The last check against sources, so that a ruling or a note does not cost another."""

    asked: tuple[object, ...] = ()
    found: Grounding | None = None
    #: False for what a run had reached when it was stopped.
    whole: bool = False


_LATEST = _Latest()


async def check(form: Form, host: Host) -> Reply:
    shelf, errors = await SOURCES.read(form, host)
    unread = tuple(f"Left out of this check: {error['message']}" for error in errors)
    try:
        given = _input(form, shelf)
        shelf, transcript = SOURCES.with_messages(given.answer, shelf)
        given = as_conversation(given, transcript)
        if form.get("format") == "review":
            return await _saved(form, given, shelf, host)
        given, result, review = await _tolerantly(form, given, shelf, host, errors)
    except HalluError as error:
        # A file that could not be read is reported at once, even while there is no answer to check.
        if not errors or "format" in form:
            raise
        return {"errors": [*errors, error_entry(error)]}
    result = replace(result, notices=(*unread, *result.notices))
    if form.get("format") == "supported":
        grounding = result.reports.get("grounding")
        if grounding is None or not (text := supported_only(grounding)).strip():
            raise HalluError("No claim is supported by a source, so there is nothing to copy.")
        return {"text": text}
    if "format" in form:
        from hallu_core.hosts.browser.views.exports import export

        return export(result, form, "check")
    reply: Reply = {"html": _parts(result, review, shelf), "errors": errors}
    if given.replies is not None:
        from hallu_core.checking.unsourced.verification import verify

        job = verify(given.answer, given.question, given.replies, given.engine)
        stage = await run_job(job, given.engine, host)
        reply["stage"] = {"instruction": stage.instruction, "prompt": stage.prompt}
    return reply


def _input(form: Form, shelf: Shelf) -> CheckInput:
    replies = Replies(*(form.get(name, "") for name in ("plan", "answers", "revision")))
    logprobs = [forms.parse_number(line, "sample_logprobs") for line in forms.lines(form, "sample_logprobs")]
    given = CheckInput(
        clean_text(form["answer"]),
        shelf.documents,
        optional_text(form, "question"),
        samples=[clean_text(sample) for sample in form["samples"]],
        sample_logprobs=logprobs or None,
        tokens=optional_text(form, "tokens"),
        allowed=forms.lines(form, "allowed"),
        critic=optional_text(form, "critic"),
        ensemble=optional_text(form, "ensemble"),
        replies=replies if form["verifying"] or replies != Replies() else None,
        engine=form["engine"],
    )
    if not ENGINES[given.engine].reads_meaning:
        return given
    return replace(given, cosine_threshold=forms.number(form, "cosine_threshold"))


async def _tolerantly(
    form: Form, given: CheckInput, shelf: Shelf, host: Host, errors: list[Reply]
) -> tuple[CheckInput, Result, Review]:
    """Runs the check, and runs it again without any optional input that it refuses."""
    while True:
        try:
            watcher = _watcher(form, given, shelf, host)
            found = await _grounding(given, shelf.index, host, watcher)
            review = review_of(form, given.answer, found.claims if found else (), shelf.wordings)
            job = check_answer(replace(given, overrules=review.overrules), shelf.index, found)
            result = await run_job(job, given.engine, host, watcher)
            return given, _recorded(result, review) if found else result, review
        except HalluError as error:
            rest = replace(given, **_WITHOUT.get(error.field, {}))
            if rest == given or not rest.answer.strip():
                raise
            errors.append(error_entry(error))
            given = rest


def _asked(given: CheckInput, index: SourceIndex) -> tuple[object, ...]:
    return given.answer, index, given.question, given.engine, given.cosine_threshold


async def _grounding(
    given: CheckInput, index: SourceIndex, host: Host, watcher: OnProgress | None
) -> Grounding | None:
    if not ((given.sources or given.transcript) and given.answer.strip()):
        return None
    if not (_LATEST.whole and _LATEST.asked == _asked(given, index)):
        found = await run_job(ground_input(given, index), given.engine, host, watcher)
        _LATEST.asked, _LATEST.found, _LATEST.whole = _asked(given, index), found, True
    return _LATEST.found


async def _saved(form: Form, given: CheckInput, shelf: Shelf, host: Host) -> Reply:
    """Saving does not wait for a run that is under way, nor start one again that was stopped."""
    from hallu_core.hosts.browser.views.saving import save_review

    found = _LATEST.found
    if _LATEST.asked != _asked(given, shelf.index):
        found = await _grounding(replace(given, **_WITHOUT["engine"]), shelf.index, host, None)
    claims = found.claims if found else ()
    return save_review(form, claims, review_of(form, given.answer, claims, shelf.wordings), shelf, host)


def _recorded(result: Result, review: Review) -> Result:
    return replace(result, reports={**result.reports, "grounding": on_record(result["grounding"], review)})


def _parts(result: Result, review: Review, shelf: Shelf) -> Reply:
    loose = [(words, work.verdict, work.note) for words, work in review.loose]
    return {
        **review_parts(result, review.slots),
        "loose": loose_work_html(loose),
        "conversation": any(report.messages for report in result.reports.values()),
        "sources": shelf.listed(),
        "wordings": shelf.wordings,
    }


def _watcher(form: Form, given: CheckInput, shelf: Shelf, host: Host) -> OnProgress | None:
    """Shows the first verdicts at once, and each claim as the model reads it."""
    next_drawing = 0.0

    def on_progress(progress: Progress) -> None:
        nonlocal next_drawing
        update: Reply = {"label": progress.label, "done": progress.done, "total": progress.total}
        started = time.monotonic()
        if isinstance(found := progress.partial, Grounding):
            _LATEST.asked, _LATEST.found, _LATEST.whole = _asked(given, shelf.index), found, False
            if started >= next_drawing:
                review = review_of(form, given.answer, found.claims, shelf.wordings)
                result = Result.of(grounding_report(found, shelf.index, review.overrules))
                update["html"] = _parts(_recorded(result, review), review, shelf)
                next_drawing = started + (time.monotonic() - started) / _DRAWING_SHARE
        host.progress(update)

    return on_progress if ENGINES[given.engine].reads_meaning else None
