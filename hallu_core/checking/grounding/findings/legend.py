"""Which source each number and each name in an answer's citation marks stands for.

A source answers to its position, its file's name, its id, or a label that its own text opens with. An
answer that ends in a list of its references ("[1] report.pdf") has its own numbers, which that list explains.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

from hallu_core.documents import Document
from hallu_core.text import asides, marks
from hallu_core.text.claims import Segment
from hallu_core.text.lazy import cached_property
from hallu_core.text.markup import blanked

# "[kb-17] ...", "id: kb-17", '{"doc_id": "kb-17", ...' or '<doc id="kb-17">'.
_OWN_LABEL = re.compile(
    r"\s*+(?:\[(?:(?:source|id): ?)?(?P<bracketed>[^\[\]\n]{1,80})\](?!\()"
    r"|(?:[<{][^\n]{0,80}?\s*+[\"']?)?\b(?:(?:doc(?:ument)?|source|chunk)[ _]?)?(?:id|source|file(?:_?name)?)"
    r"[\"']? ?[:=] ?[\"']?(?P<keyed>\w[\w.:#/-]{0,80}))",
    re.IGNORECASE,
)
_UNNAMED = re.compile(r"source \d+")
_UNREAD = (asides.CODE, asides.REASONING)
_ENTRY = re.compile(r"\[\^?(\d{1,3})\^?\]:? ")
_LIST_HEADING = re.compile(r"\W*+(?:sources|references|citations|footnotes)\W*+", re.IGNORECASE)


@dataclass(frozen=True)
class Legend:
    segments: Sequence[Segment]
    documents: Sequence[Document]
    #: As `SourceIndex.citable`.
    citable: Mapping[int, str] | None = None

    @cached_property
    def names(self) -> Mapping[str, tuple[int, ...]]:
        """The sources under each name or id, in lower case. Chunks of one file share its name."""
        if self.citable is not None:
            files = takewhile(lambda document: document.message is None, self.documents)
            named = {label.lower(): (number,) for number, label in self.citable.items()}
            return {**Legend(self.segments, list(files)).names, **named}
        found = defaultdict(list)
        own = [_own_label(document) for document in self.documents]
        # What only some sources open with, such as "[1]", is a part of their text.
        labelled = all(own)
        for number, document in enumerate(self.documents, 1):
            name = None if _UNNAMED.fullmatch(document.name) else document.name
            given = filter(None, (document.label, name, own[number - 1] if labelled else None))
            for form in dict.fromkeys(form for each in given for form in _forms(each.lower())):
                found[form].append(number)
        return {name: tuple(numbers) for name, numbers in found.items()}

    def named_in(self, text: str) -> Iterator[tuple[marks.Stretch, tuple[int, ...]]]:
        """Where the text names a source, and which."""
        if self._any_name:
            for found in self._any_name.finditer(text):
                yield found.span(), self.names.get(found[0].lower(), ())

    def numbered(self, number: int) -> tuple[int, ...] | None:
        """The sources that a number stands for: none if there is no such source, None if it can't be told."""
        if number in self._listed:
            return self._listed[number] or None
        if str(number) in self.names:
            return self.names[str(number)]
        if self._listed or self._counts_its_own_way:
            return None
        position = number + (0 in self._cited)
        if self.citable is not None:
            # With no retrieved passages, the numbers are those of a prompt's or a tool's own list.
            return tuple(self.citable)[position - 1 : position] if self.citable else None
        return (position,) if position <= len(self.documents) else ()

    def has_ids_like(self, written: str) -> bool:
        """Whether a source's id differs from this one only in its digits."""
        return _shape(written.lower()) in self._shapes

    @cached_property
    def _shapes(self) -> frozenset[str]:
        return frozenset(map(_shape, self.names))

    @cached_property
    def _any_name(self) -> re.Pattern[str] | None:
        names = sorted((name for name in self.names if not name.isdigit()), key=len, reverse=True)
        pattern = rf"(?<![\w.-])(?:{'|'.join(map(re.escape, names))})(?![\w-]|\.\w)"
        return re.compile(pattern, re.IGNORECASE) if names else None

    @cached_property
    def _listed(self) -> dict[int, tuple[int, ...]]:
        """The answer's own list of references, with the sources that each entry names."""
        listed: dict[int, tuple[int, ...]] = {}
        for segment in self.segments:
            entry = _ENTRY.match(segment.text)
            under_heading = any(map(_LIST_HEADING.fullmatch, segment.context))
            if not entry and not under_heading:
                continue
            named = tuple(number for _, numbers in self.named_in(segment.text) for number in numbers)
            if named or "://" in segment.text or (entry and (under_heading or "^" in entry[0])):
                listed[int(entry[1]) if entry else len(listed) + 1] = named
        # A list that names none of the sources may still follow their order.
        in_order = not any(listed.values()) and max(listed, default=0) == len(self.documents)
        return {} if in_order else listed

    @cached_property
    def _cited(self) -> frozenset[int]:
        text = "\n".join(segment.text for segment in self.segments if segment.skip not in _UNREAD)
        prose = blanked(marks.without_code(text), [mark.span() for mark in marks.own_marks(text)])
        found = re.finditer(marks.NUMBERED, prose)
        return frozenset(number for mark in found for number in marks.numbers_in(mark[mark.lastgroup or 0]))

    @cached_property
    def _counts_its_own_way(self) -> bool:
        """One number too high is a fault. Several, and as many as are in range, count something else."""
        beyond = sum(number > len(self.documents) for number in self._cited)
        return beyond >= 2 and 2 * beyond >= len(self._cited)


def _own_label(document: Document) -> str | None:
    found = _OWN_LABEL.match(document.parts[0].text) if document.parts else None
    return found["bracketed"] or found["keyed"] if found else None


def _forms(name: str) -> tuple[str, ...]:
    """A file is also cited without its folder and its ending."""
    file = name.replace("\\", "/").rpartition("/")[2]
    stem = file.rpartition(".")[0]
    return (name, file, stem) if stem and not file[len(stem) + 1 :].isdigit() else (name,)


def _shape(name: str) -> str:
    return re.sub(r"\d+", "0", name)
