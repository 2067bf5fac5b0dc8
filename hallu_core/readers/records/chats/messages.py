"""The messages of a chat, as any of the common APIs and tools write them, brought to one form.

Known: OpenAI (chat and Responses), Anthropic, Gemini, Bedrock, LangChain, RAGAS, DeepEval, Inspect,
OpenTelemetry GenAI, the AI SDK and ShareGPT. A model's reasoning is neither an answer nor evidence. What
cannot be read, such as an image, is counted by its kind.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any
from unicodedata import normalize

from hallu_core.conversations import Call, Message, Role
from hallu_core.readers.column_names import names_of, squash
from hallu_core.readers.fields.cells import as_text, own_source_ids, source_texts
from hallu_core.readers.records.chats.tool_results import reports_failure, reports_pending, short_arguments

#: The columns that may hold a chat, squashed, the surest first.
CHAT_COLUMNS = (
    *("messages", "turns", "conversation", "conversations", "history", "chathistory", "conversationhistory"),
    *("messagehistory", "contents", "chat", "dialog", "dialogue", "transcript", "trajectory", "traj"),
    *("userinput", "input", "inputs", "prompt", "question", "query", "request"),
)
_ROLES: dict[str, Role] = {
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("user", "human", "customer"), "user"),
    **dict.fromkeys(("assistant", "ai", "model", "gpt", "bot", "chatbot", "agent"), "assistant"),
    **dict.fromkeys(("tool", "function", "observation", "ipython"), "tool"),
    "passage": "passage",
}
_ROLE_KEYS = ("role", "from", "speaker", "sender", "author", "type")
_CONTENT_KEYS = ("content", "parts", "text", "value", "message")
_EXCHANGE_KEYS = {
    "user": ("input", "question", "query", "userinput", "prompt", "user", "human"),
    "assistant": ("actualoutput", "response", "answer", "output", "assistant", "ai", "bot"),
}
_CALLS = ("tooluse", "toolcall", "functioncall")
_RESULTS = ("toolresult", "toolcallresponse", "functioncalloutput", "functionresponse", "toolreturn")
_RESULT_KEYS = ("content", "response", "result", "output")
_REASONING = ("thinking", "redactedthinking", "reasoning", "reasoningcontent", "thought", "stepstart")
_NAME_KEYS = ("name", "toolname", "function")
_ARGUMENT_KEYS = ("arguments", "args", "input", "inputparameters")
_ID_KEYS = ("toolcallid", "tooluseid", "callid", "id")

#: An object's values under their squashed keys, without the empty ones.
Fields = dict[str, Any]


def _fields(value: dict[Any, Any]) -> Fields:
    return {squash(str(key)): inner for key, inner in value.items() if inner is not None}


def _first(fields: Fields, keys: Iterable[str]) -> Any:
    return next((fields[key] for key in keys if key in fields), None)


def _unwrapped(item: dict[Any, Any]) -> Fields:
    """LangChain keeps a stored message's fields one level down, and its role in the name of its class."""
    fields = _fields(item)
    inner = _first(fields, ("kwargs", "data"))
    if not isinstance(inner, dict):
        return fields
    path = fields.get("id")
    return {"role": path[-1] if isinstance(path, list) and path else fields.get("type")} | _fields(inner)


def _role(fields: Fields) -> Role | None:
    for key in _ROLE_KEYS:
        name = fields[key].get("role") if isinstance(fields.get(key), dict) else fields.get(key)
        if isinstance(name, str) and (
            role := _ROLES.get(squash(normalize("NFKC", name[:30])).removesuffix("message"))
        ):
            return role
    return None


def is_message(item: object) -> bool:
    if not isinstance(item, dict):
        return False
    fields = _unwrapped(item)
    return _role(fields) is not None and any(key in fields for key in (*_CONTENT_KEYS, "toolcalls"))


def is_chat(value: object) -> bool:
    """Whether it is a list of messages. One of the first few must be, as a log may open with other events."""
    return isinstance(value, list) and any(map(is_message, value[:3]))


def is_exchanges(value: object) -> bool:
    """Whether it is a list of questions, each with its answer, as older DeepEval runs have their turns."""
    return (
        isinstance(value, list)
        and bool(value)
        and isinstance(value[0], dict)
        and _is_exchange(_fields(value[0]))
    )


def _is_exchange(fields: Fields) -> bool:
    return all(_first(fields, keys) is not None for keys in _EXCHANGE_KEYS.values())


def holds_chat(values: dict[Any, Any]) -> bool:
    return any(
        squash(str(key)) in CHAT_COLUMNS and (is_chat(value) or (key == "turns" and is_exchanges(value)))
        for key, value in values.items()
    )


