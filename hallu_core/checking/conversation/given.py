"""What the assistant had been given by each of its turns, as an index that grows with the conversation.

Evidence is the system prompt, retrieved passages, tools' results and what the user stated. The assistant's
own earlier words are none, or an error would support its own repetition.
"""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

from hallu_core.checking.conversation.stated import stated
from hallu_core.checking.grounding.evidence.index import SourceIndex, index_sources
from hallu_core.conversations import Call, Conversation, Message, Turn
from hallu_core.documents import Document, Part
from hallu_core.text.facts import key_words


class Given:
    """Reads a conversation's messages once each, however many turns are checked."""

    def __init__(self, conversation: Conversation, sources: Sequence[Document] = ()) -> None:
        """`sources` were given beside the conversation, and keep their numbers."""
        self.sources = sources
        self.position = 0
        self.index = index_sources(sources)
        #: For each message that is evidence, by position, the number of its source.
        self.numbers: dict[int, int] = {}
        self._messages = conversation.messages
        self._known: dict[tuple[str, str], int] = {}
        self._labels = {number: source.label or str(number) for number, source in enumerate(sources, 1)}

    def until(self, position: int) -> SourceIndex:
        """The index of all that stands before this message. One that was returned earlier is spent."""
        added: list[Document] = []
        retrieved: dict[int, str] = {}
        for at in range(self.position, position):
            message = self._messages[at]
            number = self._number(at, message, added)
            if number:
                self.numbers[at] = number
            if number and message.role == "passage":
                retrieved[number] = message.label or str(len(retrieved) + 1)
        # An answer's "[1]" counts the passages of the latest retrieval.
        self._labels = retrieved or self._labels
        self.position, self.index = position, self.index.grown(added, self._labels)
        return self.index

    def _number(self, at: int, message: Message, added: list[Document]) -> int | None:
        """A passage that is retrieved again is the source that it was. A call made again is a new event."""
        key = message.role, message.text
        if key in self._known and not message.call:
            return self._known[key]
        document = as_source(message, at + 1)
        if document is None:
            return None
        added.append(document)
        self._known[key] = len(self.index.documents) + len(added)
        return self._known[key]


# Between two turns of a conversation. It is taken out while in use, so no two checks ever share one.
_waiting: "WeakKeyDictionary[Conversation, Given]" = WeakKeyDictionary()


def take_given(turn: Turn, sources: Sequence[Document]) -> Given:
    """Goes on from an earlier turn of the same conversation, if `keep_given` has left one."""
    given = _waiting.pop(turn.conversation, None)
    if given is None or given.position > turn.position or given.sources != sources:
        given = Given(turn.conversation, sources)
    given.until(turn.position)
    return given


def keep_given(turn: Turn, given: Given) -> None:
    if not turn.last:
        _waiting[turn.conversation] = given


def as_source(message: Message, number: int) -> Document | None:
    """None for a message that is no evidence. `number` is its place in the conversation, from 1."""
    name = f"{message.speaker}, message {number}"
    if message.call:
        return Document(name, (Part(_heading(message.call)), Part(message.text)), message=message)
    text = stated(message.text) if message.role == "user" else message.text
    is_evidence = message.role != "assistant" and text.strip()
    return Document(name, (Part(text),), message=message) if is_evidence else None


def _heading(call: Call) -> str:
    """A result seldom says what it is about, so it stands under its call."""
    arguments = ", ".join(f"{key_words(name)} {value}" for name, value in call.arguments)
    action = key_words(call.name) or "call the tool"
    words = f"Could not {action}, as the call failed" if call.failed else action
    return "# " + " ".join((f"{words}: {arguments}" if arguments else words).split())
