from email.message import EmailMessage

import pytest
from support.files import mail, pdf, word, xlsx

from hallu_core.errors import HalluError
from hallu_core.readers.documents import read_document

LONG = "As Zoë said when we met at the café last week, the total for the whole of the year is 24000 euros."


def parts(data, name="a.eml"):
    return {part.place: part.text for part in read_document(data, name).parts}


@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-1"])
@pytest.mark.parametrize("transfer", ["quoted-printable", "base64", "8bit"])
@pytest.mark.parametrize("name", ["a.eml", "saved"])
def test_headers_and_text_are_decoded(charset, transfer, name):
    assert parts(mail(LONG, charset=charset, cte=transfer).as_bytes(), name) == {
        "headers": "From: Zoë Lund <zoe@example.org>\n\nSubject: Café fees",
        "message": LONG,
    }


@pytest.mark.parametrize("line_end", [b"\r\n", b"\r", b"  \n"])
def test_a_figure_across_a_soft_line_break_is_whole(line_end):
    data = b"Content-Transfer-Encoding: quoted-printable\n\nIt is 24=" + line_end + b"000 euros."
    data = data.replace(b"\n\n", b"\r\r") if line_end == b"\r" else data
    assert parts(data) == {"message": "It is 24000 euros."}


def test_of_two_forms_the_one_that_is_shown_is_read_once():
    message = mail("Tea is 8 9.")
    message.add_alternative("<p>Tea is <s>8</s> 9.</p>", subtype="html")
    assert parts(message.as_bytes())["message"] == "Tea is 9."


def test_flowed_lines_are_joined_and_undeclared_bytes_are_read():
    data = b"Content-Type: text/plain; format=flowed\r\n\r\nThe caf\xc3\xa9 opens \r\nat 8.\r\nBye"
    assert parts(data) == {"message": "The café opens at 8.\nBye"}


def test_attachments_are_read_with_their_places_and_one_that_cannot_be_is_named():
    files = {
        "lease.pdf": pdf("Cover", "Rent is 900."),
        "rules.docx": word("No pets."),
        "old.rtf": rb"{\rtf1 Hi}",
    }
    message = mail("See these.", files | {"fees.xlsx": xlsx([["Item", "Fee"], ["Key", 5]])})
    message.add_attachment(mail("The earlier offer was 800."))
    document = read_document(message.as_bytes(), "a.eml")
    found = {part.place: (part.text, part.page) for part in document.parts}
    assert found["lease.pdf, page 2"] == ("Rent is 900.", 2)
    assert found["rules.docx, paragraph 1"] == ("No pets.", None)
    assert found["fees.xlsx, sheet Sheet1"][0].endswith("| Key | 5 |")
    assert found["attached mail, message"][0] == "The earlier offer was 800."
    [warning] = document.warnings
    assert warning.startswith("An attachment of a.eml was not read. old.rtf is a rich text")


def test_an_encrypted_mail_is_refused():
    message = EmailMessage()
    message.set_content(b"\x30\x80", "application", "pkcs7-mime")
    with pytest.raises(HalluError, match=r"a\.eml is encrypted"):
        read_document(message.as_bytes(), "a.eml")


def test_mail_nested_past_the_limit_is_refused():
    with pytest.raises(HalluError, match="limit of 100 messages"):
        read_document(b"Content-Type: message/rfc822\n\n" * 5000, "a.eml")


def test_a_text_of_another_kind_that_is_shown_in_the_message_is_read():
    message = mail("See below.")
    message.add_attachment("Item,Price\nTea,9\n", subtype="csv", disposition="inline")
    assert "| Tea | 9 |" in parts(message.as_bytes())["attachment.csv"]


@pytest.mark.parametrize("transfer", ["quoted-printable", "base64"])
@pytest.mark.parametrize("after", [" ", " (by the gateway)"])
def test_a_body_is_decoded_whatever_follows_the_name_of_its_encoding(transfer, after):
    data = mail(LONG, cte=transfer).as_bytes().replace(transfer.encode(), (transfer + after).encode())
    assert parts(data)["message"] == LONG
