"""The Check view. A fault in one input is reported beside it, and the other checks still run."""

import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from hallu_core.checking.answer import CheckInput, check_answer
from hallu_core.checking.grounding.decide import Grounding
from hallu_core.checking.grounding.evidence.index import SourceIndex
from hallu_core.checking.grounding.report.figures import grounding_report
from hallu_core.checking.grounding.report.rulings import Overrule
from hallu_core.checking.grounding.report.supported import supported_only
from hallu_core.checking.unsourced.verification import Replies, verify
from hallu_core.documents import Document
from hallu_core.errors import HalluError
from hallu_core.hosts.browser.host import Host
from hallu_core.hosts.browser.inference import run_job
from hallu_core.hosts.browser.views import forms
from hallu_core.hosts.browser.views.exports import export
from hallu_core.hosts.browser.views.forms import Form, Reply, error_entry, optional_text
from hallu_core.hosts.browser.views.sources import Sources
from hallu_core.hosts.drivers import OnProgress
from hallu_core.inference import Progress
from hallu_core.readers.decoding import clean_text
from hallu_core.render.html.result import result_html
from hallu_core.report import Result
from hallu_core.text.claims import split_claims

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

_sources = Sources()


async def check(form: Form, host: Host) -> Reply:
    documents, index, errors = await _sources.read(form, host)
    unread = tuple(f"Left out of this check: {error['message']}" for error in errors)
    given, result = await _tolerantly(_input(form, documents), index, host, errors)
    result = replace(result, notices=(*unread, *result.notices))
    grounding = result.reports.get("grounding")
    if form.get("format") == "supported":
        if grounding is None or not (text := supported_only(grounding)).strip():
            raise HalluError("No claim is supported by a source, so there is nothing to copy.")
        return {"text": text}
    if "format" in form:
        return export(result, form, "check")
    reply: Reply = {"html": result_html(result), "errors": errors}
    reply["claims"] = _keys(claim.text for claim in grounding.claims) if grounding else []
    if given.replies is not None:
        job = verify(given.answer, given.question, given.replies, given.engine)
        stage = await run_job(job, given.engine, host)
        reply["stage"] = {"instruction": stage.instruction, "prompt": stage.prompt}
    return reply


def _input(form: Form, documents: list[Document]) -> CheckInput:
    replies = Replies(*(form.get(name, "") for name in ("plan", "answers", "revision")))
    logprobs = [forms.parse_number(line, "sample_logprobs") for line in forms.lines(form, "sample_logprobs")]
    answer = clean_text(form["answer"])
    given = CheckInput(
        answer,
        documents,
        optional_text(form, "question"),
        samples=[clean_text(sample) for sample in form["samples"]],
        sample_logprobs=logprobs or None,
        tokens=optional_text(form, "tokens"),
        allowed=forms.lines(form, "allowed"),
        critic=optional_text(form, "critic"),
        ensemble=optional_text(form, "ensemble"),
        replies=replies if form["verifying"] or replies != Replies() else None,
        engine=form["engine"],
        overrules=_overrules(answer, dict(form["overrules"])),
    )
    if given.engine == "quick":
        return given
    return replace(given, cosine_threshold=forms.number(form, "cosine_threshold"))


def _keys(claims: Iterable[str]) -> list[str]:
    """A name for each claim that outlasts edits to the rest of the answer, and tells repeats apart."""
    seen: Counter[str] = Counter()
    keys = []
    for text in claims:
        seen[text] += 1
        keys.append(f"{seen[text]} {text}")
    return keys


def _overrules(answer: str, chosen: Form) -> dict[int, Overrule]:
    keys = _keys(segment.text for segment in split_claims(answer)) if chosen else []
    return {n: Overrule(**chosen[key]) for n, key in enumerate(keys) if key in chosen}


async def _tolerantly(
    given: CheckInput, index: SourceIndex, host: Host, errors: list[Reply]
) -> tuple[CheckInput, Result]:
    """Runs the check, and runs it again without any optional input that it refuses."""
    while True:
        try:
            watcher = _watcher(given, index, host) if given.engine == "deep" else None
            return given, await run_job(check_answer(given, index), given.engine, host, watcher)
        except HalluError as error:
            rest = replace(given, **_WITHOUT.get(error.field, {}))
            if rest == given or not rest.answer.strip():
                raise
            errors.append(error_entry(error))
            given = rest


def _watcher(given: CheckInput, index: SourceIndex, host: Host) -> OnProgress:
    """Shows the quick verdicts at once, and each claim as the deep engine refines it."""
    next_drawing = 0.0

    def on_progress(progress: Progress) -> None:
        nonlocal next_drawing
        update: Reply = {"label": progress.label, "done": progress.done, "total": progress.total}
        started = time.monotonic()
        if isinstance(progress.partial, Grounding) and started >= next_drawing:
            update["html"] = result_html(
                Result.of(grounding_report(progress.partial, index, given.overrules))
            )
            update["claims"] = _keys(claim.text for claim in progress.partial.claims)
            next_drawing = started + (time.monotonic() - started) / _DRAWING_SHARE
        host.progress(update)

    return on_progress
