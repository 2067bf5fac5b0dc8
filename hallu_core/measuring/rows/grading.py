"""Grades an answer against gold as correct, wrong or abstained, as SimpleQA does (Wei et al. 2024).

The rules of `checking.matching` decide, and the deep engine also accepts an answer in other words when NLI is
sure of it. A gold list that misses a right answer makes that answer wrong.
"""

import re
from collections.abc import Sequence
from typing import Literal

from hallu_core.checking.grounding.engines import ENGINES
from hallu_core.checking.matching.answer import gives_answer, is_literally
from hallu_core.claims import EngineName
from hallu_core.inference import Job, entail
from hallu_core.text.claims import is_refusal, split_claims
from hallu_core.text.quantities import find_quantities
from hallu_core.text.words import terms

Grade = Literal["correct", "wrong", "abstained"]

GRADER_CAVEAT = (
    "Answers are graded by comparing their words and values with the gold answers. A right answer in quite "
    "other words can be graded wrong, and a passing mention of the gold answer correct."
)

#: On EVOUNA's fit rows, people accepted two in three of the answers above this entailment.
_SURE = 0.9
_OPENING_CLAIMS = 2
#: Answer keys put the usual name first, and each further alias is another chance of a false match.
_ALIASES = 2
#: What a program writes in place of an answer: "[no output]", "<error>", "{{response}}", "Error: timed out".
_PLACEHOLDER = re.compile(
    r"""[\[<({]{1,2}[^\[\]<>(){}"]{1,100}[\]>)}]{1,2}|\w*(?:error|exception): .*"""
    r"|no (?:answer|response|output|result)\b[\w ]{0,40}\.?",
    re.IGNORECASE,
)
#: In terms. A longer gold answer may hold a placeholder's words by chance.
_LONGEST_NAME = 5


def grade(
    response: str, gold: Sequence[str], question: str | None, answerable: bool | None, engine: EngineName
) -> Job[Grade]:
    """Where `answerable` is false, a refusal is correct and any attempt wrong."""
    refused = not response.strip() or is_refusal(response)
    if answerable is False:
        return "correct" if refused else "wrong"
    if refused and not (response.strip() and is_literally(response, gold)):
        return "abstained"
    if _PLACEHOLDER.fullmatch(response.strip()):
        said = set(terms(response))
        gold = [each for each in gold if len(terms(each)) <= _LONGEST_NAME or said.issuperset(terms(each))]
    if gives_answer(response, gold, question):
        return "correct"
    reworded = ENGINES[engine].reads_meaning and (yield from _implies_gold(response, gold, question or ""))
    return "correct" if reworded else "wrong"


def _implies_gold(response: str, gold: Sequence[str], question: str) -> Job[bool]:
    """Whether the response's opening claims say a gold answer in other words."""
    known = set(terms(question))
    said = set(terms(response)) - known
    # Where the rules had a shared word or a value to go on, they judge better than a small model does.
    unjudged = (
        answer for answer in gold[:_ALIASES] if said.isdisjoint(terms(answer)) and not find_quantities(answer)
    )
    opening = [segment.text for segment in split_claims(response) if segment.skip is None][:_OPENING_CLAIMS]
    premise = " ".join([question, *opening]).strip()
    pairs = [(premise, f"{question} {answer}".strip()) for answer in unjudged]
    readings = (yield from entail(pairs)) if opening and pairs else []
    return any(reading.entailment >= _SURE for reading in readings)
