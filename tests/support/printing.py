"""Page descriptions for `files.pdf`: text and rules at given places, in points from the top left."""

import io

import pypdf
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, NumberObject, TextStringObject

_HEIGHT = 792


def text(x, y, words, size=10, bold=False):
    return f"BT /F{1 + bold} {size} Tf {x} {_HEIGHT - y} Td <{words.encode('cp1252').hex()}> Tj ET ".encode()


def lines(x, y, *texts, size=10):
    return b"".join(text(x, y + 1.2 * size * at, line, size) for at, line in enumerate(texts))


def table(xs, y, *rows, pitch=16):
    """Cells start at `xs`."""
    cells = (
        (x, y + pitch * at, cell) for at, row in enumerate(rows) for x, cell in zip(xs, row, strict=False)
    )
    return b"".join(text(*cell) for cell in cells if cell[2])


def rule(x, y, to_x, to_y):
    return f"{x} {_HEIGHT - y} m {to_x} {_HEIGHT - to_y} l S ".encode()


def square(x, y, side=9):
    return f"{x} {_HEIGHT - y} {side} {side} re S ".encode()


def widget(x, y, width=10, **entries):
    """A form field whose foot is at `y`."""
    return {"Subtype": "/Widget", "Rect": [x, _HEIGHT - y, x + width, _HEIGHT - y + 12], **entries}


def annotated(data, *annotations):
    """The PDF with these annotations on its first page. A text that starts with "/" is a name."""
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(data))
    writer.pages[0][NameObject("/Annots")] = _object(list(annotations))
    return saved(writer)


def saved(writer):
    file = io.BytesIO()
    writer.write(file)
    return file.getvalue()


def _object(value):
    if isinstance(value, dict):
        return DictionaryObject({NameObject(f"/{key}"): _object(each) for key, each in value.items()})
    if isinstance(value, list):
        return ArrayObject(map(_object, value))
    if isinstance(value, str):
        return NameObject(value) if value.startswith("/") else TextStringObject(value)
    return NumberObject(value)
