"""A source, as text in parts that each know where they stand."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from hallu_core.conversations import Message

#: Ends the `place` of a running header or footer.
IN_MARGIN = ", margin"


@dataclass(frozen=True, slots=True)
class Part:
    """A page, a paragraph or a whole plain text. `place` is "page 3", "paragraph 12" or None."""

    text: str
    place: str | None = None
    #: The page of a PDF, or the slide, counted from 1.
    page: int | None = None
    #: The number printed on that page, such as "iv" or "12", where it has one.
    printed_page: str | None = None


@dataclass(frozen=True, slots=True)
class Document:
    """A source. Readers write its headings, lists and tables as Markdown, and `text.blocks` reads them."""

    name: str
    parts: tuple[Part, ...]
    #: The SHA-256 of the file's bytes; None for pasted text.
    sha256: str | None = None
    #: What could not be read, such as a scanned page.
    warnings: tuple[str, ...] = ()
    #: Its id where it came from, by which an answer may cite it.
    label: str | None = None
    #: The message that it is, in a conversation.
    message: Message | None = None

    @classmethod
    def from_text(cls, text: str, name: str) -> "Document":
        return cls(name, (Part(text),))

    @property
    def text(self) -> str:
        return "\n\n".join(part.text for part in self.parts)

    @property
    def blank(self) -> bool:
        return not any(part.text.strip() for part in self.parts)


def distinct_names(documents: Sequence[Document]) -> list[str]:
    """Each source's name, with its number where several share the name."""
    counts = Counter(document.name for document in documents)
    return [
        f"{document.name} (source {number})" if counts[document.name] > 1 else document.name
        for number, document in enumerate(documents, 1)
    ]
