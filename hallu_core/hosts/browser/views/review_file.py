"""The shape of a saved review, and how it is read. docs/review.md describes the format."""

import json
import re
from collections.abc import Mapping
from typing import Any, get_args

from hallu_core.claims import EngineName, Severity, Verdict
from hallu_core.documents import Document, Part
from hallu_core.errors import HalluError
from hallu_core.readers.decoding import clean_text
from hallu_core.readers.json_values import parse_json

#: The version of the format. Fields may be added under one version; none is removed or redefined.
FORMAT = 1
#: The fields of the Check view that the checks without sources read.
OTHER_INPUTS = ("sample_logprobs", "tokens", "allowed", "plan", "answers", "revision", "critic", "ensemble")

_OPENING = re.compile(rb'(?:\xef\xbb\xbf)?\s*+\{\s*+"hallu_review"')
_VERDICT = frozenset(get_args(Verdict))
_UNCHANGED = "Nothing here was changed."

# A type, a set of values, a list of one shape, an object, or a tuple of shapes to choose from.
_FILE = {
    "name": str,
    "sha256": (str, None),
    "warnings": [str],
    "parts": [{"text": str, "place": (str, None), "page": (int, None), "printed_page": (str, None)}],
    "pdf": (str, None),
}
_RULING = {"verdict": (_VERDICT, None), "severity": (frozenset(get_args(Severity)), None), "stale": bool}
_REVIEW = {
    "version": str,
    "saved": str,
    "engine": frozenset(get_args(EngineName)),
    "question": str,
    "answer": str,
    "pasted_sources": [str],
    "files": [_FILE],
    "claims": [
        {"text": str, "context": (str, None), "verdict": _VERDICT, "ruling": (_RULING, None), "note": str}
    ],
    "corrections": [{"was": str, "now": str, "checker": _VERDICT, "note": str}],
    "samples": [str],
    "other_inputs": dict.fromkeys(OTHER_INPUTS, str),
}


class _Misfit(Exception):
    """A value has not the shape that the format gives it. The argument says where it stands."""


def is_review(data: bytes) -> bool:
    return _OPENING.match(data) is not None


def read_review(data: bytes, name: str) -> dict[str, Any]:
    """The review's fields, every one of them checked. Fields that this version does not know are left out."""
    try:
        review = parse_json(data.decode(json.detect_encoding(data)), name)
    except (HalluError, UnicodeError):
        if is_review(data):
            raise damaged(name, "it is cut short, or is no longer valid JSON") from None
        review = None
    if not isinstance(review, dict) or "hallu_review" not in review:
        raise HalluError(
            f"{name} is not a saved review, or is damaged. Choose a file that “Save review” made. "
            + _UNCHANGED
        )
    version = review["hallu_review"]
    if type(version) is int and version > FORMAT:
        raise HalluError(
            f"{name} was saved by a newer Hallu, in format {version}; this one reads format {FORMAT}. "
            f"Reload the page to update it, or open the file where it was made. {_UNCHANGED}"
        )
    try:
        checked: dict[str, Any] = _fitted(review, {"hallu_review": frozenset([FORMAT]), **_REVIEW}, "")
    except _Misfit as misfit:
        raise damaged(name, f"“{str(misfit).lstrip('.')}” is missing or wrong") from None
    return checked


def damaged(name: str, cause: str) -> HalluError:
    return HalluError(f"{name} is damaged: {cause}. Try another copy of it. {_UNCHANGED}")


def document_of(file: Mapping[str, Any]) -> Document:
    parts = tuple(Part(**part) for part in file["parts"])
    return Document(file["name"], parts, file["sha256"], tuple(file["warnings"]))


def stored_document(data: bytes) -> Document:
    """One of a review's `files`, which the page has kept since the review was opened and checked."""
    return document_of(json.loads(data))


def _fitted(value: Any, shape: Any, place: str) -> Any:
    match shape:
        case tuple():
            return None if value is None else _fitted(value, shape[0], place)
        case dict() if isinstance(value, dict):
            return {key: _fitted(value.get(key), own, f"{place}.{key}") for key, own in shape.items()}
        case list() if isinstance(value, list):
            return [_fitted(item, shape[0], f"{place}[{n}]") for n, item in enumerate(value)]
        case frozenset() if type(value) in (str, int) and value in shape:
            return value
        case type() if type(value) is shape:
            return clean_text(value) if isinstance(value, str) else value
    raise _Misfit(place)
