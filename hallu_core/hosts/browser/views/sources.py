"""The Check view's sources. Each is read and indexed once, so that editing the answer is quick."""

import hashlib
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from hallu_core.checking.conversation.transcript import Transcript, read_transcript
from hallu_core.checking.grounding.evidence.index import SourceIndex, index_sources
from hallu_core.documents import Document, distinct_names
from hallu_core.errors import HalluError
from hallu_core.hosts.browser.host import Host
from hallu_core.hosts.browser.views.forms import Form, Reply, error_entry
from hallu_core.hosts.browser.views.review_file import is_review, stored_document
from hallu_core.limits import check_document_size
from hallu_core.readers.documents import pasted_document, read_document
from hallu_core.readers.kinds import HEAD_BYTES, bundles_for


@dataclass(frozen=True, slots=True)
class Shelf:
    """The readable sources of one check."""

    index: SourceIndex
    #: For each source, the page's key for its file; None for pasted text.
    keys: Sequence[str | None] = ()
    #: For each source, a name for its exact text, on which offsets depend.
    ids: Sequence[str] = ()
    #: Names for the words of the sources and the question, on which a ruling rests.
    wordings: Sequence[str] = ()

    @property
    def documents(self) -> tuple[Document, ...]:
        return self.index.documents

    def listed(self) -> list[Reply]:
        """What the page needs to offer each source."""
        columns = zip(self.ids, distinct_names(self.documents), self.keys, strict=True)
        return [{"id": id, "name": name, "key": key} for id, name, key in columns]


@dataclass(slots=True)
class Sources:
    """What the last check read. A source that the user has removed is forgotten at the next one."""

    files: dict[str, Document | HalluError] = field(default_factory=dict)
    shelf: Shelf = field(default_factory=lambda: Shelf(index_sources(())))
    #: With the messages of a conversation, if the answer is one: all that the page may ask to see.
    shown: Shelf = field(default_factory=lambda: Shelf(index_sources(())))
    _transcribed: tuple[str, SourceIndex, Transcript | None] | None = None

    def with_messages(self, answer: str, shelf: Shelf) -> tuple[Shelf, Transcript | None]:
        """Its messages are sources too, so a ruling does not pass to a log whose tools said otherwise."""
        if self._transcribed is None or self._transcribed[:2] != (answer, shelf.index):
            self._transcribed = answer, shelf.index, read_transcript(answer, shelf.documents)
        self.shown, transcript = shelf, self._transcribed[2]
        if transcript:
            added = transcript.index.documents[len(shelf.documents) :]
            ids = [*shelf.ids, *(_digest(f"{document.name} {document.text}") for document in added)]
            wordings = [*shelf.wordings, *wordings_of(document.text for document in added)]
            self.shown = Shelf(transcript.index, [*shelf.keys, *[None] * len(added)], ids, wordings)
        return self.shown, transcript

    async def read(self, form: Form, host: Host) -> tuple[Shelf, list[Reply]]:
        """The readable sources, and an error for each file that could not be read."""
        documents = [pasted_document(text, f"source {n}") for n, text in enumerate(form["sources"], 1)]
        keys: list[str | None] = [None] * len(documents)
        chosen = {file["key"]: file for file in form["files"]}
        self.files = {key: found for key, found in self.files.items() if key in chosen}
        errors = []
        for key, file in chosen.items():
            try:
                documents.append(await self._document(file, host))
                keys.append(key)
            except HalluError as error:
                errors.append(error_entry(error, key))
        if tuple(documents) != self.shelf.documents:
            ids = [_digest(f"{document.sha256} {document.text}") for document in documents]
            self.shelf = Shelf(
                index_sources(documents), keys, ids, wordings_of(each.text for each in documents)
            )
        wordings = [*self.shelf.wordings, *wordings_of([form.get("question", "")])]
        return replace(self.shelf, keys=keys, wordings=wordings), errors

    async def _document(self, file: Form, host: Host) -> Document:
        key, name = file["key"], file["name"]
        if key not in self.files:
            host.progress({"label": f"Reading {name}…"})
            await host.pause()
            # A reader that failed to load may load next time, so that error is not kept.
            if not file["stored"]:
                await load_reader(key, name, host)
            self.files[key] = _read(key, name, file["stored"], host)
        found = self.files[key]
        if isinstance(found, HalluError):
            raise found
        return found


#: Those of the open Check view.
SOURCES = Sources()


def wordings_of(texts: Iterable[str]) -> list[str]:
    """A name for the words of each text. A change of spacing leaves a ruling as good as it was."""
    return [_digest(" ".join(text.split())) for text in texts if text.strip()]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def _read(key: str, name: str, stored: bool, host: Host) -> Document | HalluError:
    """A `stored` file holds a source as a saved review had it."""
    try:
        with host.open(key) as file:
            check_document_size(file.seek(0, io.SEEK_END), name)
            file.seek(0)
            data = file.read()
        if stored:
            return stored_document(data)
        if is_review(data):
            raise HalluError(f"{name} is a saved review. Remove it here, and use “Open a review”.")
        return read_document(data, name)
    except HalluError as error:
        return error


async def load_reader(key: str, name: str, host: Host) -> None:
    with host.open(key) as file:
        bundles = bundles_for(name, file.read(HEAD_BYTES))
    for bundle in bundles:
        await host.need(bundle)
