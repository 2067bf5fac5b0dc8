"""The questions and answers in a chatbot's reply, however it laid them out.

Numbers, bullets, "Q1:" labels, bold type, headings, tables and JSON are read. A greeting before the list and
an offer of more help after it are no part of it.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from hallu_core.errors import HalluError
from hallu_core.readers.pasted import json_values, table_cells, unfence
from hallu_core.text.words import normalise

_EMPHASIS = re.compile(r"\*\*|__|`|^[ \t]*(?:#{1,6}|>)[ \t]+", re.MULTILINE)
_REASONING = re.compile(r"\A\s*<(think|thinking)>.*?(?:</\1>|\Z)", re.DOTALL)
_NUMBERED = re.compile(
    r"(?:[-*•] )?(?:(?:verification )?(?:question|answer|q|a) ?#?(\d{1,3})\b[.):]?"
    r"|[(\[]?(\d{1,3})(?:[)\]]\.?|[.:](?!\d)| [-–—] ))\s*",
    re.IGNORECASE,
)
_BULLET = re.compile(r"[-*•–] +")
_LABEL = re.compile(r"^(?:[\s|→*•]|[–—-](?!\d))*+(?:(?:question|answer|q|a) ?\d{0,3}:\s*)?", re.IGNORECASE)
_DRAFT = re.compile(r"\b(?:the )?(?:draft|expected)(?:[’']s)?(?: says| answer)? ?:", re.IGNORECASE)
_QUESTION = re.compile(r"[^?？؟]*[?？؟][\"”’')]*")
_OFFER = re.compile(
    r"(?:would you like|do you want|shall i|should i|want me to|let me know|i hope|hope th|feel free"
    r"|anything else|is there anything|if you(?:[’']d| would)? (?:like|need|want|have))",
    re.IGNORECASE,
)
_AROUND = ' \t|–—→•*()[]"“”'


@dataclass(frozen=True, slots=True)
class Question:
    """A verification question, and the words of the draft that answer it, where the plan gave them."""

    text: str
    expected: str | None = None


def read_questions(reply: str) -> tuple[Question, ...]:
    """The planned questions, in order."""
    text = _cleaned(reply)
    items = _structured(text) or _listed(text)
    if items and not any(_QUESTION.match(item) for item in items) and _QUESTION.match(text):
        items = []
    questions = [question for item in items or _asked(text) for question in _questions_in(item)]
    if not questions:
        raise HalluError(
            "No verification questions were found in the plan. Paste your model’s whole reply to the first "
            "prompt: a list of questions, one on each line.",
            "verification",
        )
    return tuple(questions)


def read_answers(reply: str, questions: Sequence[Question]) -> tuple[str, ...]:
    """One answer for each question. Any other count is refused, since a guess could pair the wrong ones."""
    text = _cleaned(reply)
    items = _structured(text) or _listed(text) or _unlisted(text, len(questions))
    if len(items) != len(questions):
        raise HalluError(
            f"The plan has {_some(len(questions), 'question')}, but the reply has "
            f"{_some(len(items), 'answer')}. Give one answer for each question, numbered from 1 to "
            f"{len(questions)}.",
            "verification",
        )
    answers = [_without_echo(item, question) for item, question in zip(items, questions, strict=True)]
    if "" in answers:
        raise HalluError(
            f"Answer {answers.index('') + 1} is empty or only repeats its question. Paste the model’s "
            "answer, or write “I don’t know”.",
            "verification",
        )
    return tuple(answers)


def without_reasoning(reply: str) -> str:
    """A reasoning block that never closes was cut off, and leaves nothing."""
    return _REASONING.sub("", reply)


def _cleaned(reply: str) -> str:
    text = without_reasoning(reply).lstrip("\ufeff")
    # A code block inside a numbered list is part of an item, not a wrapping of the reply.
    listing = any(map(_NUMBERED.match, text.partition("```")[0].splitlines()))
    lines = _EMPHASIS.sub("", text if listing else unfence(text)).splitlines()
    kept = [line.rstrip() for line in lines if not _OFFER.match(line.strip())]
    return "\n".join(line if line.strip(" -_=*") else "" for line in kept).strip("\n")


def _structured(text: str) -> list[str]:
    """The items of JSON or of a Markdown table."""
    values = None if _NUMBERED.match(text) else json_values(text, "verification")
    if values is not None and not _numbered(text.split("\n")):
        found = values[0] if len(values) == 1 else values
        if isinstance(found, dict):
            lists = [value for value in found.values() if isinstance(value, list)]
            found = lists[0] if lists else list(found.values())
        return [_flattened(item) for item in found]
    if sum(line.lstrip().startswith("|") for line in text.split("\n")) < 3:
        return []
    header, *rows = table_cells(text) or [[]]
    return [_flattened(dict(zip(header, row, strict=False))) for row in rows]


def _flattened(item: Any) -> str:
    if not isinstance(item, dict):
        return str(item)
    fields = {str(name).lower(): str(value) for name, value in item.items()}

    def under(*words: str) -> str:
        return next((value for name, value in fields.items() if any(word in name for word in words)), "")

    if draft := under("draft", "expected"):
        return f"{under('question')} Draft: {draft}"
    return f"{under('question')}\n{under('answer', 'response')}".strip()


def _listed(text: str) -> list[str]:
    lines = text.split("\n") if "\n" in text else _run_together(text)
    return _numbered(lines) or _bulleted(lines)


def _run_together(line: str) -> list[str]:
    """The items of a numbered list that lost its line breaks when it was copied."""
    starts = [0]
    for mark in re.finditer(r"(?<= )(\d{1,3})[.)] (?=\S)", line) if line.startswith(("1. ", "1) ")) else ():
        if int(mark[1]) == len(starts) + 1:
            starts.append(mark.start())
    return [line[start:end] for start, end in pairwise([*starts, len(line)])]


def _numbered(lines: list[str]) -> list[str]:
    """Items by their numbers. A number that comes again, as in "Q1" and "A1", goes on with its item."""
    marked = [(line, _NUMBERED.match(line.strip())) for line in lines]
    depth = min((_indent(line) for line, mark in marked if mark), default=0)
    starts = {n: mark for n, (line, mark) in enumerate(marked) if mark and _indent(line) <= depth + 1}
    numbers = [int(mark[1] or mark[2]) for mark in starts.values()]
    # Markdown numbers a list by itself, so its source may say 1 throughout.
    if len(numbers) > 1 and set(numbers) == {1} and not any(mark[1] for mark in starts.values()):
        numbers = list(range(1, len(numbers) + 1))
    if 1 not in numbers and not (2 in numbers and len(numbers) > 1):
        return []
    items: dict[int, list[str]] = {}
    for number, (start, end) in zip(numbers, pairwise([*starts, len(lines)]), strict=True):
        body = [lines[start].strip()[starts[start].end() :], *lines[start + 1 : end]]
        items.setdefault(number, []).extend(body if end < len(lines) else _without_closing(body))
    _require_unbroken(sorted(items))
    return ["\n".join(items[number]).strip() for number in sorted(items)]


def _require_unbroken(numbers: list[int]) -> None:
    missing = next(
        (wanted for wanted, found in enumerate(numbers, min(numbers[0], 1)) if wanted != found), None
    )
    if missing is not None:
        raise HalluError(
            f"The numbered list has no item {missing}. Paste the whole reply, or number it from 1 without "
            "gaps.",
            "verification",
        )


def _bulleted(lines: list[str]) -> list[str]:
    bullets = [n for n, line in enumerate(lines) if _BULLET.match(line.strip())]
    depth = min((_indent(lines[n]) for n in bullets), default=0)
    starts = [n for n in bullets if _indent(lines[n]) == depth]
    # Bullets under a plain question are its details, not the list.
    if not starts or any(_QUESTION.fullmatch(line) for line in lines[: starts[0]]):
        return []
    items: list[str] = []
    for start, end in pairwise([*starts, len(lines)]):
        body = [_BULLET.sub("", lines[start].strip(), count=1), *lines[start + 1 : end]]
        item = "\n".join(body if end < len(lines) else _without_closing(body)).strip()
        if items and (_DRAFT.match(item) or re.match(r"(?:a|answer):", item, re.IGNORECASE)):
            items[-1] += "\n" + item
        else:
            items.append(item)
    return items


def _without_closing(lines: list[str]) -> list[str]:
    """The last item ends at the first blank line after it has said something."""
    drafted = max((n for n, line in enumerate(lines) if _DRAFT.search(line)), default=0)
    said = next((n for n, line in enumerate(lines) if line and not _QUESTION.fullmatch(line)), len(lines))
    blanks = (n for n in range(max(drafted, said), len(lines)) if not lines[n])
    return lines[: next(blanks, None)]


def _asked(text: str) -> list[str]:
    """Each line that asks something, with the lines below it."""
    items: list[list[str]] = []
    for line in text.split("\n"):
        if _QUESTION.match(line):
            items.append([line])
        elif items:
            items[-1].append(line)
    return ["\n".join(item if item is not items[-1] else _without_closing(item)) for item in items]


def _unlisted(text: str, wanted: int) -> list[str]:
    lines = [line for line in text.split("\n") if line.strip() and not line.endswith(":")]
    if wanted == 1:
        return ["\n".join(lines)] if lines else []
    paragraphs = [part for part in re.split(r"\n{2,}", text) if part.strip() and not part.endswith(":")]
    return _asked(text) or (paragraphs if len(paragraphs) == wanted else lines)


def _questions_in(item: str) -> list[Question]:
    asked, *drafted = _DRAFT.split(item, maxsplit=1)
    lines = [_LABEL.sub("", line).strip() for line in re.split(r"\n|(?<=\?) +(?=[A-Z])", asked)]
    # Only the question goes into the next prompt: a note beside it could give the draft away.
    found = [match[0] for match in map(_QUESTION.match, lines) if match] or [line for line in lines if line][
        :1
    ]
    expected = drafted[0].strip().split("\n")[0].strip(_AROUND) if drafted and len(found) == 1 else None
    return [Question(text, expected or None) for text in found]


def _without_echo(item: str, question: Question) -> str:
    text = _LABEL.sub("", item.strip())
    echo = _QUESTION.match(text)
    if echo and (text[echo.end() :].strip() or normalise(echo[0]) == normalise(question.text)):
        text = text[echo.end() :]
    return " ".join(_LABEL.sub("", text.strip()).split())


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _some(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
