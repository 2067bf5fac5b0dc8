"""Checks one answer by every method that its inputs allow, and lists the others with what they need.

The methods stay apart: their figures are never blended into one score.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from hallu_core.checking.grounding.check import COSINE_THRESHOLD, ground
from hallu_core.checking.grounding.decide import Grounding
from hallu_core.checking.grounding.evidence.index import SourceIndex, index_sources
from hallu_core.checking.grounding.report.figures import grounding_report
from hallu_core.checking.grounding.report.rulings import Overrule
from hallu_core.checking.unsourced.consistency_report import consistency_report
from hallu_core.checking.unsourced.critic import critic_report
from hallu_core.checking.unsourced.ensemble import ensemble_report
from hallu_core.checking.unsourced.tokens import tokens_report
from hallu_core.checking.unsourced.verification import Replies, verify
from hallu_core.claims import EngineName
from hallu_core.documents import Document, distinct_names
from hallu_core.errors import HalluError
from hallu_core.inference import Job
from hallu_core.readers.tokens import read_tokens
from hallu_core.readers.vectors import read_vectors
from hallu_core.readers.verdicts import read_verdicts
from hallu_core.report import InputFile, NotRun, Report, Result

_METHODS = (
    NotRun("grounding", "Check against sources", "Give the sources that the answer should rest on."),
    NotRun("consistency", "Self-consistency", "Give other answers to the same question."),
    NotRun("tokens", "Token probabilities", "Give the API response, with its log-probabilities."),
    NotRun("verification", "Chain of verification", "Give your model’s replies to the verification prompts."),
    NotRun("critic", "A critic’s verdicts", "Give the verdicts of another judge."),
    NotRun("ensemble", "Ensemble disagreement", "Give the probabilities from several models or runs."),
)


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


def check_answer(
    given: CheckInput, index: SourceIndex | None = None, found: Grounding | None = None
) -> Job[Result]:
    """`index` saves reading `given.sources` again when only the answer has changed.

    `found` saves checking the answer against them again when only the user's rulings have.
    """
    _require_answer(given)
    reports = list(_reports_without_a_model(given))
    # First among those that may need a model, so that its quick verdicts can be shown at once.
    if given.sources:
        reports.append((yield from _against_sources(given, index, found)))
    if given.samples:
        arguments = given.answer, given.samples, given.question, given.engine, given.sample_logprobs
        reports.append((yield from consistency_report(*arguments)))
    if given.replies is not None:
        stage = yield from verify(given.answer, given.question, given.replies, given.engine)
        reports += [stage.report] if stage.report else []
    # With nothing else to say, the check against sources says that it had none.
    if not reports:
        reports.append((yield from _against_sources(given, index, found)))
    return _result(reports, given)


def _against_sources(given: CheckInput, index: SourceIndex | None, found: Grounding | None) -> Job[Report]:
    index = index_sources(given.sources) if index is None else index
    if found is None:
        found = yield from ground(given.answer, index, given.question, given.engine, given.cosine_threshold)
    return grounding_report(found, index, given.overrules)


def _require_answer(given: CheckInput) -> None:
    reads_answer = given.sources or given.samples or given.replies is not None
    stands_alone = any(text is not None for text in (given.tokens, given.critic, given.ensemble))
    if not given.answer.strip() and (reads_answer or not stands_alone):
        raise HalluError("The answer is empty. Give the text that you want checked.", "answer")
    if given.allowed and given.tokens is None:
        raise HalluError("Allowed answers need token probabilities to mask. Give those too.", "allowed")


def _reports_without_a_model(given: CheckInput) -> Iterator[Report]:
    if given.tokens is not None:
        yield tokens_report(read_tokens(given.tokens), given.allowed)
    if given.critic is not None:
        yield critic_report(read_verdicts(given.critic), given.answer or None)
    if given.ensemble is not None:
        yield ensemble_report(read_vectors(given.ensemble))


def _result(reports: Sequence[Report], given: CheckInput) -> Result:
    sources = given.sources
    ran = {report.method: report for report in reports}
    return Result(
        {item.method: ran[item.method] for item in _METHODS if item.method in ran},
        not_run=tuple(item for item in _METHODS if item.method not in ran),
        notices=tuple(warning for source in sources for warning in source.warnings),
        inputs=tuple(map(InputFile, distinct_names(sources), (source.sha256 for source in sources))),
        question=given.question,
    )
