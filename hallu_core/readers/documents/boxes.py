"""Ticked and empty boxes in words. The label of an empty box would otherwise read as a statement."""

import re
from collections.abc import Sequence

EMPTY, TICKED = "☐", "☒"

# By their codes in the Wingdings fonts, in which many forms are set.
_WINGDINGS = {0x6F: EMPTY, 0x70: EMPTY, 0xA8: EMPTY, 0x78: TICKED, 0xFD: TICKED, 0xFE: TICKED}
_WINGDINGS |= {0xFB: "✗", 0xFC: "✓", 0x6C: "•", 0x6E: "•", 0x71: "•", 0x76: "•", 0xA7: "•", 0xD8: "•"}
_WINGDINGS_2 = {0x2A: EMPTY, 0xA3: EMPTY, 0x51: TICKED, 0x52: TICKED, 0x53: TICKED, 0x54: TICKED}
_WINGDINGS_2 |= {0x4F: "✗", 0x50: "✓"}
_BOX = re.compile(r"([☐☑☒🗹🗷])\ufe0f?")
_ANSWERS = frozenset({"yes", "no", "y", "n", "n/a", "true", "false"})
_LAST_ANSWER = re.compile(r"(.*?)\b(yes|no|true)", re.IGNORECASE | re.DOTALL)
_LONGEST_QUESTION = 300
#: What people put in a cell to choose its column.
_MARKS = frozenset("☑☒🗹🗷✓✔✗✘√Xx●")


def dingbat(font: str, code: int) -> str | None:
    """The box, tick or bullet that a code draws in a Wingdings font; None for any other."""
    name = re.sub(r"[ -]", "", font.lower())
    if "wingdings" not in name or "wingdings3" in name:
        return None
    return (_WINGDINGS_2 if "wingdings2" in name else _WINGDINGS).get(code & 0xFF)


def spell_boxes(text: str, between: str = "\n\n") -> str:
    """Writes "☐ Smoker" as "Smoker: no" and "Smoker? ☐ Yes ☒ No" as "Smoker: No", one option at a time."""
    if not _BOX.search(text):
        return text
    return between.join(option for line in text.split("\n") for option in _options(line))


def answered_rows(rows: Sequence[Sequence[str]]) -> list[str] | None:
    """A questionnaire with columns for Yes and No, as "Smoker: No" for each row. None for any other table."""
    header = [name.strip() for name in rows[0]] if rows else []
    answers = {at: name for at, name in enumerate(header) if name.lower() in _ANSWERS}
    cells = {
        cell.strip().rstrip("\ufe0f") for row in rows[1:] for at, cell in enumerate(row) if at in answers
    }
    if len(answers) < 2 or not cells - {""} or not cells <= {*_MARKS, EMPTY, ""}:
        return None
    first = min(answers)
    lines = [" ".join(header[:first]).strip()]
    for row in rows[1:]:
        marks = {name: row[at].strip() for at, name in answers.items() if at < len(row)}
        chosen = ", ".join(name for name, mark in marks.items() if mark[:1] in _MARKS)
        question = " ".join(row[:first]).strip().rstrip(":? ")
        lines.append(_joined(question, chosen or "not answered"))
        remarks = ((at, cell) for at, cell in enumerate(row) if cell and at > first and at not in answers)
        lines += (_joined(question, *header[at : at + 1], cell) for at, cell in remarks)
    return list(filter(None, lines))


def _options(line: str) -> list[str]:
    pieces = _BOX.split(line)
    texts = [piece.strip(" \t\u00a0,;/") for piece in pieces[::2]]
    ticks = [box != EMPTY for box in pieces[1::2]]
    if not ticks:
        return [line]
    if texts[-1]:
        question, *labels = texts
    else:
        question, first = _question_and_label(texts[0]) if len(ticks) > 1 else ("", texts[0])
        labels = [first, *texts[1:-1]]
    question = question.rstrip(":? ").strip().lstrip("-\x02 ")
    if len(labels) > 1 and all(label.lower().rstrip(".") in _ANSWERS for label in labels):
        chosen = [label for label, ticked in zip(labels, ticks, strict=True) if ticked]
        return [_joined(question, ", ".join(chosen) or "not answered")]
    # A long text before the boxes is said once, and not again for each.
    said, asked = ([question], "") if len(question) > _LONGEST_QUESTION else ([], question)
    return said + [
        _joined(asked, label.rstrip(".:? "), "yes" if ticked else "no")
        for label, ticked in zip(labels, ticks, strict=True)
    ]


def _question_and_label(text: str) -> tuple[str, str]:
    """Where each box follows its label, the first label runs on from the question."""
    if answer := _LAST_ANSWER.fullmatch(text):
        return answer[1], answer[2]
    end = max(text.rfind(":"), text.rfind("?"))
    return text[: end + 1], text[end + 1 :].strip()


def _joined(*words: str) -> str:
    return ": ".join(filter(None, words))
