"""Saves the Check view as one file, and turns such a file back into what the page holds."""

import base64
import hashlib
import io
import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from hallu_core.checking.conversation.transcript import read_transcript
from hallu_core.claims import Claim
from hallu_core.documents import Document
from hallu_core.errors import HalluError
from hallu_core.hosts.browser.host import Host
from hallu_core.hosts.browser.views.forms import Form, Reply
from hallu_core.hosts.browser.views.review import Review, Work, claim_keys
from hallu_core.hosts.browser.views.review_file import (
    FORMAT,
    OTHER_INPUTS,
    damaged,
    document_of,
    read_review,
)
from hallu_core.hosts.browser.views.sources import Shelf, wordings_of
from hallu_core.limits import MAX_REVIEW_BYTES, MAX_REVIEW_PDF_BYTES, megabytes
from hallu_core.readers.documents import pasted_document
from hallu_core.readers.kinds import sniff
from hallu_core.report import plain
from hallu_core.version import __version__

_CLAIM_FIELDS = ("start", "end", "text", "context", "verdict", "risk", "reasons", "working", "evidence")


def save_review(form: Form, claims: Sequence[Claim], review: Review, shelf: Shelf, host: Host) -> Reply:
    """`claims` are the checker's own."""
    left_out: list[str] = []
    saved = {
        "hallu_review": FORMAT,
        "version": __version__,
        "saved": form["date"],
        "engine": form["engine"],
        "question": form.get("question", ""),
        "answer": form["answer"],
        "claims": [_claim(claim, review.work[n], n in review.stale) for n, claim in enumerate(claims)],
        "corrections": plain(review.corrections),
        "samples": form["samples"],
        "other_inputs": {name: form.get(name, "") for name in OTHER_INPUTS},
        "pasted_sources": form["sources"],
        "files": list(_files(form, shelf, host, left_out)),
    }
    text = json.dumps(saved, ensure_ascii=False, indent=1)
    if len(text.encode(errors="replace")) > MAX_REVIEW_BYTES:
        raise HalluError(
            f"This review is larger than the limit of {megabytes(MAX_REVIEW_BYTES)}. "
            "Remove the sources that it does not need, or save it as HTML."
        )
    return {"text": text, "name": "hallu-review.json", "type": "application/json", "notices": left_out}


async def open_review(form: Form, host: Host) -> Reply:
    """Changes nothing: the page takes the reply in, and then asks for a check as ever."""
    name = form["name"]
    with host.open("review") as file:
        if file.seek(0, io.SEEK_END) > MAX_REVIEW_BYTES:
            raise HalluError(
                f"{name} is larger than a saved review can be ({megabytes(MAX_REVIEW_BYTES)}). "
                "Choose a file that “Save review” made."
            )
        file.seek(0)
        saved = read_review(file.read(), name)
    pasted = [pasted_document(text, name) for text in saved["pasted_sources"]]
    documents = [*pasted, *map(document_of, saved["files"])]
    if transcript := read_transcript(saved["answer"], documents):
        documents = list(transcript.index.documents)
    wordings = wordings_of([*(document.text for document in documents), saved["question"]])
    keys = claim_keys([(claim["text"], claim["context"]) for claim in saved["claims"]])
    return {
        "texts": {"answer": saved["answer"], "question": saved["question"], **saved["other_inputs"]},
        "sources": saved["pasted_sources"],
        "samples": saved["samples"],
        "files": [_for_page(file, name) for file in saved["files"]],
        "rulings": [[key, _work(claim, wordings)] for key, claim in zip(keys, saved["claims"], strict=True)],
        "corrections": saved["corrections"],
        "engine": saved["engine"],
        "about": f"Opened {name}, saved on {saved['saved']} by Hallu {saved['version']} "
        f"with the {saved['engine']} engine.",
    }


def _claim(claim: Claim, work: Work | None, stale: bool) -> dict[str, Any]:
    ruled = work and (work.verdict or work.severity)
    ruling = {"verdict": work.verdict, "severity": work.severity, "stale": stale} if work and ruled else None
    said = {name: plain(getattr(claim, name)) for name in _CLAIM_FIELDS}
    return {**said, "ruling": ruling, "note": work.note if work else ""}


def _work(claim: Mapping[str, Any], wordings: Sequence[str]) -> Any:
    ruling = claim["ruling"] or {}
    sources = None if ruling.get("stale") else wordings
    return plain(
        Work(claim["verdict"], sources, ruling.get("verdict"), ruling.get("severity"), claim["note"])
    )


def _files(form: Form, shelf: Shelf, host: Host, left_out: list[str]) -> Iterator[dict[str, Any]]:
    """Each file as Hallu read it and, while there is room, a PDF's own bytes for drawing its pages."""
    originals = {file["key"]: file["original"] for file in form["files"]}
    room = MAX_REVIEW_PDF_BYTES
    for key, document in zip(shelf.keys, shelf.documents, strict=True):
        if key is None:
            continue
        try:
            pdf = _pdf(document, originals[key], room, host)
        except HalluError as error:
            left_out.append(f"Only the text of {document.name} was saved, not its pages. {error}")
            pdf = b""
        room -= len(pdf)
        fields = {name: plain(getattr(document, name)) for name in ("name", "sha256", "warnings", "parts")}
        yield {**fields, "pdf": base64.b64encode(pdf).decode() or None}


def _pdf(document: Document, key: str | None, room: int, host: Host) -> bytes:
    if key is None or not any(part.page for part in document.parts):
        return b""
    with host.open(key) as file:
        data = file.read(room + 1)
    if sniff(data) != "pdf":
        return b""
    if len(data) > room:
        raise HalluError(f"A review holds at most {megabytes(MAX_REVIEW_PDF_BYTES)} of PDF files.")
    return data


def _for_page(file: Mapping[str, Any], name: str) -> Reply:
    """A PDF must be the very file whose text was checked, or its pages would be false evidence."""
    try:
        pdf = base64.b64decode(file["pdf"] or "", validate=True)
    except ValueError:
        raise damaged(name, f"its copy of {file['name']} cannot be read") from None
    if pdf and hashlib.sha256(pdf).hexdigest() != file["sha256"]:
        raise damaged(name, f"its copy of {file['name']} is not the file that was checked")
    return {"name": file["name"], "stored": json.dumps({**file, "pdf": None}), "pdf": file["pdf"]}
