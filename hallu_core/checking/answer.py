"""Checks one answer by every method that its inputs allow, and lists the others with what they need.

The methods stay apart: their figures are never blended into one score. Those without sources are imported
when they are first used, to keep them out of the page's start-up.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from hallu_core.checking.asked.tasks import Asking, Task
from hallu_core.checking.conversation.transcript import Transcript, ground_transcript
from hallu_core.checking.grounding.check import COSINE_THRESHOLD, ground
from hallu_core.checking.grounding.decide import Grounding
from hallu_core.checking.grounding.evidence.index import SourceIndex, index_sources
from hallu_core.checking.grounding.report.figures import grounding_report
from hallu_core.checking.grounding.report.rulings import Overrule
from hallu_core.checking.guard import why_not_passed
from hallu_core.checking.unsourced.prompts import Replies
from hallu_core.claims import EngineName
from hallu_core.documents import Document, distinct_names
from hallu_core.errors import HalluError
from hallu_core.inference import Job
from hallu_core.report import InputFile, NotRun, Report, Result
from hallu_core.text.claims import count_claims

_METHODS = (
    NotRun("grounding", "Check against sources", "Give the sources that the answer should rest on."),
    NotRun("consistency", "Self-consistency", "Give other answers to the same question."),
    NotRun("tokens", "Token probabilities", "Give the API response, with its log-probabilities."),
    NotRun("verification", "Chain of verification", "Give your model’s replies to the verification prompts."),
    NotRun("critic", "A critic’s verdicts", "Give the verdicts of another judge."),
    NotRun("ensemble", "Ensemble disagreement", "Give the probabilities from several models or runs."),
)
#: The judge is never listed as not run, since the page cannot have one.
_ORDER = ("grounding", "judge", *(item.method for item in _METHODS[1:]))


@dataclass(frozen=True, slots=True)
class CheckInput:
    """`tokens`, `critic` and `ensemble` are the text of what the user's tool wrote."""

    answer: str
    sources: Sequence[Document] = ()
    question: str | None = None
    samples: Sequence[str] = ()
    sample_logprobs: Sequence[float] | None = None
    tokens: str | None = None
    allowed: Sequence[str] = ()
    critic: str | None = None
    ensemble: str | None = None
    replies: Replies | None = None
    engine: EngineName = "quick"
    cosine_threshold: float = COSINE_THRESHOLD
    #: By a claim's position in the report.
    overrules: Mapping[int, Overrule] = field(default_factory=dict)
    #: Given where the job's driver can ask the user's own model.
    asking: Asking | None = None
    #: Set by `as_conversation`.
    transcript: Transcript | None = None

    def asks_for(self, task: Task) -> bool:
        return self.asking is not None and self.asking.wants(task, bool(self.sources))


def as_conversation(given: CheckInput, transcript: Transcript | None) -> CheckInput:
    """Where the answer is a conversation, its transcript is checked, and its messages are sources too."""
    if transcript is None:
        return given
    sources = transcript.index.documents
    return replace(given, answer=transcript.text, sources=sources, question=None, transcript=transcript)


def ground_input(given: CheckInput, index: SourceIndex) -> Job[Grounding]:
    if given.transcript:
        return ground_transcript(given.transcript, given.engine, given.cosine_threshold)
    return ground(given.answer, index, given.question, given.engine, given.cosine_threshold)


def check_answer(
    given: CheckInput, index: SourceIndex | None = None, found: Grounding | None = None
) -> Job[Result]:
    """`index` saves reading `given.sources` again when only the answer has changed.

    `found` saves checking the answer against them again when only the user's rulings have.
    """
    _require_answer(given)
    _require_tasks(given)
    reports = list(_reports_without_a_model(given))
    # First among those that may need a model, so that its quick verdicts can be shown at once.
    if given.sources:
        reports.append((yield from _against_sources(given, index, found)))
    samples = given.samples
    if given.asking:
        samples = yield from _ask_model(given, given.asking, reports)
    if samples:
        from hallu_core.checking.unsourced.consistency_report import consistency_report

        arguments = given.answer, samples, given.question, given.engine, given.sample_logprobs
        reports.append((yield from consistency_report(*arguments)))
    if given.replies is not None:
        from hallu_core.checking.unsourced.verification import verify

        stage = yield from verify(given.answer, given.question, given.replies, given.engine)
        reports += [stage.report] if stage.report else []
    # With nothing else to say, the check against sources says that it had none.
    if not reports:
        reports.append((yield from _against_sources(given, index, found)))
    return _result(reports, given)


