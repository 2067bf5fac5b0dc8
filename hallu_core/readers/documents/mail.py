"""A saved mail (.eml) or web archive (.mht): its headers, its text as it is shown, and its attachments."""

import codecs
import email
import email.policy
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from email.message import Message

from hallu_core.documents import Document, Part
from hallu_core.errors import HalluError
from hallu_core.limits import MAX_NESTING, check_text_length
from hallu_core.readers.decoding import clean_text, decode_file, unify_newlines
from hallu_core.readers.documents.html import html_text
from hallu_core.readers.documents.markdown import heading

_HEADERS = ("From", "To", "Cc", "Date", "Subject")
_TRANSFER = "Content-Transfer-Encoding"
_LONGEST_HEADER = 20_000
_CONTAINER = re.compile(rb"content-type:\s*+(?:multipart|message)/", re.IGNORECASE)
_SIGNATURES = ("pkcs7-signature", "x-pkcs7-signature", "pgp-signature")
#: A web archive holds these beside its page.
_FOR_THE_PAGE = ("css", "javascript")
_SEALED = ("pkcs7-mime", "x-pkcs7-mime", "encrypted")
#: Mail programs name these, and then write the larger sets that Windows has for them.
_WIDER = {"iso8859-1": "cp1252", "gb2312": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949"}


def read_mail(
    data: bytes, name: str, read_attachment: Callable[[bytes, str], Document]
) -> tuple[list[Part], list[str]]:
    """The parts, and a warning for each attachment that cannot be read."""
    # The parser calls itself for each level, and in the browser a deep stack ends Python with no exception.
    if len(_CONTAINER.findall(data)) > MAX_NESTING:
        raise HalluError(f"{name} holds more than the limit of {MAX_NESTING} messages. Save them one by one.")
    reader = _Reader(name, read_attachment)
    data = data.removeprefix(codecs.BOM_UTF8) if b"\n" in data else data.replace(b"\r", b"\n")
    if re.search(rb"(?i)quoted-printable", data):
        # Spaces that were added after a soft line break must go (RFC 2045), or "15= " and "00" are not 1500.
        data = re.sub(rb"=[ \t]++(?=\r?\n)", b"=", data)
    message = email.message_from_bytes(data)
    for entity in message.walk():
        # The library leaves a body undecoded if a space or a comment follows the name of its encoding.
        if named := re.search(r"[\w-]+", str(entity.get(_TRANSFER, ""))):
            entity.replace_header(_TRANSFER, named[0])
    reader.read_message(message, "")
    return reader.parts, list(dict.fromkeys(reader.warnings))


class _Reader:
    def __init__(self, name: str, read_attachment: Callable[[bytes, str], Document]) -> None:
        self._name, self._read_attachment = name, read_attachment
        self.parts: list[Part] = []
        self.warnings: list[str] = []
        self._length = self._attached = 0

    def read_message(self, message: Message, within: str) -> None:
        """`within` opens the places of a message that is attached to another."""
        fields = ((key, _header(message, key)) for key in _HEADERS)
        self._add(Part("\n\n".join(f"{key}: {value}" for key, value in fields if value), f"{within}headers"))
        for entity in _shown(message):
            kind, subtype = entity.get_content_maintype(), entity.get_content_subtype()
            file = _decoded_words(entity.get_filename() or "")
            if subtype in _SEALED:
                raise HalluError(f"{self._name} is encrypted. Open it, and save or print its text.")
            if subtype == "rfc822" and entity.is_multipart():
                self.read_message(_inner(entity)[0], "attached mail, ")
            elif kind == "image":
                self.warnings.append(f"{self._name} has pictures. Any text or figures in them were not read.")
            elif file or entity.get_content_disposition() == "attachment" or kind not in ("text", "message"):
                self._attachment(entity, file or f"attachment.{subtype}")
            elif subtype in ("plain", "html"):
                self._add(Part(self._body(entity), f"{within}message"))
            elif kind == "text" and subtype not in _FOR_THE_PAGE:
                self._attachment(entity, f"attachment.{subtype}")

    def _body(self, entity: Message) -> str:
        text = self._text(entity)
        if entity.get_content_subtype() == "html":
            text, warnings = html_text(text, self._name)
            self.warnings += warnings
        elif str(entity.get_param("format")).lower() == "flowed":
            # RFC 3676: a line that ends in a space goes on in the next.
            joint = "" if str(entity.get_param("delsp")).lower() == "yes" else " "
            text = re.sub(r"(?<!^--) \n(?:>* ?)(?=[^\n>])", joint, text, flags=re.MULTILINE)
        return text.strip()

    def _text(self, entity: Message) -> str:
        if codec := _declared_codec(entity):
            return unify_newlines(_bytes(entity).decode(codec, "replace"))
        text, notices = decode_file(_bytes(entity), self._name)
        self.warnings += notices
        return text

    def _attachment(self, entity: Message, file: str) -> None:
        self._attached += 1
        if self._attached > MAX_NESTING:
            raise HalluError(
                f"{self._name} has more than the limit of {MAX_NESTING} attachments. Save them apart."
            )
        try:
            data = self._text(entity).encode(errors="replace") if _declared_codec(entity) else _bytes(entity)
            document = self._read_attachment(data, file)
        except HalluError as error:
            self.warnings.append(f"An attachment of {self._name} was not read. {error}")
            return
        self.warnings += document.warnings
        # Its text must not stand under the last heading of what came before.
        self._add(Part(heading(file, 1), file))
        for part in document.parts:
            self._add(replace(part, place=f"{file}, {part.place}" if part.place else file))

    def _add(self, part: Part) -> None:
        self._length += len(part.text)
        check_text_length(self._length, self._name)
        if part.text:
            self.parts.append(replace(part, text=clean_text(part.text)))


def _shown(entity: Message) -> Iterator[Message]:
    """The pieces that a mail program shows. Of alternatives it takes the last, which is the richest."""
    subtype = entity.get_content_subtype()
    if entity.get_content_maintype() != "multipart" or subtype in _SEALED or not entity.is_multipart():
        if subtype not in _SIGNATURES:
            yield entity
        return
    pieces = [list(_shown(inner)) for inner in _inner(entity)]
    if subtype == "alternative":
        pieces = [each for each in pieces if any(map(_is_body, each))][-1:] or pieces
    for each in pieces:
        yield from each


def _is_body(entity: Message) -> bool:
    return entity.get_content_type() in ("text/plain", "text/html") and bool(_bytes(entity).strip())


def _inner(entity: Message) -> list[Message]:
    return [inner for inner in entity.get_payload() if isinstance(inner, Message)]


def _bytes(entity: Message) -> bytes:
    payload = entity.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def _declared_codec(entity: Message) -> str | None:
    """None where a text names no character set that can hold its bytes, and for any other kind of file."""
    if entity.get_content_maintype() != "text":
        return None
    try:
        codec = codecs.lookup(entity.get_content_charset() or "ascii").name
        b"a".decode(codec, "replace")
    except (LookupError, ValueError):
        return None
    return None if codec == "ascii" else _WIDER.get(codec, codec)


def _header(message: Message, key: str) -> str:
    raw = next((value for name, value in message.raw_items() if name.lower() == key.lower()), "")
    return _decoded_words(str(raw))


def _decoded_words(raw: str) -> str:
    """As plain text: the parser of addresses fails on many that people really send."""
    text = email.policy.default.header_fetch_parse("Subject", " ".join(raw[:_LONGEST_HEADER].split()))
    return clean_text(" ".join(str(text).split()))
