"""Whether a reply gives an expected answer: it holds its words and values, and does not deny it or hedge.

These are rules, chosen on people's verdicts in EVOUNA (Wang et al. 2023). They know no synonyms, and cannot tell
an answer from a passing mention of it.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial

from hallu_core.checking.matching.hedging import hedges
from hallu_core.checking.matching.reply import Reply, Sentence, read_phrase, read_reply
from hallu_core.checking.matching.spelling import without_brackets
from hallu_core.checking.matching.values import has_rival, has_values
from hallu_core.checking.matching.wording import has_words
from hallu_core.text.claims import split_claims
from hallu_core.text.quantities import Quantity, agrees
from hallu_core.text.words import words

_YES_OR_NO = re.compile(
    r"\W*(?:(?:the )?answer(?: is)?\W+)?(?:(?P<yes>yes|true|correct|yeah|yep)|no|false|incorrect|nope)"
    r"(?:\s*(?:[^\w\s]|$|\n)(?!\s?\d)| (?=it|he|she|they|you|there|the)\b)",
    re.IGNORECASE,
)
_OPTION = re.compile(r"(?<![\w'’.-])(?:[B-HJ]|[AI](?! (?!is\b|or\b|and\b)[a-z]))(?![\w'’-]|\.\w)")


def gives_answer(reply: str, expected: Sequence[str], question: str | None = None) -> bool:
    """Whether the reply gives any one of the expected answers."""
    if is_literally(reply, expected):
        return True
    asked = read_phrase(question or "")
    read = cache(partial(read_reply, reply, question or ""))
    texts = dict.fromkeys(form for answer in expected for form in _forms(answer))
    phrases = [read_phrase(text) for text in texts]
    given = any(_gives(reply, read(phrase.negated or asked.negated), phrase, asked) for phrase in phrases)
    return given and not hedges(read(True), phrases, asked)


def is_literally(reply: str, expected: Sequence[str]) -> bool:
    """Whether the reply is an expected answer and no more, but for case, spaces and a full stop."""
    return _bare(reply) in map(_bare, expected)


def yes_or_no(text: str) -> bool | None:
    """Which of the two the text opens with, if either."""
    opening = _YES_OR_NO.match(text)
    return opening["yes"] is not None if opening else None


def _bare(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".")


def _forms(answer: str) -> Iterator[str]:
    """An answer key puts asides in brackets, and alternatives on either side of "or"."""
    plain = without_brackets(answer).strip() or answer
    yield from plain.split(" or ")


def _gives(text: str, reply: Reply, expected: Sentence, asked: Sentence) -> bool:
    written = expected.statement.text.strip(" .)")
    if (wanted := yes_or_no(written)) is not None and (yes_or_no(text) is not None or " " not in written):
        return _polarity(text) == wanted
    if re.fullmatch("[A-J]", written):
        return {
            found[0] for sentence in reply.sentences for found in _OPTION.finditer(sentence.asserted)
        } == {written}
    if not expected.words and not expected.values:
        return _has_phrase(text, expected)
    known = asked.statement.terms
    values = [value for value in expected.values if not any(agrees(value, other) for other in asked.values)]
    if not values and (expected.words or not expected.values):
        return has_words(expected, reply, known)
    return _has_values_and_names(expected, values or list(expected.values), reply, asked)


def _has_values_and_names(expected: Sentence, values: list[Quantity], reply: Reply, asked: Sentence) -> bool:
    """In "54 seats" the value is the answer; in "Henry 8" and "Apollo 11" the name is a part of it too."""
    named = any(
        expected.capitalised(word)
        and word.term not in asked.statement.terms | reply.terms
        and value.start - word.end == 1
        and not value.year
        for word in expected.words
        for value in values
    )
    worded = bool(expected.words) and has_words(expected, reply, asked.statement.terms)
    if has_values(values, expected.statement.text, reply):
        return worded or not named or all(word.term in asked.statement.terms for word in reply.words)
    new = [value for value in reply.values if not any(agrees(value, other) for other in asked.values)]
    names = any(
        expected.capitalised(word) and word.term not in asked.statement.terms for word in expected.words
    )
    return worded and names and not has_rival(values, new)


def _polarity(text: str) -> bool | None:
    """A reply without a yes or a no says no when its first claim is negated."""
    if (opening := yes_or_no(text)) is not None:
        return None if re.match(r"\W*(?:yes|no)\W+(?:and|or) (?:yes|no)\b", text, re.IGNORECASE) else opening
    claim = next((segment.text for segment in split_claims(text) if segment.skip is None), None)
    return not read_phrase(claim).negated if claim and len(words(claim)) > 1 else None


def _has_phrase(text: str, expected: Sentence) -> bool:
    """For answers such as "The Who" or "+", which have no content word."""
    phrase = expected.statement.text.strip()
    return (
        bool(phrase)
        and re.search(rf"(?<!\w){re.escape(phrase)}(?!\w)", text, re.IGNORECASE if " " in phrase else 0)
        is not None
    )
