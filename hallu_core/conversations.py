"""A chat or an agent's trace as messages, whichever tool logged it, and the place of one answer in it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

#: A `passage` was retrieved for the assistant; a `tool` message is the result of one of its calls.
Role = Literal["system", "user", "assistant", "tool", "passage"]
_SPEAKERS = {
    "system": "System prompt",
    "user": "User",
    "assistant": "Assistant",
    "passage": "Retrieved passage",
}


@dataclass(frozen=True, slots=True)
class Call:
    """The call that a tool's result answers."""

    #: Empty where the log does not name the tool.
    name: str
    #: As (name, value), without the long and the nested ones.
    arguments: tuple[tuple[str, str], ...] = ()
    failed: bool = False
    #: Its result says that it was taken on, and is not finished.
    pending: bool = False


@dataclass(frozen=True, slots=True)
class Message:
    role: Role
    text: str
    call: Call | None = None
    #: What an answer cites a passage by.
    label: str | None = None

    @property
    def failed(self) -> bool:
        return self.call is not None and self.call.failed

    @property
    def speaker(self) -> str:
        if self.call:
            return f"{'Failed call to' if self.failed else 'Result of'} {self.call.name or 'a tool'}"
        return _SPEAKERS[self.role] + (f" {self.label}" if self.label else "")

    def to_dict(self) -> dict[str, Any]:
        """In a form that is read back as the same message."""
        written: dict[str, Any] = {"role": self.role, "content": self.text}
        if self.call:
            written |= {
                "name": self.call.name,
                "arguments": dict(self.call.arguments),
                "is_error": self.call.failed,
            }
        return written | ({"label": self.label} if self.label else {})


@dataclass(frozen=True, slots=True)
class Said:
    """Where a message stands in the text of a transcript."""

    role: Role
    speaker: str
    start: int
    end: int
    #: The number of the source that it is, from 1; None for a message that is no evidence.
    source: int | None
    #: It is the result of a call that failed.
    failed: bool


@dataclass(frozen=True, eq=False)
class Conversation:
    """Its turns share this one object, which is how a checker knows that it can go on from the last."""

    messages: tuple[Message, ...]

    @cached_property
    def first_source(self) -> int:
        """The position of the first message that gives the assistant more than the user's word."""
        sources = (
            at for at, message in enumerate(self.messages) if message.role not in ("user", "assistant")
        )
        return next(sources, len(self.messages))


@dataclass(frozen=True, slots=True)
class Turn:
    """An answer that was given after the first `position` messages of a conversation."""

    conversation: Conversation
    position: int
    #: Which of the assistant's answers it is, from 1.
    number: int
    #: Whether no later answer of the conversation is to be checked.
    last: bool = True

    @property
    def before(self) -> tuple[Message, ...]:
        return self.conversation.messages[: self.position]

    @property
    def sourced(self) -> bool:
        """Whether it had a system prompt, a retrieved passage or a tool's result to rest on."""
        return self.conversation.first_source < self.position

    def whole(self, answer: str) -> Conversation:
        """Its conversation, with this answer at the end if that was read from beside the messages."""
        if self.position < len(self.conversation.messages):
            return self.conversation
        return Conversation((*self.conversation.messages, Message("assistant", answer)))

    def history(self) -> list[dict[str, Any]]:
        """What came before it, as JSON. Beside the answer, that reads back as the same turn."""
        return [message.to_dict() for message in self.before]
