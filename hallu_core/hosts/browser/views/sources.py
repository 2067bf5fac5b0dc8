"""The Check view's sources. Each is read and indexed once, so that editing the answer is quick."""

import io
from dataclasses import dataclass, field

from hallu_core.checking.grounding.evidence.index import SourceIndex, index_sources
from hallu_core.documents import Document
from hallu_core.errors import HalluError
from hallu_core.hosts.browser.host import Host
from hallu_core.hosts.browser.views.forms import Form, Reply, error_entry
from hallu_core.limits import check_document_size
from hallu_core.readers.documents import pasted_document, read_document
from hallu_core.readers.kinds import HEAD_BYTES, bundles_for


@dataclass(slots=True)
class Sources:
    """What the last check read. A source that the user has removed is forgotten at the next one."""

    files: dict[str, Document | HalluError] = field(default_factory=dict)
    documents: list[Document] = field(default_factory=list)
    index: SourceIndex | None = None

    async def read(self, form: Form, host: Host) -> tuple[list[Document], SourceIndex, list[Reply]]:
        """The readable sources, their index, and an error for each file that could not be read."""
        documents = [pasted_document(text, f"source {n}") for n, text in enumerate(form["sources"], 1)]
        chosen = {file["key"]: file["name"] for file in form["files"]}
        self.files = {key: found for key, found in self.files.items() if key in chosen}
        errors = []
        for key, name in chosen.items():
            try:
                documents.append(await self._document(key, name, host))
            except HalluError as error:
                errors.append(error_entry(error, key))
        if self.index is None or documents != self.documents:
            self.documents, self.index = documents, index_sources(documents)
        return documents, self.index, errors

    async def _document(self, key: str, name: str, host: Host) -> Document:
        if key not in self.files:
            host.progress({"label": f"Reading {name}…"})
            await host.pause()
            # A reader that failed to load may load next time, so that error is not kept.
            await load_reader(key, name, host)
            self.files[key] = _read(key, name, host)
        found = self.files[key]
        if isinstance(found, HalluError):
            raise found
        return found


def _read(key: str, name: str, host: Host) -> Document | HalluError:
    try:
        with host.open(key) as file:
            check_document_size(file.seek(0, io.SEEK_END), name)
            file.seek(0)
            return read_document(file.read(), name)
    except HalluError as error:
        return error


async def load_reader(key: str, name: str, host: Host) -> None:
    with host.open(key) as file:
        bundles = bundles_for(name, file.read(HEAD_BYTES))
    for bundle in bundles:
        await host.need(bundle)
