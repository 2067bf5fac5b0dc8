"""Which of a record's columns hold a chat, and which its answer, its question and its system prompt."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from hallu_core.readers.column_names import meaning_of, side_of, squash
from hallu_core.readers.json_values import parse_value
from hallu_core.readers.records.chats.messages import CHAT_COLUMNS

_SYSTEM = (
    "system",
    "systemprompt",
    "systemmessage",
    "systeminstruction",
    "systeminstructions",
    "instructions",
)
SPEAKER_KEYS = ("role", "from", "type", "speaker", "sender", "author")
TEXT_KEYS = ("content", "text", "value", "message", "parts", "toolcalls")
_OPENS_CHAT = re.compile(r"\s*\[\s*\{")


class ChatColumns(NamedTuple):
    """Those of a record's columns that may hold each thing, the surest first."""

    chats: tuple[str, ...]
    answers: tuple[str, ...]
    questions: tuple[str, ...]
    systems: tuple[str, ...]


def field_of(name: str) -> str | None:
    return meaning.field if (meaning := meaning_of(name)) else None


def parsed(cell: Any) -> Any:
    return (parse_value(cell) or cell) if isinstance(cell, str) and _OPENS_CHAT.match(cell) else cell


@lru_cache(maxsize=64)
def chat_columns(names: tuple[str, ...], chosen: tuple[tuple[str, str], ...]) -> ChatColumns:
    def of(field: str) -> tuple[str, ...]:
        if field in dict(chosen):
            return tuple(name for name in names if dict(chosen)[field] in (squash(name), leaves[name]))
        ranked = [
            (meaning.rank, name) for name in names if (meaning := meaning_of(name)) and meaning.field == field
        ]
        return tuple(name for _, name in sorted(ranked))

    leaves = {name: squash(name.rpartition(".")[2]) for name in names}
    asking = [name for name in names if "." not in name or side_of(name)[0] in ("input", "metadata")]
    chats = sorted(
        (name for name in asking if leaves[name] in CHAT_COLUMNS),
        key=lambda name: CHAT_COLUMNS.index(leaves[name]),
    )
    # An agent's output may be its whole state, messages and all.
    states = [name for name in names if side_of(name) == ("output", "messages")]
    return ChatColumns(
        tuple(chats),
        (*of("response"), *states),
        of("question"),
        tuple(n for n in asking if leaves[n] in _SYSTEM),
    )
