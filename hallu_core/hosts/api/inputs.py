"""Turns a caller's texts and paths into what the core takes, and keeps the hash of each file that it read."""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from hallu_core.documents import Document
from hallu_core.errors import HalluError
from hallu_core.hosts.api.arguments import Text, as_path, expect
from hallu_core.hosts.api.sources import Retrieved
from hallu_core.hosts.files import file_error, open_input
from hallu_core.limits import MAX_DOCUMENT_BYTES, check_document_size, check_text_length
from hallu_core.readers.decoding import clean_text, decode_file
from hallu_core.readers.documents import pasted_document, read_document
from hallu_core.readers.kinds import is_mail, sniff
from hallu_core.report import InputFile

#: Opens the notice about a source that could not be read.
LEFT_OUT = "A source was left out."

_FILE_NAME = re.compile(r"\S{1,250}\.(?:txt|md|html?|json|csv|xlsx|pdf|docx|pptx|eml)", re.IGNORECASE)


class Inputs:
    """The inputs of one call."""

    def __init__(self) -> None:
        #: The files other than sources, which carry their own hashes.
        self.files: list[InputFile] = []
        self.notices: list[str] = []
        #: Why each source that was left out could not be read.
        self.unread: list[str] = []

    def text(self, field: str, value: Text) -> str:
        with _blaming(field):
            if isinstance(value, str):
                check_text_length(len(value), f"“{field}”")
                self._notice_file_name(field, value)
                return clean_text(value)
            path = _file(field, value)
            data, name = _read(path), clean_text(path.name)
            if sniff(data) in ("pdf", "zip") or is_mail(name, data):
                document = read_document(data, name)
                text, notices = document.text, list(document.warnings)
            else:
                text, notices = decode_file(data, name)
            self.notices += notices
            check_text_length(len(text), name)
        self.files.append(InputFile(name, hashlib.sha256(data).hexdigest()))
        return text

    def optional_text(self, field: str, value: Text | None) -> str | None:
        return None if value is None else self.text(field, value)

    def documents(self, values: Sequence[Text | Retrieved]) -> tuple[Document, ...]:
        """A file that is there but cannot be read is left out, unless that leaves no source."""
        paths = {
            at: as_path("sources", value) for at, value in enumerate(values) if isinstance(value, os.PathLike)
        }
        names = dict(zip(paths, short_names(list(paths.values())), strict=True))
        documents = []
        with _blaming("sources"):
            for at, value in enumerate(values):
                if isinstance(value, Retrieved):
                    documents.append(pasted_document(value.text, value.name or f"source {at + 1}"))
                elif isinstance(value, str):
                    self._notice_file_name("sources", value)
                    documents.append(pasted_document(value, f"source {at + 1}"))
                else:
                    documents.append(self._document(paths[at], names[at]))
            if self.unread and all(document.blank for document in documents):
                raise HalluError(" ".join(self.unread))
        return tuple(documents)

    def _document(self, path: Path, name: str) -> Document:
        try:
            return read_document(_read(path), name)
        except HalluError as error:
            if not os.path.isfile(path):  # noqa: PTH113 (`Path.is_file` raises at a name that is too long)
                raise
            self.unread.append(str(error))
            # It keeps its place, since citations count the sources.
            return Document(name, (), warnings=(f"{LEFT_OUT} {error}",))

    def _notice_file_name(self, field: str, text: str) -> None:
        if _FILE_NAME.fullmatch(text):
            self.notices.append(f"“{text}” in “{field}” was taken as text. To read that file, pass a Path.")


def short_names(paths: Sequence[Path]) -> list[str]:
    """Each file's name, without the folders that a shared report need not show, unless two names collide."""
    uses = Counter(path.name for path in set(paths))
    return [clean_text(path.name if uses[path.name] == 1 else path.as_posix()) for path in paths]


def _file(field: str, value: Text) -> Path:
    expect(field, value, os.PathLike, "text (a str) or a file (a Path)")
    return as_path(field, value)


def _read(path: Path) -> bytes:
    with open_input(path) as file:
        try:
            check_document_size(os.fstat(file.fileno()).st_size, path.name)
            # A pipe has no size, and may have no end.
            data = file.read(MAX_DOCUMENT_BYTES + 1)
        except OSError as error:
            raise file_error("read", path, error) from None
    check_document_size(len(data), path.name)
    return data


@contextmanager
def _blaming(field: str) -> Iterator[None]:
    try:
        yield
    except HalluError as error:
        error.field = error.field or field
        raise
