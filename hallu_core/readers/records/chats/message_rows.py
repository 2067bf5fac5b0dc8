"""A log with a row for each message, as one record for each conversation."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from hallu_core.readers.column_names import squash
from hallu_core.readers.records.chats.columns import SPEAKER_KEYS, TEXT_KEYS, field_of, parsed
from hallu_core.readers.records.chats.messages import CHAT_COLUMNS, is_message
from hallu_core.readers.records.grid import is_blank
from hallu_core.readers.records.record import Record

#: A message may be empty, and is a message still.
_NO_CALLS: dict[str, Any] = {"tool_calls": ()}


def join_messages(records: Iterable[Record]) -> Iterator[Record]:
    """Conversations may be interleaved, so they are held to the end."""
    chats: dict[str, Record] = {}
    for record in records:
        values = record.values
        if not _may_be_message(tuple(values)):
            yield record
            continue
        named = {name: value for name, value in values.items() if field_of(name) == "conversation"}
        # In a conversation, a message of an unknown role is one of its messages, and is counted there.
        if str(named) not in chats and not is_message(_NO_CALLS | values):
            yield record
            continue
        chat = chats.setdefault(str(named), Record(record.place, named | {"messages": []}))
        # In a spreadsheet, a message's calls and passages are JSON in a cell.
        chat.values["messages"].append(
            _NO_CALLS
            | {
                name: parsed(value) if squash(name) not in ("content", "text", "message") else value
                for name, value in values.items()
                if not is_blank(value)
            }
        )
    yield from chats.values()


@lru_cache(maxsize=64)
def _may_be_message(names: tuple[str, ...]) -> bool:
    keys = set(map(squash, names))
    has_answer = any(field_of(name) == "response" for name in names) or not keys.isdisjoint(CHAT_COLUMNS[:2])
    return not (has_answer or keys.isdisjoint(SPEAKER_KEYS) or keys.isdisjoint(TEXT_KEYS))
