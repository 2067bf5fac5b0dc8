"""What must hold for any input at all. The property tests and the fuzzer share these checks."""

import contextlib
import dataclasses
import io
import json

from hallu_core.errors import HalluError
from hallu_core.readers.documents import read_document
from hallu_core.readers.fields.cells import answer_texts, source_texts
from hallu_core.readers.fields.dates import possible_timestamps
from hallu_core.readers.tables import inspect_table
from hallu_core.readers.tokens import read_reply


def assert_writable(value):
    """No NaN, no lone surrogate and no NUL: any of them would fail in a later export."""
    text = json.dumps(value, allow_nan=False, ensure_ascii=False, default=str)
    assert b"\\u0000" not in text.encode().replace(b"\\\\", b"")


@contextlib.contextmanager
def refusal_allowed():
    try:
        yield
    except HalluError as error:
        assert_writable(str(error))


def check_document(data, name):
    with refusal_allowed():
        document = read_document(data, name)
        assert not document.blank
        assert_writable(dataclasses.asdict(document))


def check_table(data, name):
    table = None
    with refusal_allowed():
        table = inspect_table(lambda: io.BytesIO(data), name)
    if table is None:
        return
    assert_writable([table.columns, table.preview, table.notices, table.question and table.question.message])
    if table.question is None:
        # A file that has opened may no longer be refused.
        rows = list(table.rows())
        assert len(rows) == table.total
        assert all(row.confidence is None or 0 <= row.confidence <= 1 for row in rows)
        assert_writable([dataclasses.asdict(row) for row in rows])


def check_cell(text):
    for read in (source_texts, answer_texts):
        with refusal_allowed():
            assert_writable(read(text, bars=True))
    assert all(moment.tzinfo for moment in possible_timestamps(text).values())


def check_tokens(text):
    with refusal_allowed():
        tokens = read_reply(text).tokens
        assert all(token.logprob is None or token.logprob <= 0 for token in tokens)
        assert_writable([dataclasses.asdict(token) for token in tokens])
