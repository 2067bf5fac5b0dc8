"""An API's reply whose fields were logged beside the request's, as `choices` beside `messages`."""

from typing import Any, NamedTuple

from hallu_core.readers.records.chats.columns import parsed
from hallu_core.readers.records.chats.messages import is_message

#: OpenAI's, Gemini's and Ollama's.
_COLUMNS = ("choices", "candidates", "message")


class Reply(NamedTuple):
    column: str
    #: The message of each choice.
    messages: list[dict[str, Any]]


def reply_in(values: dict[str, Any]) -> Reply | None:
    """The options of a multiple-choice question go by the same names, and hold no message."""
    for column in _COLUMNS:
        cell = parsed(values.get(column))
        choices = (each for each in (cell if isinstance(cell, list) else [cell]) if isinstance(each, dict))
        if messages := list(filter(None, map(_message_of, choices))):
            return Reply(column, messages)
    return None


def _message_of(choice: dict[str, Any]) -> dict[str, Any] | None:
    inner = choice.get("message", choice.get("content"))
    if isinstance(inner, dict):
        return {"role": "assistant"} | inner
    if "text" in choice and "finish_reason" in choice:
        return {"role": "assistant", "content": choice["text"]}
    return choice if is_message(choice) else None
