"""Grades an answer against its gold answers as correct, wrong or abstained, as SimpleQA does (Wei et al. 2024).

The rules of `checking.matching` decide. A gold list that misses a right answer makes that answer wrong.
"""

from collections.abc import Sequence
from typing import Literal

from hallu_core.checking.matching.answer import gives_answer, is_literally
from hallu_core.claims import Engine
from hallu_core.inference import Job
from hallu_core.text.claims import is_refusal

Grade = Literal["correct", "wrong", "abstained"]

GRADER_CAVEAT = (
    "Answers are graded by comparing their words and values with the gold answers. A right answer in quite "
    "other words can be graded wrong, and a passing mention of the gold answer correct."
)


def grade(
    response: str, gold: Sequence[str], question: str | None, answerable: bool | None, engine: Engine
) -> Job[Grade]:
    """Where `answerable` is false, a refusal is correct and any attempt wrong."""
    refused = not response.strip() or is_refusal(response)
    if answerable is False:
        return "correct" if refused else "wrong"
    if refused and not (response.strip() and is_literally(response, gold)):
        return "abstained"
    yield from ()
    return "correct" if gives_answer(response, gold, question) else "wrong"
