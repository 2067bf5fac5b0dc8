"""The invented conversations of `rows/conversations.txt`, each with answers that are faithful or not."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hallu_core.checking.conversation.given import Given
from hallu_core.conversations import Conversation
from hallu_core.documents import Document
from hallu_core.readers.records.chats.messages import Chat

_CALL = re.compile(r"call (\S+) (.*?) => (.*)")


class Answered(NamedTuple):
    group: str
    documents: tuple[Document, ...]
    question: str
    answer: str
    faulty: bool


def load_chats() -> Iterator[Answered]:
    _, *blocks = (
        Path(__file__).with_name("rows").joinpath("conversations.txt").read_text("utf-8").split("\n\n")
    )
    for number, block in enumerate(blocks, 1):
        lines = block.strip().split("\n")
        messages = tuple(Chat().extend(_message(line) for line in lines if line[0] not in "+-").messages)
        documents = Given(Conversation(messages)).until(len(messages)).documents
        question = [message.text for message in messages if message.role == "user"][-1]
        for line in lines:
            if line[0] in "+-":
                yield Answered(f"conversation {number}", documents, question, line[2:], line[0] == "-")


def _message(line: str) -> dict[str, str]:
    if call := _CALL.fullmatch(line):
        return {"role": "tool", "name": call[1], "arguments": call[2], "content": call[3]}
    role, _, content = line.partition(": ")
    return {"role": role, "content": content}
