"""Whether a reply only lists the expected answer among guesses: "Paris or Lyon", "maybe 1968, maybe 1969"."""

import re
from collections.abc import Sequence

from hallu_core.checking.matching.reply import Reply, Sentence, read_phrase
from hallu_core.checking.matching.spelling import without_brackets
from hallu_core.checking.matching.values import has_rival, is_among, new_values
from hallu_core.checking.matching.wording import among
from hallu_core.text.words import Word

_DOUBT = re.compile(
    r"\b(?:either|maybe|perhaps|possibly|probably|(?:could|might|may)(?: \w+)? (?:be|have been)|not sure)\b",
    re.IGNORECASE,
)
_CHOICE = re.compile(
    r"\bor\b|, (?:maybe|perhaps|possibly)\b|\bone of(?: these| the following)?:"
    r"|\b(?:candidates|possibilities|possible answers) (?:are|include)",
    re.IGNORECASE,
)
_BETWEEN = re.compile(rf"{_CHOICE.pattern}|\band\b|(?<!\d),|,(?! ?\d{{3}}\b)|;", re.IGNORECASE)
_LONGEST_GUESS = 3


def hedges(reply: Reply, expected: Sequence[Sentence], asked: Sentence) -> bool:
    """Whether every sentence that mentions an expected answer offers a rival beside it."""
    mentioning = [sentence for sentence in reply.sentences if _mentions(sentence, expected, asked)]
    return bool(mentioning) and all(_offers_rival(sentence, expected, asked) for sentence in mentioning)


def _mentions(sentence: Sentence, expected: Sequence[Sentence], asked: Sentence) -> bool:
    return any(
        any(among(word, phrase.words) for word in _new(sentence, asked) or sentence.words)
        or any(is_among(value, phrase.values) for value in sentence.values)
        for phrase in expected
    )


def _offers_rival(sentence: Sentence, expected: Sequence[Sentence], asked: Sentence) -> bool:
    # "Mumbai (or Bombay)" and "Mumbai, or Bombay" give another name for one thing.
    text = without_brackets(sentence.statement.text)
    doubts = _DOUBT.search(text) is not None
    # Three or more values and nothing else are guesses too, where one value is expected.
    listing = (
        len(sentence.values) > 2 and not sentence.words and sum(len(each.values) for each in expected) == 1
    )
    if not (listing or _CHOICE.search(text)) or (not doubts and text.count(",") == 1 and ", or " in text):
        return False
    options = [read_phrase(_DOUBT.sub(" ", part)) for part in _BETWEEN.split(text)]
    right = [option for option in options if _mentions(option, expected, asked)]
    others = [option for option in options if option not in right]
    if any(len(_new(option, asked)) > _LONGEST_GUESS for option in options):
        return False
    values = [value for option in others for value in new_values(option.values, asked)]
    if has_rival([value for phrase in expected for value in phrase.values], values):
        return True
    # Common nouns joined by "or" are usually near synonyms: "a purse or handbag".
    bare = len(sentence.statement.words) <= 2 * len(options) + 1
    return bool(right) and any(
        doubts or bare or option.capitalised(word) for option in others for word in _new(option, asked)
    )


def _new(sentence: Sentence, asked: Sentence) -> list[Word]:
    return [word for word in sentence.words if word.term not in asked.statement.terms]
