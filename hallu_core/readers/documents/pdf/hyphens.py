"""Joins printed lines, and takes out the hyphens that only the printer put at their ends."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

_BROKEN_WORD = re.compile(r"\b([^\W\d_]{2,40}+)-\n([^\W\d_]++)")
_WORD = re.compile(r"[^\W\d_]++(?:-[^\W\d_]++)?")
_SUFFIX = re.compile(r"(?:[st]ion|ment|ing|ity|ties|ness|ture|tive|ence|ance|ly|tions|ments)")
_UNSPACED = re.compile("[\u2e80-\u30ff\u3400-\u9fff\uff00-\uffef]")


def joined_lines(lines: Iterable[str]) -> str:
    """One line, but for a break after each word that ends in a hyphen. `Hyphens.mend` decides on those."""
    pieces: list[str] = []
    for line in filter(None, lines):
        before = pieces[-1] if pieces else ""
        if before.endswith("\u00ad"):
            pieces[-1] = before[:-1]
        elif before[-1:] in ("-", "\u2010") and before[-2:-1].isalnum():
            pieces.append("\n")
        elif before and not (_UNSPACED.match(before[-1]) and _UNSPACED.match(line)):
            pieces.append(" ")
        pieces.append(line)
    return "".join(pieces)


class Hyphens:
    """Decides by how the rest of the document spells a word."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts

    @cached_property
    def _words(self) -> set[str]:
        whole = (_BROKEN_WORD.sub("", text) if "-\n" in text else text for text in self._texts)
        return set(_WORD.findall(" ".join({word for text in whole for word in text.lower().split()})))

    @cached_property
    def _printer_breaks(self) -> bool:
        """Many programs break only at a typed hyphen. A broken word that is whole elsewhere belies it."""
        broken = (pair for text in self._texts if "-\n" in text for pair in _BROKEN_WORD.findall(text))
        return any((start + end).lower() in self._words for start, end in broken)

    def mend(self, text: str) -> str:
        # A soft hyphen that is left stood inside a line. It was printed, so it is a real one.
        text = text.replace("\u00ad", "-").replace("\u2010", "-")
        return _BROKEN_WORD.sub(self._whole, text).replace("-\n", "-") if "-\n" in text else text

    def _whole(self, broken: re.Match[str]) -> str:
        start, end = broken.groups()
        typed = f"{start}-{end}".lower() in self._words or not end.islower()
        if (start + end).lower() not in self._words and min(len(start), len(end)) > 3:
            # Two words that the document uses, and never as one.
            typed = typed or {start.lower(), end} <= self._words
        added = not typed and (self._printer_breaks or _SUFFIX.fullmatch(end))
        return start + end if added else f"{start}-{end}"
