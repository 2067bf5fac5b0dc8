"""What was filled in on a page or struck out of it, put among its words."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from pypdf.generic import NameObject

from hallu_core.readers.documents.boxes import EMPTY, TICKED
from hallu_core.readers.documents.pdf.content import resolved
from hallu_core.readers.documents.pdf.marks import Box, Drawing, Word, upright
from hallu_core.readers.documents.pdf.rows import WordIndex
from hallu_core.readers.documents.pdf.ticks import with_boxes, without_struck, word_by

_NOT_READ = ("/Highlight", "/Popup", "/Text")
_HIDDEN = 2 | 32
_PUSH_BUTTON = 1 << 16
_PASSWORD = 1 << 13
_DEEPEST_FIELD = 30
_MOST_ANNOTATIONS = 2_000
#: In ems: how far a label may stand after its box.
_LABEL_REACH = 3


class _Field(NamedTuple):
    box: Box
    name: str
    value: str


def fill_in(words: list[Word], page: Any, drawing: Drawing, angle: int) -> tuple[list[Word], list[str], bool]:
    """The words as shown, a line for each field with no label beside it, and whether any word is struck."""
    annotations = list(_annotations(page, angle))
    lines = [
        *drawing.rules,
        *(line for entry, box in annotations for line in _strike_lines(entry, box, angle)),
    ]
    kept = without_struck(words, lines)
    has_struck_text, words = len(kept) < len(words), with_boxes(kept, drawing)
    fields = [field for entry, box in annotations if (field := _field(entry, box))]
    if fields:
        for word in words:
            word.text = re.sub(r"_{2,}", "", word.text)
        words = [word for word in words if word.text]
    index = WordIndex(words)
    placed = [_beside_its_label(field, index, fields) for field in fields]
    alone = [_named(field, index) for field, word in zip(fields, placed, strict=True) if word is None]
    return words + [word for word in placed if word], list(dict.fromkeys(alone)), has_struck_text


def has_fields(page: Any) -> bool:
    """Or another annotation that `fill_in` reads."""
    return any(resolved(entry, "/Subtype") not in _NOT_READ for entry, _ in _annotations(page, 0))


def _annotations(page: Any, angle: int) -> Iterator[tuple[Any, Box]]:
    listed = resolved(page, "/Annots")
    for reference in listed[:_MOST_ANNOTATIONS] if isinstance(listed, list) else ():
        entry = reference.get_object()
        if resolved(entry, "/Subtype") != "/Link" and not int(resolved(entry, "/F") or 0) & _HIDDEN:
            corners = [float(number.get_object()) for number in resolved(entry, "/Rect") or ()]
            yield entry, upright(Box(*[*corners, 0, 0, 0, 0][:4]), angle)


def _strike_lines(entry: Any, box: Box, angle: int) -> Iterator[Box]:
    if resolved(entry, "/Subtype") == "/StrikeOut":
        numbers = [float(number) for number in resolved(entry, "/QuadPoints") or ()]
        quads = [numbers[at : at + 8] for at in range(0, len(numbers) - 7, 8)]
        boxes = [Box(min(each[::2]), min(each[1::2]), max(each[::2]), max(each[1::2])) for each in quads]
        for line in [upright(each, angle) for each in boxes] or [box]:
            yield Box(line.left, line.middle[1], line.right, line.middle[1])


def _field(entry: Any, box: Box) -> _Field | None:
    if resolved(entry, "/Subtype") == "/FreeText":
        note = " ".join(_text(resolved(entry, "/Contents")).split())
        return _Field(box, "", note) if note else None
    kind, flags = _inherited(entry, "/FT"), int(_inherited(entry, "/Ff") or 0)
    name = _text(_inherited(entry, "/TU") or _inherited(entry, "/T"))
    name = re.sub(r"\[\d+\]|_", " ", name).strip(": ")
    value = _inherited(entry, "/V")
    if kind == "/Btn" and not flags & _PUSH_BUTTON:
        return _button(entry, box, name, _text(value))
    if kind not in ("/Tx", "/Ch") or flags & _PASSWORD:
        return None
    # A list may store a code for the choice, and show a text for it.
    shown = {
        _text(pair[0]): _text(pair[1]) for pair in _options(entry) if isinstance(pair, list) and pair[1:]
    }
    chosen = [shown.get(text, text) for text in map(_text, value if isinstance(value, list) else [value])]
    text = " ".join(", ".join(chosen).split())
    return _Field(box, name, text) if text else None


def _button(entry: Any, box: Box, name: str, value: str) -> _Field:
    """One of several radio buttons is named by the state that it has when it is chosen."""
    looks = resolved(resolved(entry, "/AP"), "/N")
    states = [_text(key) for key in (looks if isinstance(looks, dict) else ()) if key != "/Off"]
    state = _text(resolved(entry, "/AS")) or (value if value in states or not states else "")
    among_several = "/T" not in entry and len(resolved(resolved(entry, "/Parent"), "/Kids") or ()) > 1
    label = f"{name}: {states[0]}" if among_several and states else name
    return _Field(box, label, EMPTY if state in ("", "Off") else TICKED)


def _options(entry: Any) -> list[Any]:
    options = _inherited(entry, "/Opt")
    return [option.get_object() for option in options] if isinstance(options, list) else []


def _inherited(entry: Any, key: str) -> Any:
    for _ in range(_DEEPEST_FIELD):
        if entry is None or resolved(entry, key) is not None:
            break
        entry = resolved(entry, "/Parent")
    return resolved(entry, key)


def _text(value: Any) -> str:
    value = value.get_object() if hasattr(value, "get_object") else value
    value = value.get_data() if hasattr(value, "get_data") else value
    if isinstance(value, bytes):
        return value.decode("utf-16" if value.startswith(b"\xfe\xff") else "utf-8", "replace")
    return "" if value is None else str(value).removeprefix("/" if isinstance(value, NameObject) else "")


def _beside_its_label(field: _Field, index: WordIndex, fields: list[_Field]) -> Word | None:
    """The field as a word in the line of its label; None if the page has none for it."""
    box = field.box
    line = index.beside(Box(box.left, box.top, box.right, min(box.bottom, box.top + 24)))
    before = [word for word in line if word.left < box.left]
    after = [word for word in line if -2 < word.left - box.right < _LABEL_REACH * word.size]
    if field.value in (EMPTY, TICKED):
        return word_by(before + after, box, field.value) if before or after else None
    if not before:
        return None
    label = max(before, key=lambda word: word.left)
    word = Word(max(box.left, label.right + 0.3 * label.size), box.right, label.y, label.size, field.value)
    others = (
        other.box for other in fields if other is not field and other.box.top < label.y < other.box.bottom
    )
    # With several fields after one label, each belongs to the column that it stands in.
    if not any(
        other.left > label.right and not any(label.right < each.left < other.left for each in line)
        for other in others
    ):
        word.left = label.right + 0.3 * label.size
        if label.text[-1].isalnum() and not any(each.text[0].islower() for each in after):
            label.text += ":"
    return word


def _named(field: _Field, index: WordIndex) -> str:
    """By the words just above it, where there are a few, or else by its own name."""
    box = field.box
    above = [
        word for word in index.between(box.top - 10, box.top + 2) if box.left - 4 < word.left < box.right
    ]
    above.sort(key=lambda word: word.left)
    is_label = 0 < len(above) <= 8 and not above[-1].text.endswith(".") and field.name
    name = " ".join(word.text for word in above).rstrip(":") if is_label else field.name
    if field.value in (EMPTY, TICKED):
        return f"{field.value} {field.name}"
    return f"{name}: {field.value}" if name else field.value
