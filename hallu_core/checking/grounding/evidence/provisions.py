"""The numbered clauses of the sources, such as "4.2" and "4.2(a)", and the passages that stand in each."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from hallu_core.checking.grounding.evidence.index import Passage, SourceIndex

_NOUN = r"(?i:(?:sub-?)?(?:clause|section)|article|paragraph|rule|§)"
_NUMBER = r"\d{1,3}(?:\.\d{1,3}){0,4}|(?-i:[IVX]{1,6})"
#: How a claim names one.
CITED = re.compile(rf"(?<!\w){_NOUN} ?(?P<number>(?:{_NUMBER})(?: ?\([a-z]{{1,4}}\)){{0,2}})(?!\w|[.,]\d)")

_LABEL = re.compile(
    rf"^[ \t]*+(?P<rank>#{{1,6}} )?(?:(?:{_NOUN} ?)?(?P<number>{_NUMBER})(?:[.)]\s|\s++(?=[A-Z“\"(–—-]))"
    r"|\(?(?P<letter>[a-z]|[ivx]{2,4})[.)]\s|(?(rank)|(?!)))",
    re.MULTILINE,
)


@lru_cache(maxsize=1)
def provisions(index: SourceIndex) -> dict[str, list[Passage]]:
    """The passages under each number. One in "4.2(a)" is also in "4.2" and in "4"."""
    passages = index.citable_passages()
    sources = {passage.source for passage in passages}
    labels = {source: list(_labels(index.documents[source - 1].text)) for source in sources}
    found = defaultdict(list)
    for passage in passages:
        own = labels[passage.source]
        at = bisect_right(own, passage.evidence.start or 0, key=lambda label: label[0])
        for number in own[at - 1][1] if at else ():
            found[number].append(passage)
    return dict(found)


def _labels(text: str) -> Iterator[tuple[int, list[str]]]:
    """Where each label stands, and the numbers that hold from there on. A heading without one ends them."""
    #: The numbers by the indentation of their labels.
    numbers: list[tuple[int, str]] = []
    for label in _LABEL.finditer(text):
        indent = -1 if label["rank"] else len(label[0]) - len(label[0].lstrip())
        if label["letter"] and numbers:
            yield label.start(), [*_within(numbers), f"{numbers[-1][1]}({label['letter']})"]
        elif not label["letter"]:
            numbers = [each for each in numbers if each[0] < indent]
            numbers += [(indent, label["number"])] if label["number"] else []
            yield label.start(), _within(numbers)


def _within(numbers: list[tuple[int, str]]) -> list[str]:
    parts = [number.split(".") for _, number in numbers]
    return list(dict.fromkeys(".".join(each[:end]) for each in parts for end in range(1, len(each) + 1)))
