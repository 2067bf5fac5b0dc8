"""Whether the separate answer to a verification question confirms the draft.

Where the plan quotes the draft's own answer, the reply must give that. Otherwise the draft's closest sentence
must give what the reply says first. The deep engine also accepts other words that NLI finds to mean the same.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from hallu_core.checking.grounding.engines import ENGINES
from hallu_core.checking.matching.answer import gives_answer, opening_yes_or_no
from hallu_core.checking.matching.reply import Sentence, read_phrase, read_reply
from hallu_core.checking.matching.stance import says_yes
from hallu_core.checking.matching.values import has_rival, is_among, new_values
from hallu_core.checking.unsourced.meaning import entailed
from hallu_core.checking.unsourced.replies import Question
from hallu_core.claims import EngineName
from hallu_core.inference import Failed, Job, entail
from hallu_core.text.claims import is_refusal, split_claims

#: A longer quotation holds more than the one fact that was asked about.
_FEW_WORDS = 4
_CLOSED = re.compile(
    r"(?:is|are|was|were|do|does|did|has|have|had|can|could|will|would|should|may|must|\w+n['’]t)\b"
    r"(?!.* or ).*",
    re.IGNORECASE,
)
_FOR_A_NAME = re.compile(r"\W*(?:who|where|(?:in )?which (?!year|date))", re.IGNORECASE)

Outcome = Literal["confirmed", "differs", "unknown", "error"]
OUTCOMES: dict[Outcome, str] = {
    "confirmed": "Confirms the draft",
    "differs": "Differs from the draft",
    "unknown": "The model does not know",
    "error": "No answer: the call failed",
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

    @property
    def check(self) -> tuple[str, str, str]:
        """As the prompt for a revision lists it."""
        return self.question, self.answer, OUTCOMES[self.outcome]


def compare(
    draft: str, pairs: Sequence[tuple[Question, str | Failed]], engine: EngineName
) -> Job[list[Finding]]:
    """A finding for each question and its answer."""
    claims = [read_phrase(segment.text) for segment in split_claims(draft) if segment.skip is None]
    findings = []
    for question, answer in pairs:
        # A model that plans may correct its draft in passing, and then the quotation is not the draft's.
        quoted = question.expected if question.expected and _quotes(draft, question.expected) else None
        sentences = claims or [read_phrase(draft)]
        drafted = quoted or _closest(sentences, question.text, "" if isinstance(answer, Failed) else answer)
        if isinstance(answer, Failed):
            findings.append(Finding(question.text, drafted, quoted is not None, answer.cause, "error"))
            continue
        # A few quoted words may leave out the "not" that answers a closed question.
        if quoted and _CLOSED.fullmatch(question.text):
            drafted = _closest(sentences, question.text, quoted)
        outcome = yield from _outcome(question.text, drafted, quoted is not None, answer, engine)
        findings.append(Finding(question.text, drafted, quoted is not None, answer, outcome))
    return findings


def _outcome(question: str, drafted: str, quoted: bool, answer: str, engine: EngineName) -> Job[Outcome]:
    if is_refusal(answer):
        return "unknown"
    asked, said, ours = read_phrase(question), read_phrase(answer), read_phrase(drafted)
    yes = opening_yes_or_no(answer)
    if yes is None and _CLOSED.fullmatch(question):
        yes = says_yes(question, said.statement)
    if yes is not None:
        amended = yes and _other_value(ours, said, asked)
        # The draft's own "Yes" or "No" may answer another question than this one.
        drafted_yes = says_yes(question, ours.statement, otherwise=opening_yes_or_no(drafted))
        return "confirmed" if yes == drafted_yes and not amended else "differs"
    if _other_value(ours, said, asked):
        return "differs"
    exact = quoted and _short(ours, asked)
    if gives_answer(answer, [drafted], question) if exact else _borne_out(answer, drafted, asked):
        return "confirmed"
    # "Ann or Bo" follows from "Ann", and confirms nothing.
    if ENGINES[engine].reads_meaning and " or " not in answer:
        texts = f"{question} {answer}", f"{question} {drafted}"
        if entailed((yield from entail([texts if exact else (texts[1], texts[0])]))[0]):
            return "confirmed"
    return "differs"


def _other_value(drafted: Sentence, said: Sentence, asked: Sentence) -> bool:
    """Whether the answer has a value in the place of the draft's, and none of the draft's."""
    old, new = new_values(drafted.values, asked), new_values(said.values, asked)
    if _FOR_A_NAME.match(asked.statement.text):
        return False
    return has_rival(old, new) and not any(is_among(value, old) for value in new)


def _short(drafted: Sentence, asked: Sentence) -> bool:
    return sum(word.term not in asked.statement.terms for word in drafted.words) <= _FEW_WORDS


def _quotes(draft: str, quotation: str) -> bool:
    whole, part = read_phrase(draft), read_phrase(quotation)
    return all(word.term in whole.statement.terms for word in part.words) and all(
        is_among(value, whole.values) for value in part.values
    )


def _closest(claims: Sequence[Sentence], question: str, answer: str) -> str:
    """A rare term tells most about which claim is meant, and a name least, since pronouns replace it."""
    both = read_phrase(f"{question} {answer}")
    weights = dict.fromkeys(both.statement.terms, 1.0)
    weights.update((word.term, 0.25) for word in both.words if both.capitalised(word))
    holders = Counter(term for claim in claims for term in claim.statement.terms)

    def overlap(claim: Sentence) -> float:
        return math.fsum(
            weight / holders[term] for term, weight in weights.items() if term in claim.statement.terms
        )

    return max(claims, key=overlap).statement.text


def _borne_out(answer: str, drafted: str, asked: Sentence) -> bool:
    """Whether the draft gives the first thing that the answer adds to its question."""
    question = asked.statement.text
    for sentence in read_reply(answer, question).sentences:
        if point := _first_point(sentence, asked):
            return all(gives_answer(text, [point], question) for text in (drafted, answer))
    return False


def _first_point(said: Sentence, asked: Sentence) -> str:
    """The sentence's first new value or name, or failing those all its new words."""
    text = said.statement.text
    values = new_values(said.values, asked)
    words = [word for word in said.words if word.term not in asked.statement.terms]
    names = [name for name in said.statement.names if any(word in words for word in name.words)]
    if values and not (names and _FOR_A_NAME.match(asked.statement.text)):
        return text[values[0].start : values[0].end]
    if names:
        # The first word of a sentence has a capital anyway, so it is a name only where it stands alone.
        sure = (
            name for name in names if len(name.words) > 1 or not name.opens or text.startswith(",", name.end)
        )
        name = next(sure, names[0])
        # A place goes on to its wider places: "Queens, New York".
        end = name.end
        for wider in names:
            end = wider.end if text[end : wider.start] == ", " else end
        return text[name.start : end]
    return " ".join(word.form for word in words or said.words)
