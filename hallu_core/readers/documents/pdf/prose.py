"""What a printed line's text says of its part in a paragraph."""

import re
from functools import lru_cache

from hallu_core.readers.documents.pdf.rows import BULLETS

#: The digits of a footnote's mark, as `markdown.superscript` writes them.
RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"

_ENDED = re.compile(rf"""[.!?:。！？]["'”’)\]]*[{RAISED}*†‡]*$""")
_OPEN_END = re.compile(
    r"(?:[,\-\u00ad\u2010]|\b(?:the|an?|of|in|on|at|to|by|for|from|with|is|are|was|were|than|and|or))$"
)
_BULLET = re.compile(rf"[{BULLETS}]\s+|[•◦▪●]")
_NUMBERED = re.compile(r"\(?(?:\d{1,3}|[a-zA-Z]|[ivxIVX]{2,5})[.)]\s|\d{1,2}(?:\.\d{1,2})+\.?\s+[A-Z“\"(]")
_FIGURE = re.compile(r" [\d.,%$€£()–—-]++(?= )")
_UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff]")


def ends_sentence(text: str) -> bool:
    return _ENDED.search(text[-10:]) is not None


def must_go_on(text: str) -> bool:
    """Whether it ends in a comma, a hyphen or a word that ends no sentence and no label."""
    return _OPEN_END.search(text[-8:]) is not None


@lru_cache(maxsize=1024)
def word_count(text: str) -> int:
    """Of words that are no figures. Chinese and Japanese have about one for every two signs."""
    words = text.count(" ") + bool(text) - len(_FIGURE.findall(f" {text} "))
    return words if text.isascii() else words + len(_UNSPACED.findall(text)) // 2


def after_bullet(text: str) -> str | None:
    bullet = _BULLET.match(text)
    return text[bullet.end() :] if bullet else None


def is_item(text: str) -> bool:
    return bool(_BULLET.match(text) or _NUMBERED.match(text))
