"""The chain of verification, from questions to revised answer, with no pasting.

Each question is put in a prompt of its own (the "factored" form of Dhuliawala et al. 2023), so one answer
cannot colour the next, and a failed call fails only its own question.
"""

from hallu_core.checking.unsourced.outcomes import compare
from hallu_core.checking.unsourced.prompts import EXAMPLE, plan_prompt, question_prompt, revision_prompt
from hallu_core.checking.unsourced.replies import Question, read_questions
from hallu_core.checking.unsourced.verification import verification_report
from hallu_core.claims import EngineName
from hallu_core.errors import HalluError
from hallu_core.inference import Failed, Job, Progress, announce, ask
from hallu_core.report import Report
from hallu_core.text.claims import count_claims

#: A plan with more questions than this for each claim is a model running on, and each would be a call.
_QUESTIONS_FOR_A_CLAIM = 10


def run_chain(draft: str, question: str | None, engine: EngineName) -> Job[Report | None]:
    """None if no plan could be had."""
    most = _QUESTIONS_FOR_A_CLAIM * count_claims(draft)
    yield from announce(Progress("Asking your model for verification questions", 0, 1))
    planned = yield from ask(plan_prompt(draft, question), lambda reply: _read_plan(reply, most))
    if isinstance(planned, Failed):
        return None
    answers: list[str | Failed] = []
    for done, asked in enumerate(planned):
        yield from announce(Progress("Asking the verification questions", done, len(planned)))
        answers.append((yield from ask(question_prompt(asked.text), str)))
    findings = yield from compare(draft, list(zip(planned, answers, strict=True)), engine)
    revision: str | Failed = ""
    # A failed call says nothing of the draft, so it is no ground for changing it.
    answered = [finding for finding in findings if finding.outcome != "error"]
    if any(finding.failed for finding in answered):
        yield from announce(Progress("Asking your model for a revision", 0, 1))
        checks = [finding.check for finding in answered]
        revision = yield from ask(revision_prompt(draft, question, checks), str)
    return verification_report(findings, "" if isinstance(revision, Failed) else revision, engine)


def _read_plan(reply: str, most: int) -> list[Question]:
    try:
        questions = list(dict.fromkeys(read_questions(reply)))
    except HalluError:
        # The reader's own advice is for someone who pastes.
        raise HalluError("it holds no whole list of verification questions") from None
    # A small model copies the prompt's example, which tests nothing in the draft.
    questions = [each for each in questions if each.text.casefold() != EXAMPLE.casefold()]
    if not questions:
        raise HalluError("it only repeats the prompt’s example")
    if len(questions) > most:
        raise HalluError(f"it lists {len(questions)} questions, and the limit for this answer is {most}")
    return questions