@dataclass(slots=True)
class Chat:
    """Takes a chat's items in order."""

    #: The kinds of content that were left out, counted.
    unread: Counter[str] = field(default_factory=Counter)
    messages: list[Message] = field(default_factory=list)
    #: For each of the assistant's messages, by position, the item that it was read from.
    answers: dict[int, dict[str, Any]] = field(default_factory=dict)
    #: The calls that have no result yet, by their ids.
    _waiting: dict[object, Call] = field(default_factory=dict)

    def extend(self, items: Iterable[Any]) -> "Chat":
        for item in items:
            fields = _unwrapped(item) if isinstance(item, dict) else {}
            if role := _role(fields):
                self._message(role, fields, item)
            elif "role" not in fields and "type" in fields:
                # The Responses API lists calls and their results between the messages.
                self._block(fields, "user")
            elif _is_exchange(fields):
                for speaker, keys in _EXCHANGE_KEYS.items():
                    said = {"role": speaker, "content": _first(fields, keys)}
                    self.extend([item | said if speaker == "assistant" else said])
            else:
                self.unread["message of no known role"] += 1
        return self

    def _message(self, role: Role, fields: Fields, item: dict[str, Any]) -> None:
        content = _first(fields, (*_CONTENT_KEYS, "refusal"))
        if role == "tool" and not any(_kind(block).endswith(_RESULTS) for block in _blocks(content)):
            self._result(fields, content)
            return
        self._passages(_first(fields, names_of("sources")))
        for called in _blocks(fields.get("toolscalled")):
            if "output" in called:
                self._result(called, called["output"])
        text = self._text(content, role)
        if text.strip():
            if role == "assistant":
                self.answers[len(self.messages)] = item
            self.messages.append(Message(role, text, label=as_text(fields.get("label")) or None))
        for call in _blocks(fields.get("toolcalls") or fields.get("functioncall")):
            self._call(call)

    def _text(self, content: Any, role: Role) -> str:
        if isinstance(content, dict) and isinstance(content.get("parts"), list):
            content = content["parts"]
        if not isinstance(content, list):
            is_block = isinstance(content, dict) and _kind(_fields(content)) == "text"
            return self._block(_fields(content), role) if is_block else as_text(content)
        pieces = (
            self._block(_fields(each), role) if isinstance(each, dict) else as_text(each) for each in content
        )
        return "".join(_spaced(filter(None, pieces)))

    def _block(self, block: Fields, role: Role) -> str:
        """The text of one block of a message. A call, a result or a document is taken in on the way."""
        kind = _kind(block)
        inner = _fields(block[kind]) if isinstance(block.get(kind), dict) else block
        if kind.endswith(("text", "refusal")) and not block.get("thought"):
            return as_text(_first(block, ("text", "content", "refusal")))
        if kind.endswith(_RESULTS):
            self._result(inner, _first(inner, _RESULT_KEYS))
        elif kind.endswith(_CALLS):
            self._call(inner)
        elif kind in ("document", "searchresult") and (text := self._document(inner)):
            if role == "tool":
                return text
            self.messages.append(Message("passage", text))
        elif role == "tool" and (kind == "json" or "type" not in block):
            return as_text(block.get("json", block))
        elif kind not in _REASONING and not block.get("thought"):
            self.unread[f"“{as_text(block.get('type', kind))[:30]}” block"] += 1
        return ""

    def _document(self, block: Fields) -> str:
        source = block.get("source")
        source = source if isinstance(source, dict) else block
        text = self._text(
            source.get("data") if source.get("type") == "text" else source.get("content"), "tool"
        )
        return f"{as_text(block['title'])}\n\n{text}" if text and block.get("title") else text

    def _passages(self, cell: Any) -> None:
        texts = source_texts(cell, bars=False)
        labels = own_source_ids(cell) or map(str, range(1, len(texts) + 1))
        pairs = zip(texts, labels, strict=False)
        self.messages += (Message("passage", text, label=label) for text, label in pairs if text.strip())

    def _call(self, fields: Fields) -> None:
        function = fields.get("function")
        given = fields | _fields(function) if isinstance(function, dict) else fields
        call = Call(as_text(_first(given, _NAME_KEYS)), short_arguments(_first(given, _ARGUMENT_KEYS)))
        self._waiting[as_text(_first(fields, _ID_KEYS)) or object()] = call

    def _result(self, fields: Fields, content: Any) -> None:
        """A result without the id of its call answers the oldest call that is still open."""
        name, key = as_text(_first(fields, _NAME_KEYS)), as_text(_first(fields, _ID_KEYS))
        open_calls = (each for each, call in self._waiting.items() if name in ("", call.name))
        own = Call(name, short_arguments(_first(fields, _ARGUMENT_KEYS)))
        call = self._waiting.pop(key if key in self._waiting else next(open_calls, None), own)
        if isinstance(content, dict) and content.keys() == {"type", "value"}:
            content = content["value"]
        is_blocks = isinstance(content, list) and all(map(_is_result_block, content))
        text = self._text(content, "tool") if is_blocks else as_text(content)
        error = fields.get("error")
        if error and not text.strip():
            text = as_text(error.get("message", error) if isinstance(error, dict) else error)
        marked = bool(error or fields.get("iserror")) or fields.get("status") == "error"
        failed = marked or reports_failure(text, call.name)
        pending = not failed and reports_pending(text, call.name)
        self.messages.append(Message("tool", text, replace(call, failed=failed, pending=pending)))


def _blocks(value: Any) -> list[Fields]:
    return [
        _fields(each) for each in (value if isinstance(value, list) else [value]) if isinstance(each, dict)
    ]


def _kind(block: Fields) -> str:
    """Gemini's and Bedrock's blocks have no type, but one key that names what they hold."""
    if "type" in block:
        return squash(str(block["type"])[:40])
    return next((key for key in ("text", *_CALLS, *_RESULTS) if key in block), next(iter(block), ""))


def _is_result_block(item: object) -> bool:
    """A tool's own list of records is data, even where a record has a `type` or a `text`."""
    if not isinstance(item, dict):
        return False
    return item.get("type") in ("text", "image", "document", "search_result") or item.keys() in (
        {"text"},
        {"json"},
    )


def _spaced(pieces: Iterable[str]) -> Iterator[str]:
    """Blocks are paragraphs, except where citations have cut one sentence into several."""
    before = ""
    for piece in pieces:
        runs_on = not before or before[-1].isspace() or piece[0].isspace() or piece[0] in ".,;:!?)"
        yield piece if runs_on else "\n\n" + piece
        before = piece