def _ask_model(given: CheckInput, asking: Asking, reports: list[Report]) -> Job[Sequence[str]]:
    """Adds the reports that the user's model makes possible, and returns the samples, given or drawn."""
    # Imported here to keep them out of the page's start-up.
    from hallu_core.checking.asked.chain import run_chain
    from hallu_core.checking.asked.judge import judge_claims, judge_report
    from hallu_core.checking.asked.sampling import draw_samples

    if given.asks_for("judge"):
        claims = yield from judge_claims(reports[-1].claims, given.sources, given.question)
        reports.append(judge_report(given.answer, claims))
    if not count_claims(given.answer):
        return given.samples
    if given.asks_for("verification") and given.replies is None:
        chain = yield from run_chain(given.answer, given.question, given.engine)
        reports += [chain] if chain else []
    if given.asks_for("samples") and given.question and not given.samples:
        return (yield from draw_samples(given.question, asking.samples))
    return given.samples


def _deciding(given: CheckInput, ran: Mapping[str, Report]) -> list[Report]:
    """Where there are sources they decide, and otherwise the samples and a chain of the user's model."""
    if given.sources:
        usable = not all(source.blank for source in given.sources)
        return [ran.get("judge") or ran["grounding"]] if usable else []
    methods = ["consistency"]
    if given.asking:
        # With no claim to ask about, the report of `grounding` tells a refusal from the rest.
        methods.append("verification" if count_claims(given.answer) else "grounding")
    return [ran[method] for method in methods if method in ran]


def _against_sources(given: CheckInput, index: SourceIndex | None, found: Grounding | None) -> Job[Report]:
    if index is None:
        index = given.transcript.index if given.transcript else index_sources(given.sources)
    if found is None:
        found = yield from ground_input(given, index)
    return grounding_report(found, index, given.overrules)


def _require_answer(given: CheckInput) -> None:
    reads_answer = given.sources or given.samples or given.replies is not None or given.asking
    stands_alone = any(text is not None for text in (given.tokens, given.critic, given.ensemble))
    if not given.answer.strip() and (reads_answer or not stands_alone):
        raise HalluError("The answer is empty. Give the text that you want checked.", "answer")
    if given.transcript and (given.samples or given.replies is not None or given.asking):
        message = "Samples, verification and a judge are for one answer. Leave them out, or measure the file."
        raise HalluError(f"This is a conversation. {message}", "answer")
    if given.allowed and given.tokens is None:
        raise HalluError("Allowed answers need token probabilities to mask. Give those too.", "allowed")


def _require_tasks(given: CheckInput) -> None:
    named = given.asking.named if given.asking else frozenset()
    if "judge" in named and not given.sources:
        raise HalluError("A judge reads claims against sources. Give the sources too.", "ask_for")
    if "samples" in named and not (given.question and given.question.strip()):
        raise HalluError("Samples are other answers to the question. Give the question too.", "ask_for")
    if ("samples" in named and given.samples) or ("verification" in named and given.replies is not None):
        raise HalluError("You gave what your model would be asked for. Leave out one of the two.", "ask_for")


def _reports_without_a_model(given: CheckInput) -> Iterator[Report]:
    if given.tokens is not None:
        from hallu_core.checking.unsourced.tokens import tokens_report
        from hallu_core.readers.tokens import read_reply

        reply = read_reply(given.tokens)
        yield tokens_report(reply.tokens, given.allowed, reply.notices)
    if given.critic is not None:
        from hallu_core.checking.unsourced.critic import critic_report
        from hallu_core.readers.verdicts import read_verdicts

        yield critic_report(read_verdicts(given.critic), given.answer or None)
    if given.ensemble is not None:
        from hallu_core.checking.unsourced.ensemble import ensemble_report
        from hallu_core.readers.vectors import read_vectors

        yield ensemble_report(read_vectors(given.ensemble))


def _result(reports: Sequence[Report], given: CheckInput) -> Result:
    sources = [source for source in given.sources if source.message is None]
    ran = {report.method: report for report in reports}
    failure = why_not_passed(given.answer, _deciding(given, ran))
    return Result(
        {method: ran[method] for method in _ORDER if method in ran},
        not_run=tuple(item for item in _METHODS if item.method not in ran),
        notices=tuple(warning for source in sources for warning in source.warnings),
        inputs=tuple(map(InputFile, distinct_names(sources), (source.sha256 for source in sources))),
        question=given.question,
        passed=failure is None,
        failure=failure,
    )
