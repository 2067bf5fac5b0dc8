"""Checking one answer, with its sources or without."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from hallu_core.checking.answer import CheckInput, as_conversation, check_answer
from hallu_core.checking.asked.tasks import SAMPLES, Task
from hallu_core.checking.conversation.transcript import read_transcript
from hallu_core.checking.grounding.check import COSINE_THRESHOLD
from hallu_core.checking.grounding.report.rulings import Overrule
from hallu_core.checking.unsourced.prompts import Replies
from hallu_core.checking.unsourced.verification import verify
from hallu_core.claims import EngineName, Verdict
from hallu_core.errors import HalluError
from hallu_core.hosts.api.arguments import OnProgress, PathName, Text, as_list, expect, expect_engine
from hallu_core.hosts.api.asking import TIMEOUT, AskFunction, asking
from hallu_core.hosts.api.inputs import LEFT_OUT, Inputs
from hallu_core.hosts.api.progress import relay
from hallu_core.hosts.api.sources import Source, read_sources
from hallu_core.hosts.drivers import run
from hallu_core.readers.decoding import clean_text
from hallu_core.report import Result


def check(
    answer: Text | None = None,
    *,
    sources: Source | Iterable[Source] = (),
    samples: Text | Iterable[Text] = (),
    question: str | None = None,
    engine: EngineName = "quick",
    cosine_threshold: float = COSINE_THRESHOLD,
    overrules: Mapping[int, Verdict] | None = None,
    sample_logprobs: Iterable[float] | None = None,
    tokens: Text | None = None,
    allowed: str | Iterable[str] = (),
    critic: Text | None = None,
    ensemble: Text | None = None,
    plan: Text | None = None,
    plan_answers: Text | None = None,
    revision: Text | None = None,
    ask: AskFunction | None = None,
    ask_for: Task | Iterable[Task] = (),
    ask_samples: int = SAMPLES,
    ask_timeout: float = TIMEOUT,
    ask_log: PathName | None = None,
    on_progress: OnProgress | None = None,
) -> Result:
    """Runs every check that the inputs allow, and lists the others under `not_run`.

    Wherever text is taken, a `str` is the text itself and a `Path` is a file. Where a list is taken, one
    item may stand alone. The result's `passed` is for a guard, and `failure` says why it is false. Any
    number of threads may check at once, and they share one loaded engine.

    Args:
        answer: The answer to check. Only `tokens`, `critic` and `ensemble` can do without it.
        sources: What it should rest on: texts, files, dicts with `id` and `text`, or LangChain's or
            LlamaIndex's documents. A citation names one by its id, or counts them from 1 as in [2]. A file
            that cannot be read is left out with a notice, and nothing passes. Gives the report `grounding`.
        samples: Other answers to the same question. Gives `consistency`.
        question: What was asked. It lets a bare answer, such as "In 1932", be read as a statement.
        engine: quick, or deep after `models()`.
        cosine_threshold: With the deep engine, the embedding cosine below which to warn.
        overrules: Your own verdicts on claims of `grounding`, numbered from 1 as printed: `{2: "supported"}`.
        sample_logprobs: The total log-probability of the answer and then of each sample, as weights.
        tokens: An API's JSON reply with token probabilities. Gives `tokens`.
        allowed: The only answers allowed, to which those probabilities are masked.
        critic: Another checker's verdicts. Gives `critic`.
        ensemble: Several probability vectors. Gives `ensemble`.
        plan: Your model's reply to the first `verification_prompt`.
        plan_answers: Its reply to the second. With `plan`, gives `verification`.
        revision: Its reply to the third.
        ask: Your own model, as a function from a prompt to its reply. Gives `calls`.
        ask_for: What to ask it for: judge (gives `judge`), samples or verification. By default it judges
            doubtful claims where there are sources, and does the other two where there are none.
        ask_samples: How many samples to draw.
        ask_timeout: The longest wait for one reply, in seconds.
        ask_log: A file that keeps the replies. A run with the same file asks only for what it lacks.
        on_progress: Called with what is being done and the share of it that is done.

    Raises:
        HalluError: An input is empty, of the wrong type or cannot be read. Its `field` says which.
    """
    expect_engine(engine)
    expect("cosine_threshold", cosine_threshold, int | float, "a number")
    inputs = Inputs()
    request = CheckInput(
        answer=inputs.optional_text("answer", answer) or "",
        sources=inputs.documents(read_sources(sources)),
        samples=tuple(inputs.text("samples", sample) for sample in as_list("samples", samples)),
        question=_question(question),
        engine=engine,
        cosine_threshold=cosine_threshold,
        sample_logprobs=_each("sample_logprobs", sample_logprobs, int | float, "numbers") or None,
        tokens=inputs.optional_text("tokens", tokens),
        allowed=_each("allowed", allowed, str, "texts"),
        critic=inputs.optional_text("critic", critic),
        ensemble=inputs.optional_text("ensemble", ensemble),
        replies=_replies(inputs, plan, plan_answers, revision) if plan or plan_answers or revision else None,
        overrules=_overrules(overrules),
    )
    request = as_conversation(request, read_transcript(request.answer, request.sources))
    if request.sample_logprobs and not request.samples:
        raise HalluError("Log-probabilities weigh samples. Give the samples too.", "sample_logprobs")
    if request.overrules and not request.sources:
        raise HalluError("Only a check against sources can be overruled. Give the sources too.", "overrules")
    with asking(ask, ask_for, ask_samples, ask_timeout, ask_log) as asker:
        job = check_answer(replace(request, asking=asker.tasks if asker else None))
        result = run(job, engine, relay(on_progress), ask=asker.model if asker else None)
    unread = f"{LEFT_OUT} {inputs.unread[0]}" if inputs.unread else None
    failure = unread or (asker.model.failure if asker else None) or result.failure
    return replace(
        result,
        reports={**result.reports, "calls": asker.model.report()} if asker else result.reports,
        notices=(*inputs.notices, *result.notices),
        inputs=(*inputs.files, *result.inputs),
        passed=failure is None,
        failure=failure,
    )


def verification_prompt(
    answer: Text, *, question: str | None = None, plan: Text | None = None, plan_answers: Text | None = None
) -> str:
    """The next prompt of a chain of verification, to send to your own model in a new conversation.

    The first reply is the `plan`, the second the `plan_answers` and the third the `revision`. Pass those
    that you have here for the next prompt, and to `check` for the score.

    Raises:
        HalluError: A reply cannot be read, or no prompt is left because nothing needs revising.
    """
    inputs = Inputs()
    replies = _replies(inputs, plan, plan_answers, None)
    stage = run(verify(inputs.text("answer", answer), _question(question), replies, "quick"))
    if stage.prompt is None:
        raise HalluError(f"No prompt is left. {stage.instruction}")
    return stage.prompt


def _question(question: str | None) -> str | None:
    expect("question", question, str | None, "text")
    return clean_text(question) if question else None


def _overrules(verdicts: Mapping[int, Verdict] | None) -> dict[int, Overrule]:
    expect("overrules", verdicts, Mapping | None, "a dict from claims’ numbers to verdicts")
    overrules: dict[int, Overrule] = {}
    for number, verdict in (verdicts or {}).items():
        expect("overrules", number, int, "keyed by claims’ numbers")
        overrules[number - 1] = Overrule(verdict, None)
    return overrules


def _each(field: str, values: object, kind: Any, wanted: str) -> tuple[Any, ...]:
    items = tuple(as_list(field, values))
    for item in items:
        expect(field, item, kind, f"made of {wanted}")
    return items


def _replies(inputs: Inputs, plan: Text | None, answers: Text | None, revision: Text | None) -> Replies:
    replies = {"plan": plan, "plan_answers": answers, "revision": revision}
    return Replies(*(inputs.optional_text(field, reply) or "" for field, reply in replies.items()))
