"""A record that holds a chat, as one record for each of the assistant's answers.

Where the record has its answer in a column of its own, the chat is that answer's history: its earlier
answers are other rows of the same log, or examples written for the model, and are not checked again.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from hallu_core.conversations import Conversation, Message, Turn
from hallu_core.errors import HalluError
from hallu_core.readers.column_names import squash
from hallu_core.readers.fields.cells import is_missing, message_text
from hallu_core.readers.records.chats.columns import (
    SPEAKER_KEYS,
    TEXT_KEYS,
    ChatColumns,
    chat_columns,
    field_of,
    parsed,
)
from hallu_core.readers.records.chats.message_rows import join_messages
from hallu_core.readers.records.chats.messages import Chat, is_chat, is_exchanges, is_message
from hallu_core.readers.records.chats.replies import reply_in
from hallu_core.readers.records.record import TURN_COLUMNS, UNREAD, Notes, Record, Request

#: Marks an assistant's message that is another row's answer, and so only history here.
REPEATED = "hallu_repeated"

#: Beside a conversation, these are about its outcome, and go to its last answer.
_OF_ONE_ANSWER = (
    "gold",
    "samples",
    "confidence",
    "correct",
    "answerable",
    "option_probabilities",
    "relevant_ids",
)
#: These say that there is an error somewhere in it, and fit none of several answers.
_OF_ANY_ANSWER = ("hallucinated", "severity")
_PLUMBING = (*SPEAKER_KEYS, *TEXT_KEYS, "order", "finishreason")
_NO_ANSWER = "The conversation has no message of the assistant with text, so there is nothing to check."


def split_turns(records: Iterable[Record], request: Request, notes: Notes) -> Iterator[Record]:
    splitter = _Splitter(request)
    # Where the user maps a column such as `content` to the answer, each row is meant to be one.
    by_row = request.chosen.get("response") in TEXT_KEYS
    for record in records if by_row else join_messages(records):
        try:
            yield from splitter.split(record)
        except HalluError as fault:
            cause = str(fault) if str(fault)[0].isupper() else f"A message {fault}"
            yield replace(record, error=cause)
    notes |= splitter.notes()


class _Splitter:
    """Splits a file's records one by one, and counts what it leaves out of them."""

    def __init__(self, request: Request) -> None:
        self._chosen = tuple(request.chosen.items())
        self._unread: Counter[str] = Counter()
        self._earlier = self._labels = self._conversations = self._turns = self._choices = 0

    def split(self, record: Record) -> list[Record]:
        values = record.values
        columns = chat_columns(tuple(values), self._chosen)
        chat_column, items = _first_chat(values, columns.chats)
        output_column, outputs = _first_chat(values, columns.answers)
        if record.error or not (items or len(outputs) > 1):
            return [record]
        chat = Chat(self._unread)
        if not any(is_message(item) and item.get("role") == "system" for item in items[:1]):
            chat.extend({"role": "system", "content": parsed(values[name])} for name in columns.systems)
        if output_column == chat_column:
            return self._each_answer(record, chat.extend(items), 0, columns)
        if len(outputs) > 1:
            # An agent's final state repeats the messages that it was started with.
            given = Chat().extend(items).messages
            first = len(chat.messages) + len(given)
            restates = Chat().extend(outputs).messages[: len(given)] == given
            return self._each_answer(
                record, chat.extend(outputs if restates else items + outputs), first, columns
            )
        chat.extend(items)
        answer = _text_in(values, columns.answers, "response")
        if not answer and "response" not in dict(self._chosen) and (replied := self._with_reply(record)):
            record, answer = replied, replied.values[TURN_COLUMNS["response"]]
        is_history = "history" in squash(chat_column)
        if not is_history and chat.messages and chat.messages[-1].role == "assistant":
            if not answer or (len(chat.answers) > 1 and chat.messages[-1].text.strip() == answer.strip()):
                return self._each_answer(record, chat, 0, columns)
            chat.answers.pop(len(chat.messages) - 1)
            chat.messages.pop()
        elif answer is None or (not answer and chat.answers and not is_history):
            return self._each_answer(record, chat, 0, columns)
        others = [
            name
            for name in columns.questions
            if name != chat_column and not chat_column.startswith(name + ".")
        ]
        return [self._with_history(record, chat, chat_column, _text_in(values, others, "question"))]

    def _with_reply(self, record: Record) -> Record | None:
        """The record with the text of the API's reply as its answer, if it has such a reply."""
        if not (reply := reply_in(record.values)):
            return None
        said = Chat(self._unread).extend(reply.messages[:1])
        if not said.answers:
            return None
        self._choices += len(reply.messages) > 1
        values = {name: value for name, value in record.values.items() if name != reply.column}
        return replace(
            record, values=values | {TURN_COLUMNS["response"]: said.messages[max(said.answers)].text}
        )

    def _with_history(self, record: Record, chat: Chat, column: str, question: str | None) -> Record:
        asked = next((message.text for message in reversed(chat.messages) if message.role == "user"), None)
        if question and question != asked:
            chat.messages.append(Message("user", question))
        if "hallu_format" not in record.values:
            self._earlier += len(chat.answers)
        turn = Turn(Conversation(tuple(chat.messages)), len(chat.messages), len(chat.answers) + 1)
        values = record.values | {TURN_COLUMNS["question"]: question or asked}
        return replace(record, values=values, turn=turn, history=column)

    def _each_answer(self, record: Record, chat: Chat, first: int, columns: ChatColumns) -> list[Record]:
        """`first` is the position from which the assistant's messages are this record's own."""
        own = [at for at, item in chat.answers.items() if at >= first and not item.get(REPEATED)]
        if not own:
            return [replace(record, error=_NO_ANSWER)]
        self._earlier += sum(at < first for at in chat.answers)
        self._conversations += own[0] == min(chat.answers) or first > 0
        self._turns += len(own)
        shared, of_last = self._beside(record.values, columns, len(own))
        # A column that the user has mapped must still be there.
        mapped = columns.answers if "response" in dict(self._chosen) else ()
        conversation, question, records = Conversation(tuple(chat.messages)), None, []
        numbers, wanted = {at: number for number, at in enumerate(chat.answers, 1)}, set(own)
        for at, message in enumerate(chat.messages):
            question = message.text if message.role == "user" else question
            if at in wanted:
                turn = Turn(conversation, at, numbers[at], last=at == own[-1])
                cells = {
                    "turn": turn.number,
                    TURN_COLUMNS["question"]: question,
                    **dict.fromkeys((TURN_COLUMNS["response"], *mapped), message.text),
                }
                values = shared | (of_last if turn.last else {}) | _own_columns(chat.answers[at]) | cells
                records.append(Record(f"{record.place}, turn {turn.number}", values, turn=turn))
        return records

    def _beside(
        self, values: dict[str, Any], columns: ChatColumns, answers: int
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        """The record's other columns: those for each of its answers, and those for the last alone."""
        spent = {name.partition(".")[0] for name in (*columns.answers, *columns.questions)}
        spent |= {
            *columns.systems,
            *(name for name in columns.chats if not isinstance(parsed(values[name]), str | int)),
        }
        chosen = {column: field for field, column in self._chosen}
        shared, of_last = {}, {}
        for name, value in values.items():
            field = chosen.get(squash(name)) or field_of(name)
            if (
                name in spent
                or field in ("question", "response")
                or (field is None and name.partition(".")[0] in spent)
            ):
                continue
            if field in _OF_ANY_ANSWER and answers > 1:
                self._labels += field == "hallucinated" and not is_missing(value)
            elif field in _OF_ONE_ANSWER:
                of_last[name] = value
            else:
                shared[name] = value
        return shared, of_last

    def notes(self) -> Notes:
        kinds = ", ".join(f"{count:,} × {kind}" for kind, count in self._unread.most_common(10))
        notes = {
            "turns": self._turns
            and f"Each of the assistant’s answers is a row: {self._turns:,} in {self._conversations:,} "
            f"conversation{'s' * (self._conversations > 1)}.",
            "history": self._earlier
            and f"Earlier answers in the history of a row’s own answer were not checked: {self._earlier:,}.",
            UNREAD + "labels": self._labels
            and f"Labels on a whole conversation fit no one turn, and were not read: {self._labels:,}. "
            "Put “hallucinated” on the assistant’s messages.",
            UNREAD + "replies": self._choices
            and f"Where a reply has several choices, only the first was read: {self._choices:,}.",
            UNREAD + "blocks": kinds
            and f"Not read in the messages: {kinds}. Claims that rest on them may be flagged.",
        }
        return {topic: note for topic, note in notes.items() if isinstance(note, str) and note}


def _first_chat(values: dict[str, Any], names: Iterable[str]) -> tuple[str, list[Any]]:
    for name in names:
        items = parsed(values[name])
        if is_chat(items) or (name == "turns" and is_exchanges(items)):
            return name, items
    return "", []


def _text_in(values: dict[str, Any], names: Iterable[str], field: str) -> str | None:
    texts = [message_text(values[name], field, may_be_json=True) for name in names]
    return next(filter(None, texts), "" if "" in texts else None)


def _own_columns(item: dict[str, Any]) -> dict[str, Any]:
    """What a message says of itself, such as a label, a time or the model's name."""
    return {
        name: value
        for name, value in item.items()
        if isinstance(name, str)
        and (
            field_of(name) in (*_OF_ONE_ANSWER, *_OF_ANY_ANSWER, "timestamp")
            or (
                field_of(name) is None
                and isinstance(value, str | int | float)
                and squash(name) not in _PLUMBING
            )
        )
    }
