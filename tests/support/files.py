"""Small PDF, Word, Excel, PowerPoint and mail files, built in memory."""

import io
import zipfile
from email.message import EmailMessage
from xml.sax.saxutils import escape

import openpyxl
import pypdf
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject, NumberObject

#: A page that is only a picture.
SCAN = object()
OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504)
LOCKED_OFFICE = OLD_OFFICE + "EncryptedPackage".encode("utf-16-le")

_NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"'
)
_CONTENT_TYPES = (
    '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Override PartName="/word/document.xml" ContentType="application/vnd.openxmlformats-officedocument.'
    'wordprocessingml.document.main+xml"/></Types>'
)
_RELATIONSHIPS = (
    '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
    '<Relationship Id="rId1" Target="word/document.xml" Type="http://schemas.openxmlformats.org/'
    'officeDocument/2006/relationships/officeDocument"/></Relationships>'
)


def pdf(*pages, password=None, cipher="RC4-128"):
    """A page is its text, SCAN, or the bytes of its description. An empty `password` sets only an owner's."""
    writer = pypdf.PdfWriter()
    for content in pages:
        page = writer.add_blank_page(612, 792)
        fonts = {
            NameObject(key): _names(Type="Font", Subtype="Type1", BaseFont=face, Encoding="WinAnsiEncoding")
            for key, face in (("/F1", "Helvetica"), ("/F2", "Helvetica-Bold"))
        }
        resources = DictionaryObject({NameObject("/Font"): DictionaryObject(fonts)})
        if content is SCAN:
            picture = writer._add_object(_picture())
            resources[NameObject("/XObject")] = DictionaryObject({NameObject("/Im1"): picture})
        page[NameObject("/Resources")] = resources
        stream = DecodedStreamObject()
        stream.set_data(b"612 0 0 792 0 0 cm /Im1 Do" if content is SCAN else _drawing(content))
        page.replace_contents(stream.flate_encode())
    if password is not None:
        writer.encrypt(password, "owner", algorithm=cipher)
    file = io.BytesIO()
    writer.write(file)
    return file.getvalue()


def _names(**entries):
    return DictionaryObject({NameObject(f"/{key}"): NameObject(f"/{name}") for key, name in entries.items()})


def _picture():
    picture = DecodedStreamObject()
    picture.set_data(b"\x80")
    picture.update(_names(Type="XObject", Subtype="Image", ColorSpace="DeviceGray"))
    for key, number in (("/Width", 1), ("/Height", 1), ("/BitsPerComponent", 8)):
        picture[NameObject(key)] = NumberObject(number)
    return picture


def _drawing(text):
    if isinstance(text, bytes):
        return text
    lines = "".join(f"<{line.encode('cp1252').hex()}> Tj 0 -14 Td " for line in text.splitlines())
    return f"BT /F1 11 Tf 50 740 Td {lines}ET".encode()


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def paragraph(text):
    """Text, or markup if it starts with `<w:`."""
    return text if text.startswith("<w:") else f"<w:p>{run(text)}</w:p>"


def word_table(*rows):
    cells = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"


def word(*blocks, prologue="", **stories):
    """Each block is a paragraph's text or markup. `stories` are other parts, such as footnotes="<w:…"."""
    body = "".join(map(paragraph, blocks))
    members = {
        "[Content_Types].xml": _CONTENT_TYPES,
        "_rels/.rels": _RELATIONSHIPS,
        "word/document.xml": f"{prologue}<w:document {_NAMESPACES}><w:body>{body}</w:body></w:document>",
    }
    for story, markup in stories.items():
        members[f"word/{story}.xml"] = f"<w:{story} {_NAMESPACES}>{markup}</w:{story}>"
    return zipped(members)


def shape(*paragraphs, role=None):
    """A text box of a slide, or with `role` a placeholder such as "title"."""
    placeholder = f'<p:nvSpPr><p:nvPr><p:ph type="{role}"/></p:nvPr></p:nvSpPr>' if role else ""
    body = "".join(f"<a:p><a:r><a:t>{escape(text)}</a:t></a:r></a:p>" for text in paragraphs)
    return f"<p:sp>{placeholder}<p:txBody>{body}</p:txBody></p:sp>"


def slides(*shapes, notes=None):
    """The markup of each slide's shapes, and notes by slide. The files are numbered down from 9."""
    root = "http://schemas.openxmlformats.org"
    spaces = (
        f'xmlns:p="{root}/presentationml/2006/main" xmlns:a="{root}/drawingml/2006/main" '
        f'xmlns:r="{root}/officeDocument/2006/relationships"'
    )

    def links(kind, targets):
        listed = (f'<Relationship Id="{key}" Type="x/{kind}" Target="{to}"/>' for key, to in targets.items())
        return f'<Relationships xmlns="{root}/package/2006/relationships">{"".join(listed)}</Relationships>'

    files = {number: f"slide{10 - number}.xml" for number in range(1, len(shapes) + 1)}
    order = "".join(f'<p:sldId id="{255 + number}" r:id="{number}"/>' for number in files)
    members = {
        "ppt/presentation.xml": f"<p:presentation {spaces}><p:sldIdLst>{order}</p:sldIdLst></p:presentation>",
        "ppt/_rels/presentation.xml.rels": links("slide", {key: f"slides/{to}" for key, to in files.items()}),
    }
    for file, markup in zip(files.values(), shapes, strict=True):
        members[f"ppt/slides/{file}"] = f"<p:sld {spaces}><p:cSld>{markup}</p:cSld></p:sld>"
    for number, text in (notes or {}).items():
        members[f"ppt/slides/_rels/{files[number]}.rels"] = links(
            "notesSlide", {"n": f"../notes/{number}.xml"}
        )
        members[f"ppt/notes/{number}.xml"] = f"<p:notes {spaces}>{shape(text, role='body')}</p:notes>"
    return zipped(members)


def mail(text, attachments=None, **encoding):
    """A message, with attachments' bytes by name. Its `as_bytes()` is the file."""
    message = EmailMessage()
    message["From"], message["Subject"] = "Zoë Lund <zoe@example.org>", "Café fees"
    message.set_content(text, **encoding)
    for name, data in (attachments or {}).items():
        message.add_attachment(data, "application", "octet-stream", filename=name)
        message.set_boundary("next")
    return message


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in members.items():
            archive.writestr(path, content)
    return file.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {path: archive.read(path) for path in archive.namelist()}


def xlsx(rows, **more_sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, sheet_rows in ({"Sheet1": rows} | more_sheets).items():
        sheet = book.create_sheet(title)
        for row in sheet_rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
