"""A source, as text in parts that each know where they stand."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Part:
    """A page, a paragraph or a whole plain text. `place` is "page 3", "paragraph 12" or None."""

    text: str
    place: str | None = None


@dataclass(frozen=True, slots=True)
class Document:
    """A source. JSON and tables stay as text (JSON, or a Markdown table): the checker reads them as facts."""

    name: str
    parts: tuple[Part, ...]
    #: The SHA-256 of the file's bytes; None for pasted text.
    sha256: str | None = None
    #: What could not be read, such as a scanned page.
    warnings: tuple[str, ...] = ()

    @classmethod
    def from_text(cls, text: str, name: str) -> "Document":
        return cls(name, (Part(text),))

    @property
    def text(self) -> str:
        return "\n\n".join(part.text for part in self.parts)

    @property
    def blank(self) -> bool:
        return not any(part.text.strip() for part in self.parts)
