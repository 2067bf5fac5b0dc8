"""Sources as a retriever returns them: dicts, and LangChain's and LlamaIndex's objects.

They are known by their attributes, so neither library is imported.
"""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any, Protocol

from hallu_core.errors import HalluError
from hallu_core.hosts.api.arguments import Text, as_list, refuse
from hallu_core.readers.decoding import clean_text
from hallu_core.readers.fields.cells import document_text


class _HasPageContent(Protocol):
    @property
    def page_content(self) -> str: ...


class _HasContent(Protocol):
    def get_content(self) -> str: ...


Source = Text | Mapping[str, Any] | _HasPageContent | _HasContent

_TEXT = ("text", "page_content")
_ID = ("id", "node_id", "id_")
#: Where the libraries' loaders put a file's name.
_ORIGIN = ("source", "file_name")


@dataclass(frozen=True, slots=True)
class Retrieved:
    text: str
    name: str | None


def read_sources(sources: Source | Iterable[Source]) -> list[Text | Retrieved]:
    # The libraries' objects are iterable themselves, over their fields.
    alone = isinstance(sources, Mapping) or _is_document(sources)
    return [_source(value) for value in ([sources] if alone else as_list("sources", sources))]


def _is_document(value: object) -> bool:
    return any(hasattr(value, name) for name in (*_TEXT, "get_content", "node"))


def _source(value: Any) -> Text | Retrieved:
    if isinstance(value, str | os.PathLike):
        return value
    if not isinstance(value, Mapping) and not _is_document(value):
        refuse("sources", "text (a str), a file (a Path), a dict or a document object", value)
    # LlamaIndex wraps each node with its score.
    node = value["node"] if isinstance(value, Mapping) and isinstance(value.get("node"), Mapping) else value
    text = _first(node, _TEXT) if isinstance(node, Mapping) else document_text(node)
    if not isinstance(text, str):
        raise HalluError("A source has no text. Write each as {“id”: …, “text”: …}, with a str.", "sources")
    return Retrieved(text, _name(getattr(node, "node", node)))


def _name(value: object) -> str | None:
    """Its id, or else where it came from."""
    metadata = _first(value, ("metadata",)) or {}
    for holder, fields in ((value, _ID), (metadata, ("id", *_ORIGIN))):
        if (name := _first(holder, fields)) is not None and str(name).strip():
            return clean_text(name.as_posix() if isinstance(name, PurePath) else str(name))
    return None


def _first(value: object, fields: Iterable[str]) -> Any:
    found = (value.get(name) if isinstance(value, Mapping) else getattr(value, name, None) for name in fields)
    return next((each for each in found if each is not None), None)
