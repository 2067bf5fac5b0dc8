"""Undoes the line breaks of a printed page, so that a sentence is one line again.

A PDF does not say where a paragraph ends. A line that fills its column with prose is taken to go on.
"""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

_FULL_SHARE = 0.75
_NARROWEST_COLUMN = 35
_ITEM = re.compile(r"[-–•◦▪*\uf0b7]\s|\(?(?:\d{1,2}|[a-z])[.)]\s|[A-Z][\w ]{0,25}: ")
_ENDED = re.compile(r"""[.!?:。！？]["'”’)\]]*$""")
_BROKEN_WORD = re.compile(r"\b([^\W\d_]{2,40}+)- ?\n([^\W\d_]++)")
_WORD = re.compile(r"[^\W\d_]++(?:-[^\W\d_]++)?")
_SUFFIX = re.compile(r"(?:[st]ion|ment|ing|ity|ties|ness|ture|tive|ence|ance|ly|tions|ments)")


def unwrap_pages(pages: Sequence[str]) -> list[str]:
    vocabulary = {word for page in pages for word in _WORD.findall(page.lower())}
    # Many programs break only at a typed hyphen. A broken word that is whole elsewhere shows otherwise.
    hyphenates = any(
        (start + end).lower() in vocabulary for page in pages for start, end in _BROKEN_WORD.findall(page)
    )

    def mend(broken: re.Match[str]) -> str:
        start, end = broken.groups()
        typed = f"{start}-{end}".lower() in vocabulary or not end.islower()
        return start + end if not typed and (hyphenates or _SUFFIX.fullmatch(end)) else f"{start}-{end}"

    return [_unwrap(page, mend).replace("\u00ad\n", "").replace("\u00ad", "") for page in pages]


def _unwrap(page: str, mend: Callable[[re.Match[str]], str]) -> str:
    lines = [line.strip() for line in page.split("\n")]
    # Not the longest line, which may be a title across two columns.
    column = sorted(map(len, lines))[len(lines) * 9 // 10]
    full = max(_NARROWEST_COLUMN, _FULL_SHARE * column)
    pieces = [
        line + (" " if len(line) >= full and _goes_on(line, after) else "\n")
        for line, after in pairwise(lines)
    ]
    return _BROKEN_WORD.sub(mend, "".join(pieces) + lines[-1])


def _goes_on(line: str, after: str) -> bool:
    if not after or line.endswith(("-", "\u00ad")) or _ENDED.search(line[-10:]) or _ITEM.match(after):
        return False
    # A row of a table has many figures or labels, and few plain words. Scripts without case have none.
    words = line.split()
    prose = sum(word[0].isalpha() and not word[0].isupper() for word in words) * 2 >= len(words)
    both_end_in_figures = line[-1] in "0123456789%" and after[-1] in "0123456789%"
    return prose and not both_end_in_figures
