"""A log with a row for each message, as one record for each conversation."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from hallu_core.readers.column_names import squash
from hallu_core.readers.records.chats.columns import SPEAKER_KEYS, TEXT_KEYS, field_of, parsed
from hallu_core.readers.records.chats.messages import CHAT_COLUMNS, is_message
from hallu_core.readers.records.grid import is_blank
from hallu_core.readers.records.record import Record


def join_messages(records: Iterable[Record]) -> Iterator[Record]:
    """Conversations may be interleaved, so they are held to the end."""
    chats: dict[str, Record] = {}
    for record in records:
        values = record.values
        if not (_may_be_message(tuple(values)) and is_message(values | {"toolcalls": ()})):
            yield record
            continue
        named = {name: value for name, value in values.items() if field_of(name) == "conversation"}
        chat = chats.setdefault(str(named), Record(record.place, named | {"messages": []}))
        # In a spreadsheet, a message's calls and passages are JSON in a cell.
        chat.values["messages"].append(
            {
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
