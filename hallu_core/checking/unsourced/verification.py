"""The chain of verification (Dhuliawala et al. 2023), with replies that the user brings.

The model plans questions about its draft, answers them without seeing it, and revises it. The score is failed
÷ all questions. The separate answers come from the same model, so they can repeat its mistake.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from hallu_core.checking.grounding.engines import ENGINES
from hallu_core.checking.unsourced.outcomes import OUTCOMES, Finding, compare
from hallu_core.checking.unsourced.prompts import Replies, answers_prompt, plan_prompt, revision_prompt
from hallu_core.checking.unsourced.replies import read_answers, read_questions
from hallu_core.claims import EngineName
from hallu_core.errors import HalluError
from hallu_core.inference import Job
from hallu_core.report import Column, Report, Table
from hallu_core.trace import Trace

StageName = Literal["plan", "answers", "revision", "done"]

_INSTRUCTIONS: dict[StageName, str] = {
    "plan": "Give this prompt to your model, and bring back its list of questions.",
    "answers": "Give this prompt to your model in a new chat, so that it cannot see its draft, and bring "
    "back its answers.",
    "revision": "To have the draft corrected, give this prompt to your model, and bring back its revision.",
    "done": "The chain is complete.",
}


@dataclass(frozen=True, slots=True)
class Stage:
    """Where the chain stands. `name` is the field of `Replies` that the reply to `prompt` goes in."""

    name: StageName
    prompt: str | None
    #: There as soon as the questions are answered.
    report: Report | None = None

    @property
    def instruction(self) -> str:
        return _INSTRUCTIONS[self.name]


def verify(answer: str, question: str | None, replies: Replies, engine: EngineName) -> Job[Stage]:
    """The next prompt for the draft `answer`, and the report when the replies allow one."""
    _require_order(answer, replies)
    if not replies.plan.strip():
        return Stage("plan", plan_prompt(answer, question))
    questions = read_questions(replies.plan)
    if not replies.answers.strip():
        return Stage("answers", answers_prompt([asked.text for asked in questions]))
    pairs = list(zip(questions, read_answers(replies.answers, questions), strict=True))
    findings = yield from compare(answer, pairs, engine)
    report = verification_report(findings, replies.revision.strip(), engine)
    if replies.revision.strip() or not any(finding.failed for finding in findings):
        return Stage("done", None, report)
    checks = [finding.check for finding in findings]
    return Stage("revision", revision_prompt(answer, question, checks), report)


def _require_order(answer: str, replies: Replies) -> None:
    if not answer.strip():
        raise HalluError("The answer is empty. Give the draft that you want verified.", "answer")
    if replies.answers.strip() and not replies.plan.strip():
        raise HalluError("There are answers but no plan. Give the list of questions too.", "verification")
    if replies.revision.strip() and not replies.answers.strip():
        raise HalluError(
            "There is a revision but no answers. Give the answers to the questions too.", "verification"
        )


def verification_report(findings: Sequence[Finding], revision: str, engine: EngineName) -> Report:
    failed = sum(finding.failed for finding in findings)
    trace = Trace()
    counts = (
        trace.count("failed", "Questions failed", failed),
        trace.count("questions", "Questions asked", len(findings)),
    )
    trace.divide("score", "Share of questions failed", *counts, "share")
    columns = (Column("Question"), Column("The draft says"), Column("Asked apart"), Column("Outcome"))
    rows = tuple((item.question, item.drafted, item.answer, OUTCOMES[item.outcome]) for item in findings)
    tables = [Table("questions", "Each verification question", columns, rows)]
    if revision:
        note = "The revision has not been checked. Check it as a new answer."
        tables.append(
            Table("revision", "Your model’s revision", (Column("Revised answer"),), ((revision,),), note)
        )
    return Report(
        method="verification",
        title="Chain of verification",
        kind="judgement",
        summary=_summary(failed, len(findings)),
        steps=trace.steps,
        figures=("score", "failed", "questions"),
        higher_is_worse=True,
        tone="caution" if failed else "neutral",
        advice=("Where the two answers differ, either may be the wrong one. Look those facts up.",)
        if failed
        else (),
        warnings=_warnings(findings),
        caveats=(
            "The model checks itself, so it can repeat a mistake, and a fact that it asked nothing about is "
            "not checked.",
            "A question fails unless its answer confirms the draft, so “I don’t know” fails too.",
        ),
        tables=tuple(tables),
        settings=ENGINES[engine].settings,
    )


def _summary(failed: int, asked: int) -> str:
    facts = (
        "the one fact" if asked == 1 else f"{failed} of the {asked} facts" if failed else f"all {asked} facts"
    )
    verb = "did not confirm" if failed else "confirmed"
    return f"Asked apart from its draft, the model {verb} {facts} tested."


def _warnings(findings: Sequence[Finding]) -> tuple[str, ...]:
    unquoted = sum(not finding.quoted for finding in findings)
    if not unquoted:
        return ()
    return (
        f"For {unquoted} of {len(findings)} questions the plan did not quote the draft, so the answer was "
        "compared with the draft’s closest sentence. That is less exact: read those rows yourself.",
    )
