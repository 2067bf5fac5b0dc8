"""Reads a one-word answer such as "No" or "True" as the statement that it makes about its question."""

import re

from hallu_core.text.marks import find_marks
from hallu_core.text.markup import blanked

_ANSWERS = {
    **dict.fromkeys(("yes", "yep", "yeah", "true", "correct"), True),
    **dict.fromkeys(("no", "nope", "false", "incorrect", "not true", "not correct"), False),
}
_OPENING = re.compile(r"^(?:the )?(?:answer|statement|claim|that|this|it)(?:['’]s| is:?|:)[\s*_]+")
_FRAME = re.compile(
    r"\W*\b(?:(?:answer |reply |is (?:this|that|it|the following)(?: statement| claim)? )?(?:with )?"
    r"(?:true ?(?:or|/) ?false|yes ?(?:or|/) ?no|t/f)(?: that)?"
    r"|is (?:this|that|it|the following)(?: statement| claim)? (?:true|correct|right)"
    r"(?: that|(?=\W*[:?])))\b\W*",
    re.IGNORECASE,
)
_OPEN_QUESTION = re.compile(r"(?:what|which|who|how|why)\b", re.IGNORECASE)
_INVERTED = re.compile(
    r"(?i:is|are|was|were|do|does|did|has|have|had|can|could|will|would|should|may|must)(?:n['’]t)?\b"
)
# "Isn't it free?" asks whether it is.
_ASKS_NEGATIVELY = re.compile(r"^(\w+)n['’]t\b")
_NOT = re.compile(r"(?<=\bcan)not\b|n['’]t\b| (?:not|never|no)\b")
_MAYBE = re.compile(r"\b(?:ye[sap]|no|true|false|(?:in)?correct)", re.IGNORECASE)
_LONGEST = 200
_LONGEST_OPENING = 36


def yes_or_no(text: str) -> bool | None:
    """What a bare "Yes.", "No.", "True" or "False" says; None for any other text."""
    if len(text) > _LONGEST or not _MAYBE.search(text, 0, _LONGEST_OPENING):
        return None
    words = blanked(text, find_marks(text)).strip("*_`.!, ").lower()
    return _ANSWERS.get(_OPENING.sub("", words))


def proposition(question: str) -> str | None:
    """What a question such as "True or false: it is free." puts forward; None if it is no statement."""
    stated, frames = _FRAME.subn(" ", question)
    stated = stated.strip().rstrip("?.")
    return f"{stated}." if frames and stated and not _INVERTED.match(stated) else None


def statement_made(question: str, answer: bool) -> str | None:
    """The question's own words, denied for a no. None if it does not ask for a yes or a no."""
    asked = _ASKS_NEGATIVELY.sub(r"\1", _FRAME.sub(" ", question).strip())
    if not asked or _OPEN_QUESTION.match(asked):
        return None
    if answer:
        return asked
    affirmed = _NOT.sub("", asked, count=1)
    return affirmed if affirmed != asked else f"Not {asked[0].lower()}{asked[1:]}"
