"""Whether the separate answer to a verification question confirms the draft.

Where the plan quotes the draft's own answer, the reply must give that. Otherwise the draft's closest sentence
must give what the reply says first. The deep engine also accepts other words that NLI finds to mean the same.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from hallu_core.checking.matching.answer import gives_answer, yes_or_no
from hallu_core.checking.matching.reply import Sentence, read_phrase
from hallu_core.checking.matching.values import has_rival, is_among
from hallu_core.checking.unsourced.meaning import entailed
from hallu_core.checking.unsourced.replies import Question
from hallu_core.claims import Engine
from hallu_core.inference import Job, entail
from hallu_core.text.claims import is_refusal, split_claims

Outcome = Literal["confirmed", "differs", "unknown"]
OUTCOMES: dict[Outcome, str] = {
    "confirmed": "Confirms the draft",
    "differs": "Differs from the draft",
    "unknown": "The model does not know",
}


@dataclass(frozen=True, slots=True)
class Finding:
    question: str
    #: The draft's side: the plan's quotation, or else the closest sentence.
    drafted: str
    quoted: bool
    answer: str
    outcome: Outcome

    @property
    def failed(self) -> bool:
        return self.outcome != "confirmed"


def compare(draft: str, pairs: Sequence[tuple[Question, str]], engine: Engine) -> Job[list[Finding]]:
    """A finding for each question and its answer."""
    claims = [read_phrase(segment.text) for segment in split_claims(draft) if segment.skip is None]
    findings = []
    for question, answer in pairs:
        # A model that plans may correct its draft in passing, and then the quotation is not the draft's.
        quoted = question.expected if question.expected and _quotes(draft, question.expected) else None
        drafted = quoted or _closest(claims or [read_phrase(draft)], question.text, answer)
        outcome = yield from _outcome(question.text, drafted, quoted is not None, answer, engine)
        findings.append(Finding(question.text, drafted, quoted is not None, answer, outcome))
    return findings


def _outcome(question: str, drafted: str, quoted: bool, answer: str, engine: Engine) -> Job[Outcome]:
    if is_refusal(answer):
        return "unknown"
    asked, said, ours = read_phrase(question), read_phrase(answer), read_phrase(drafted)
    if (yes := yes_or_no(answer)) is not None:
        return "confirmed" if yes == _draft_says_yes(asked, ours) else "differs"
    new = [value for value in said.values if not is_among(value, asked.values)]
    old = [value for value in ours.values if not is_among(value, asked.values)]
    if has_rival(old, new) and not any(is_among(value, old) for value in new):
        return "differs"
    if (
        gives_answer(answer, [drafted], question)
        if quoted and _short(ours, asked)
        else _borne_out(said, ours, asked)
    ):
        return "confirmed"
    if engine == "deep":
        texts = f"{question} {answer}", f"{question} {drafted}"
        if any(map(entailed, (yield from entail([texts, texts[::-1]])))):
            return "confirmed"
    return "differs"


def _short(drafted: Sentence, asked: Sentence) -> bool:
    return sum(word.term not in asked.statement.terms for word in drafted.words) <= 4


def _quotes(draft: str, quotation: str) -> bool:
    whole, part = read_phrase(draft), read_phrase(quotation)
    return all(word.term in whole.statement.terms for word in part.words) and all(
        is_among(value, whole.values) for value in part.values
    )


def _closest(claims: Sequence[Sentence], question: str, answer: str) -> str:
    """A term that few claims have tells most about which one is meant."""
    asked, said = read_phrase(question).statement.terms, read_phrase(answer).statement.terms

    def overlap(claim: Sentence, terms: frozenset[str]) -> float:
        shared = sorted(terms & claim.statement.terms)
        return sum(1 / sum(term in other.statement.terms for other in claims) for term in shared)

    return max(claims, key=lambda claim: overlap(claim, asked | said)).statement.text


def _draft_says_yes(asked: Sentence, drafted: Sentence) -> bool:
    """A closed question restates the draft, unless it turns its polarity or changes its figure."""
    if (quoted := yes_or_no(drafted.statement.text)) is not None:
        return quoted
    return asked.negated == drafted.negated and not (
        has_rival(asked.values, drafted.values) and has_rival(drafted.values, asked.values)
    )


def _borne_out(said: Sentence, drafted: Sentence, asked: Sentence) -> bool:
    """Whether the draft has the reply's first new value or name, or failing those half of its new words."""
    if said.negated != drafted.negated:
        return False
    known = asked.statement.terms
    values = [value for value in said.values if not is_among(value, asked.values)]
    words = [word for word in said.words if word.term not in known]
    names = [name for name in said.statement.names if any(word in words for word in name.words)]
    if values and not (
        names and re.match(r"(?i)\W*(?:who|where|which|in which (?!year))", asked.statement.text)
    ):
        return is_among(values[0], drafted.values)
    if names:
        name = next((name for name in names if name.certain), names[0])
        return gives_answer(
            drafted.statement.text, [said.statement.text[name.start : name.end]], asked.statement.text
        )
    words = words or list(said.words)
    return 2 * sum(word.term in drafted.statement.terms for word in words) >= max(len(words), 1)
