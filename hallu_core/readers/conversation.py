"""A conversation that was pasted or given where one answer is expected. Any other text is left as it is."""

import re
from typing import Any, NamedTuple

from hallu_core.conversations import Conversation
from hallu_core.errors import HalluError
from hallu_core.readers.json_values import json_or_none, parse_value, skip_filler

_SPEAKER = re.compile(r"""["'](?:role|from|speaker|turns|human|lc)\\?["']""")


class Log(NamedTuple):
    conversation: Conversation
    #: Passages that the log gives beside the messages.
    sources: tuple[str, ...]
    #: What could not be read of it.
    unread: tuple[str, ...]


def read_conversation(text: str) -> Log | None:
    """In any form that a file of rows may have, if it is JSON. Of several, one could only be guessed."""
    start = text[skip_filler(text) :].rstrip().removesuffix("```")
    if not start.startswith(("[", "{")) or not _SPEAKER.search(start):
        return None
    # Imported here to keep it out of the page's start-up.
    from hallu_core.readers.tables import rows_from_records

    try:
        table = rows_from_records(_records(start))
        rows = [row for row in table.rows() if row.turn and row.response]
    except HalluError:
        return None
    count = len({row.conversation or row.place for row in rows})
    if count > 1:
        raise HalluError(
            f"This holds {count:,} conversations. Give one here, or measure the file to check them all.",
            "answer",
        )
    if not rows or not (turn := rows[-1].turn):
        return None
    return Log(turn.whole(rows[-1].response or ""), rows[-1].sources, table.unread)


def _records(text: str) -> list[Any]:
    from hallu_core.readers.records.json_tables import rows_in

    value = parse_value(text)
    if value is None:
        lines = [json_or_none(line) for line in text.split("\n") if line.strip()]
        return [] if None in lines else lines
    return value if isinstance(value, list) else rows_in(value, {}) or [value]
