"""The ZIP container of Word, Excel and PowerPoint files: what it holds, and guards against bombs in it."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO, Literal
from xml.etree.ElementTree import Element, ParseError, fromstring
from xml.parsers import expat

from hallu_core.errors import HalluError
from hallu_core.limits import (
    MAX_NESTING,
    MAX_UNPACKED_BYTES,
    MAX_XML_TREE_BYTES,
    check_unpacked_size,
    megabytes,
    too_deep,
)
from hallu_core.readers.kinds import SLIDE_EXTENSIONS, WORD_EXTENSIONS, extension

_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    expat.ExpatError,
    ParseError,
    EOFError,
    OSError,
    LookupError,
    ValueError,
)


def damaged(name: str) -> HalluError:
    return HalluError(
        f"{name} is damaged or incomplete. Open it in the program that made it and save it again."
    )


def legacy_error(data: bytes, name: str, modern: str) -> HalluError:
    """Office keeps a locked modern file in the same container as its formats from before 2007."""
    if "EncryptedPackage".encode("utf-16-le") in data:
        return HalluError(f"{name} is locked with a password. Save a copy without the password.")
    if "__substg1.0_".encode("utf-16-le") in data:
        return HalluError(
            f"{name} is an Outlook message (.msg), which Hallu does not read. Save it as .eml or PDF."
        )
    return HalluError(f"{name} is in an old Office format. Save it again as {modern}.")


@contextmanager
def open_package(file: BinaryIO, name: str) -> Iterator[zipfile.ZipFile]:
    """Faults of the archive or its XML, also those met later inside the block, become a HalluError."""
    try:
        with zipfile.ZipFile(file) as package:
            if any(member.flag_bits & 1 for member in package.infolist()):
                raise HalluError(f"{name} is locked with a password. Save a copy without the password.")
            yield package
    except HalluError:
        raise
    except (*_DAMAGE, NotImplementedError, OverflowError):
        raise damaged(name) from None


def package_kind(package: zipfile.ZipFile, name: str) -> Literal["word", "sheet", "slides"] | None:
    paths = package.namelist()
    if any(path.startswith("word/document") for path in paths):
        return "word"
    if "ppt/presentation.xml" in paths:
        return "slides"
    if "xl/workbook.xml" not in paths:
        return None
    # The browser goes by the name when it decides whether to load openpyxl.
    if extension(name) in WORD_EXTENSIONS + SLIDE_EXTENSIONS:
        raise HalluError(
            f"{name} is an Excel workbook under another kind of name. Rename it to end in .xlsx."
        )
    return "sheet"


def check_package(package: zipfile.ZipFile, name: str) -> None:
    """Refuse XML that unpacks or nests past the limits, or declares entities. Pictures are not unpacked."""
    members = [member for member in package.infolist() if not _is_media(member.filename)]
    # Office uses no other method, and zipfile cuts only these off at the size that a member declares.
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise damaged(name)
    packed = sum(member.compress_size for member in members)
    check_unpacked_size(sum(member.file_size for member in members), packed, MAX_UNPACKED_BYTES, name)
    for member in members:
        _check_xml(package, member, name)


def _is_media(path: str) -> bool:
    return ("/media/" in path or "/embeddings/" in path) and not path.endswith((".xml", ".rels"))


def xml_parser(name: str) -> expat.XMLParserType:
    """Office never writes a document type, and only there can an entity be declared."""

    def refuse(*_: object) -> None:
        raise HalluError(
            f"{name} declares XML entities, which Office files never do and which can exhaust memory. "
            "Open it in Word or Excel and save it again."
        )

    parser = expat.ParserCreate(namespace_separator=" ")
    parser.StartDoctypeDeclHandler = refuse
    parser.buffer_text = True
    return parser


def _check_xml(package: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> None:
    """In the browser, a very deep tree of elements ends Python with no exception."""
    depth = 0

    def descend(*_: object) -> None:
        nonlocal depth
        depth += 1
        if depth > MAX_NESTING:
            raise too_deep(name)

    def ascend(_: str) -> None:
        nonlocal depth
        depth -= 1

    parser = xml_parser(name)
    parser.StartElementHandler, parser.EndElementHandler = descend, ascend
    # Some members, such as printer settings, are not XML. Whoever needs a broken one reports it.
    with suppress(expat.ExpatError):
        parse_member(parser, package, member)


def member_tree(package: zipfile.ZipFile, path: str, name: str) -> Element:
    """A small member, once `check_package` has passed it. It is empty if the package has no such member."""
    try:
        member = package.getinfo(path)
    except KeyError:
        return Element("missing")
    if _is_media(path):
        raise damaged(name)
    if member.file_size > MAX_XML_TREE_BYTES:
        raise HalluError(
            f"{name} has a slide or a list of styles past the limit of {megabytes(MAX_XML_TREE_BYTES)}. "
            "Save it as PDF."
        )
    return fromstring(package.read(member))


def attribute(attributes: dict[str, str], wanted: str) -> str:
    """By its name in any namespace, as expat or ElementTree gives it."""
    endings = (" " + wanted, "}" + wanted)
    return next((value for key, value in attributes.items() if key == wanted or key.endswith(endings)), "")


def parse_member(
    parser: expat.XMLParserType, package: zipfile.ZipFile, member: zipfile.ZipInfo | str
) -> None:
    with package.open(member) as stream:
        while chunk := stream.read(1 << 20):
            parser.Parse(chunk)
    parser.Parse(b"", True)
