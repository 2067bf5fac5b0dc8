"""Loads the drills and the twins: invented documents, each with an answer that holds edits.

They are model-written and model-labelled. A file has `DOMAIN:` and `QUESTION:` lines, one or more sources
under `=== SOURCE`, and the answer under `=== ANSWER`. An edit is written `{{faithful|faulty|kind}}`, and
either side may be empty. Drills are for fitting and training; twins are only ever reported on.

rows/findings.txt holds more drills, one after another, for the findings that are rare in the others. There
`=== PAGE` starts a source's next page. rows/sums.txt holds drills whose edits are all wrong sums.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from hallu_core.documents import Document, Part

_EDIT = re.compile(r"\{\{([^|{}]*)\|([^|{}]*)\|([^|{}]*)\}\}")
_SECTION = re.compile(r"^=== (?:SOURCE|ANSWER)\n", re.MULTILINE)
_PAGE_BREAK = "\n=== PAGE\n"


@dataclass(frozen=True, slots=True)
class Edit:
    """Where one side of an edit stands in an answer. An empty side has `start == end`."""

    start: int
    end: int
    kind: str

    def touches(self, start: int, end: int) -> bool:
        """Whether a stretch of the answer overlaps the edit, or holds the place of an empty one."""
        if self.start == self.end:
            return start <= self.start <= end
        return start < self.end and self.start < end


@dataclass(frozen=True, slots=True)
class Answer:
    text: str
    #: All the drill's edits in order, on whichever side this answer takes.
    edits: tuple[Edit, ...]


@dataclass(frozen=True, slots=True)
class Drill:
    #: The file's name without its ending, which is also its group for `labelled.held_out`.
    name: str
    domain: str
    question: str | None
    sources: tuple[str, ...]
    #: The answer with its edits still in braces.
    template: str

    def documents(self) -> list[Document]:
        return [_document(text, f"source {number}") for number, text in enumerate(self.sources, 1)]

    def answer(self, faulty: Collection[int] = ()) -> Answer:
        """The answer with the faulty side of the edits numbered in `faulty`. With none it is faithful."""
        text, edits, at = "", [], 0
        for number, match in enumerate(_EDIT.finditer(self.template)):
            text += self.template[at : match.start()]
            side = match[2] if number in faulty else match[1]
            edits.append(Edit(len(text), len(text) + len(side), match[3]))
            text, at = text + side, match.end()
        return Answer(text + self.template[at:], tuple(edits))

    def single_faults(self) -> list[tuple[str, Edit]]:
        """For each edit, the answer in which it alone is faulty, and where it stands there."""
        answers = [self.answer({number}) for number in range(len(self.answer().edits))]
        return [(answer.text, answer.edits[number]) for number, answer in enumerate(answers)]

    def all_faults(self) -> Answer:
        """The faulty twin: the faulty side of every edit."""
        return self.answer(range(len(self.answer().edits)))


def load_drills(data: Path, folder: Literal["drills", "twins"] = "drills") -> list[Drill]:
    return [read_drill(path.stem, path.read_text("utf-8")) for path in sorted((data / folder).glob("*.txt"))]


def load_finding_drills(files: Collection[str] = ("findings", "sums")) -> list[Drill]:
    text = "".join((Path(__file__).parent / "rows" / f"{name}.txt").read_text("utf-8") for name in files)
    drills = re.split(r"^(?=DOMAIN: )", text, flags=re.MULTILINE)[1:]
    return [read_drill(f"findings-{each.split()[1]}", each) for each in drills]


def read_drill(name: str, text: str) -> Drill:
    head, *sources, template = (section.strip("\n") for section in _SECTION.split(text))
    fields = {key: value.strip() for key, _, value in (line.partition(":") for line in head.splitlines())}
    return Drill(name, fields["DOMAIN"], fields["QUESTION"] or None, tuple(sources), template)


def _document(text: str, name: str) -> Document:
    if _PAGE_BREAK not in text:
        return Document.from_text(text, name)
    pages = enumerate(text.split(_PAGE_BREAK), 1)
    return Document(name, tuple(Part(page, f"page {number}", number) for number, page in pages))
