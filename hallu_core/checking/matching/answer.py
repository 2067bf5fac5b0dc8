"""Whether a reply gives an expected answer: it holds its words and values, and does not deny it or hedge.

These are rules, chosen on people's verdicts in EVOUNA (Wang et al. 2023). They know no synonyms, and cannot
tell an answer from a passing mention of it.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial

from hallu_core.checking.matching.changes import changes
from hallu_core.checking.matching.hedging import hedges
from hallu_core.checking.matching.reply import Reply, Sentence, read_phrase, read_reply
from hallu_core.checking.matching.spelling import without_brackets
from hallu_core.checking.matching.stance import says_yes
from hallu_core.checking.matching.values import has_rival, has_values, new_values
from hallu_core.checking.matching.wording import has_words
from hallu_core.text.claims import split_claims
from hallu_core.text.quantities import Quantity
from hallu_core.text.words import terms, words

#: An expected answer of more words than this is an explanation, not a name or a figure.
_LONGEST_PHRASE = 7
#: With more on both sides, besides the question's own, sharing a figure is not enough.
_FEW_CONTENT_WORDS = 4
#: Beyond this only terms are counted, since the finer rules compare every word with every other.
_LONGEST_EXPLANATION = 200
_YES_OR_NO = re.compile(
    r"\W*(?:(?:the )?answer(?: is)?\W+)?(?:(?P<yes>yes|true|correct|yeah|yep)|no|false|incorrect|nope)"
    r"(?:\.(?!\s?\d)| *(?:[^\w\s.-]|- |$|\n)| (?:it|he|she|they|you|there|the)\b)",
    re.IGNORECASE,
)
# Such as "H2O" and "C++", in which every character counts.
_CODE = re.compile(r"[A-Z]{1,4}[\d+#][A-Z\d+#]{0,12}")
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
    short = [phrase for phrase in phrases if len(phrase.statement.words) <= _LONGEST_EXPLANATION]
    return given and not hedges(read(True), short, asked)


def is_literally(reply: str, expected: Sequence[str]) -> bool:
    """Whether the reply is an expected answer and no more, but for case, spaces and a full stop."""
    return _bare(reply) in map(_bare, expected)


def opening_yes_or_no(text: str) -> bool | None:
    """Which of the two the text opens with, if either."""
    opening = _YES_OR_NO.match(text)
    return opening["yes"] is not None if opening else None


def _bare(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".")


def _forms(answer: str) -> Iterator[str]:
    """An answer key puts asides in brackets, and alternatives on either side of "or"."""
    plain = without_brackets(answer).strip() or answer
    yield from plain.split(" or ") if len(plain.split()) <= _LONGEST_PHRASE else [plain]


def _gives(text: str, reply: Reply, expected: Sentence, asked: Sentence) -> bool:
    """By the kind of answer expected: yes or no, an option's letter, a code, or words and values."""
    written = expected.statement.text.strip(" .)")
    asserted = "\n".join(sentence.asserted for sentence in reply.sentences)
    if (wanted := opening_yes_or_no(written)) is not None and (
        opening_yes_or_no(text) is not None or " " not in written
    ):
        return _polarity(text, asked) == wanted
    if re.fullmatch("[A-J]", written):
        return set(_OPTION.findall(asserted)) == {written}
    if _CODE.fullmatch(written):
        code = "[ -]?".join(map(re.escape, written))
        return re.search(rf"(?<!\w){code}(?![\w+#])", asserted, re.IGNORECASE) is not None
    if not expected.words and not expected.values:
        return _has_phrase(text, expected)
    if len(expected.statement.words) > _LONGEST_EXPLANATION:
        return 2 * len(expected.statement.terms & set(terms(text))) >= len(expected.statement.terms)
    return not changes(expected, reply) and _has_content(expected, reply, asked)


def _has_content(expected: Sentence, reply: Reply, asked: Sentence) -> bool:
    values = new_values(expected.values, asked)
    if expected.words and not values:
        return has_words(expected, reply, asked.statement.terms)
    added = (sum(word.term not in asked.statement.terms for word in each.words) for each in (expected, reply))
    if min(added) > _FEW_CONTENT_WORDS:
        rivalled = has_rival(values, new_values(reply.values, asked))
        valued = not rivalled or has_values(values, expected.statement.text, reply)
        return valued and has_words(expected, reply, asked.statement.terms)
    return _has_values_and_names(expected, values or expected.values, reply, asked)


def _has_values_and_names(
    expected: Sentence, values: Sequence[Quantity], reply: Reply, asked: Sentence
) -> bool:
    """In "54 seats" the value is the answer; in "Henry 8" and "Apollo 11" the name is a part of it too."""
    known = asked.statement.terms
    names = [word for word in expected.words if expected.capitalised(word) and word.term not in known]
    if not has_values(values, expected.statement.text, reply):
        rivalled = has_rival(values, new_values(reply.values, asked))
        return bool(names) and not rivalled and has_words(expected, reply, known)
    labelled = {value.start - 1 for value in values if not value.year}
    lacks_label = any(name.end in labelled and name.term not in reply.terms for name in names)
    return (
        not lacks_label
        or has_words(expected, reply, known)
        or all(word.term in known for word in reply.words)
    )


def _polarity(text: str, asked: Sentence) -> bool | None:
    """Without a yes or a no, a reply says no when its first claim denies what was asked or calls it false."""
    if re.match(r"\W*(?:yes|no)\W+(?:and|or) (?:yes|no)\b", text, re.IGNORECASE):
        return None
    if (opening := opening_yes_or_no(text)) is not None:
        return opening
    claim = next((segment.text for segment in split_claims(text) if segment.skip is None), None)
    if claim is None or len(words(claim)) < 2:
        return None
    calls_false = re.search(r"\b(?:false|untrue|incorrect)\b", claim, re.IGNORECASE) is not None
    return says_yes(asked.statement.text, read_phrase(claim).statement) != calls_false


def _has_phrase(text: str, expected: Sentence) -> bool:
    """For answers such as "The Who" or "+", which have no content word."""
    phrase = expected.statement.text.strip()
    case = re.IGNORECASE if " " in phrase else re.NOFLAG
    return bool(phrase and re.search(rf"(?<!\w){re.escape(phrase)}(?!\w)", text, case))
