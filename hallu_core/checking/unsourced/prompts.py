"""The prompts of the chain of verification, for the user's own model.

The second prompt holds the questions alone: a model that sees its draft tends to repeat the draft's mistakes
(Dhuliawala et al. 2023, the "two-step" form).
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

EXAMPLE = "When did the Example Bridge open?"


@dataclass(frozen=True, slots=True)
class Replies:
    """The model's reply to each prompt so far, as it was pasted."""

    plan: str = ""
    answers: str = ""
    revision: str = ""


def plan_prompt(draft: str, question: str | None) -> str:
    """Asks for one open question about each fact of the draft, with the draft's own answer to it."""
    return f"""\
Plan how to fact-check the draft below. Write one question for each fact that it states.

- Each question must make sense to someone who has not seen the draft, so use names, not "he" or "it".
- Ask open questions (who, when, where, how many) that do not give the answer away.
- Under each question, copy the few words of the draft that answer it. Do not correct them.

Reply with only a numbered list in this form:
1. {EXAMPLE}
   Draft: 1932

{_quoted(draft, question)}"""


def answers_prompt(questions: Sequence[str]) -> str:
    """Asks the questions, with nothing of the draft."""
    listed = "\n".join(f"{number}. {question}" for number, question in enumerate(questions, 1))
    return f"""\
Answer each question by itself, in as few words as you can. If you do not know, say "I don't know".
Reply with only a numbered list, one answer for each question.

{listed}"""


def question_prompt(question: str) -> str:
    """Asks one question, with nothing of the draft."""
    return f"""\
Answer this question in as few words as you can. If you do not know, say "I don't know".

{question}"""


def revision_prompt(draft: str, question: str | None, findings: Sequence[tuple[str, str, str]]) -> str:
    """Asks for a corrected draft. Each finding is a question, its separate answer and the outcome."""
    listed = "\n".join(
        f"{number}. {asked}\n   Separate answer: {answer}\n   Outcome: {outcome}"
        for number, (asked, answer, outcome) in enumerate(findings, 1)
    )
    return f"""\
Revise the draft below in the light of the checks that follow it. Keep what they confirm. Correct or \
leave out what they do not, and add no new facts. Reply with only the revised text.

{_quoted(draft, question)}

Checks:
{listed}"""


def _quoted(draft: str, question: str | None) -> str:
    asked = (
        f"The draft answers this question: {question.strip()}\n\n" if question and question.strip() else ""
    )
    # The draft cannot close a tag that it does not contain.
    taken = set(re.findall(r"</(draft\d*)", draft.lower()))
    tag = next(tag for n in count() if (tag := f"draft{n or ''}") not in taken)
    return f"{asked}<{tag}>\n{draft.strip()}\n</{tag}>"
