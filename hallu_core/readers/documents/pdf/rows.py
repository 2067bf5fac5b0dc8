"""Words into phrases, and phrases into rows. A phrase ends at a gap too wide for a space, or at a rule."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from hallu_core.readers.documents.markdown import superscript
from hallu_core.readers.documents.pdf.marks import Box, Word

BULLETS = "•◦▪▫‣⁃●○■□❏❑➢➤►▶∙·*–—-"
#: A list's marker that cannot be a figure: "•", "2.", "(b)".
MARKER = re.compile(rf"[{BULLETS}]|\(?(?:\d{{1,3}}|[a-zA-Z]|[ivxIVX]{{2,5}})[.)]")

#: In ems. A wider gap ends a phrase, and a narrower one between two figures does.
_PHRASE_GAP, _FIGURE_GAP = 0.85, 0.5
_SPACE = 0.14
_FIGURE = re.compile(r"[-−(]?[$€£]?\d[\d,.]*%?\)?")
_LEADER = re.compile(r"[.·]{4,}|…{2,}")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufeff]")
_ACCENTS = dict(zip("´¨ˆ˜ˇ˚¸", "\u0301\u0308\u0302\u0303\u030c\u030a\u0327", strict=True))
_LOOSE_ACCENT = re.compile(rf"([{''.join(_ACCENTS)}])([A-Za-zı])")


@dataclass(slots=True)
class Phrase:
    left: float
    right: float
    y: float
    size: float
    text: str
    bold: bool = False
    fixed_width: bool = False
    #: Its wider gaps, where a table may part it: the place in `text`, and the gap's left and right.
    gaps: list[tuple[int, float, float]] = field(default_factory=list)
    #: A ruled table takes its place among the phrases as one, with no text.
    grid: list[list[str]] | None = None

    def joined(self, after: "Phrase", space: str = " ") -> "Phrase":
        shift = len(self.text) + len(space)
        gaps = [*self.gaps, (len(self.text), self.right, after.left)]
        gaps += [(at + shift, left, right) for at, left, right in after.gaps]
        main = after if len(after.text) > len(self.text) else self
        return replace(
            main, left=self.left, right=after.right, text=self.text + space + after.text, gaps=gaps
        )


#: Phrases on one baseline, from left to right.
Row = list[Phrase]


class WordIndex:
    """Words by their baselines."""

    def __init__(self, words: Sequence[Word]) -> None:
        self._words = sorted(words, key=lambda word: word.y)
        self._baselines = [word.y for word in self._words]

    def between(self, top: float, bottom: float) -> list[Word]:
        """At most a few lines' worth, so that a crowded page costs no more for each look."""
        first = bisect_left(self._baselines, top)
        return self._words[first : min(bisect_right(self._baselines, bottom), first + 200)]

    def beside(self, box: Box) -> list[Word]:
        """The words in the same line as a box."""
        near = self.between(box.top, box.bottom + 6)
        return [word for word in near if box.top - 1 < word.y - 0.3 * word.size < box.bottom + 1]


def rows_of(words: list[Word], rules: Sequence[Box] = ()) -> list[Row]:
    """From the top down. Raised and lowered words stand in the row of the text that they belong to."""
    uprights = sorted(rule for rule in rules if rule.left == rule.right)
    rows = (list(_phrases(line, uprights)) for line in _lines(words))
    return [_with_markers(row) for row in rows if row]


def _lines(words: list[Word]) -> list[list[Word]]:
    lines: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.y):
        if lines and word.y - lines[-1][0].y < 0.12 * word.size:
            lines[-1].append(word)
        else:
            lines.append([word])
    baselines = [line[0].y for line in lines]
    sizes = [max(word.size for word in line) for line in lines]
    for line in lines:
        line.sort(key=lambda word: word.left)
    for at in range(len(lines)):
        for other in (at + 1, at - 1, at + 2, at - 2):
            if 0 <= other < len(lines) and abs(baselines[other] - baselines[at]) < 0.75 * sizes[other]:
                _adopt(lines[at], lines[other], baselines[other] - baselines[at])
    merged: list[list[Word]] = []
    for line in filter(None, lines):
        if merged and line[0].y - merged[-1][0].y < 0.35 * min(line[0].size, merged[-1][0].size):
            merged[-1] = sorted(merged[-1] + line, key=lambda word: word.left)
        else:
            merged.append(line)
    return merged


def _adopt(line: list[Word], host: list[Word], raised_by: float) -> None:
    """Moves into `host` the small words of `line` that touch one of its words: marks, powers and indices."""
    if not (line and host) or raised_by < -0.6 * max(word.size for word in host[:50]):
        return
    lefts = [word.left for word in host]
    kept, moved = [], list[Word]()
    for word in line:
        at = bisect_left(lefts, word.left)
        touching = [other for other in (*host[max(at - 1, 0) : at + 1], *moved[-1:]) if _touch(word, other)]
        if not touching:
            kept.append(word)
            continue
        text = superscript(word.text) if raised_by > 0.15 * touching[0].size else word.text
        moved.append(replace(word, text=text, y=touching[0].y, size=touching[0].size))
    if moved:
        line[:], host[:] = kept, sorted(host + moved, key=lambda word: word.left)


def _touch(small: Word, large: Word) -> bool:
    gap = max(small.left - large.right, large.left - small.right) / large.size
    if small.size < 0.92 * large.size:
        return -0.3 < gap < 0.6
    # A mark may be raised and no smaller.
    is_mark = small.text.isdigit() and len(small.text) <= 2 and small.size <= large.size
    return is_mark and abs(gap) < 0.1 and large.y - small.y > 0.25 * large.size


def _phrases(line: list[Word], uprights: list[Box]) -> Iterator[Phrase]:
    words: list[Word] = []
    for word in _without_leaders(line):
        before = words[-1] if words else None
        # Printed twice, a little apart, to look bold.
        if before and word.text == before.text and word.left - before.left < 0.15 * word.size:
            continue
        if before and _apart(before, word, uprights):
            yield _phrase(words)
            words = []
        words.append(word)
    if words:
        yield _phrase(words)


def _without_leaders(line: list[Word]) -> Iterator[Word]:
    """A row of dots that leads the eye to a figure is a gap."""
    if not any(word.text == "." or ".." in word.text for word in line):
        yield from line
        return
    for is_dot, run in groupby(line, key=lambda word: word.text == "."):
        words = list(run)
        for word in () if is_dot and len(words) >= 4 else words:
            if ".." not in word.text or not (leader := _LEADER.search(word.text)):
                yield word
                continue
            label, figure = word.text[: leader.start()], word.text[leader.end() :]
            letter = min(0.55 * word.size, (word.right - word.left) / len(word.text) * 1.5)
            if label:
                yield replace(word, text=label, right=word.left + len(label) * letter, reach=word.left)
            if figure:
                yield replace(word, text=figure, left=word.right - len(figure) * letter)


def _apart(before: Word, word: Word, uprights: list[Box]) -> bool:
    gap = (word.left - before.right) / max(before.size, word.size)
    if gap < _SPACE:
        return False
    at = bisect_left(uprights, (before.right - 0.5,))
    for rule in uprights[at : at + 100]:
        if rule.left > word.left + 0.5:
            break
        if rule.top < word.y - 0.3 * word.size < rule.bottom:
            return True
    if word.left <= before.reach + 0.1 * word.size:
        return False
    if (
        gap > _FIGURE_GAP
        and not word.fixed_width
        and _FIGURE.fullmatch(before.text)
        and _FIGURE.fullmatch(word.text)
    ):
        return True
    return gap > _PHRASE_GAP


def _phrase(words: list[Word]) -> Phrase:
    if len(words) == 1 and (only := words[0]).text.isascii():
        return Phrase(only.left, only.right, only.y, only.size, only.text, only.bold, only.fixed_width)
    pieces, gaps, length = [], [], 0
    before = words[0]
    for word in words:
        gap = word.left - before.right
        if gap > 0.45 * word.size and word.left > before.reach + 0.1 * word.size:
            gaps.append((length, before.right, word.left))
        spaced = word is not before and (gap > _SPACE * word.size or before.reach > before.right)
        pieces.append(" " + word.text if spaced else word.text)
        length, before = length + len(pieces[-1]), word
    text = "".join(pieces)
    if not text.isascii() and (mended := _in_reading_order(_LOOSE_ACCENT.sub(_accented, text))) != text:
        text, gaps = mended, []
    main = max(words, key=lambda word: len(word.text))
    lettered = [word for word in words if word.text[0].isalnum()] or words
    bold, fixed_width = all(word.bold for word in lettered), all(word.fixed_width for word in lettered)
    right = max(word.right for word in words)
    return Phrase(words[0].left, right, main.y, main.size, text, bold, fixed_width, gaps)


def _accented(found: re.Match[str]) -> str:
    """TeX prints an accent as a letter of its own, and then backs up."""
    letter = unicodedata.normalize("NFC", found[2].replace("ı", "i") + _ACCENTS[found[1]])
    return letter if len(letter) == 1 and found[0] != "´s" else found[0]


def _in_reading_order(text: str) -> str:
    """Hebrew and Arabic are printed from their last letter to their first."""
    if not _RIGHT_TO_LEFT.search(text):
        return text
    runs = [
        list(run) for _, run in groupby(text.split(" "), key=lambda word: bool(_RIGHT_TO_LEFT.search(word)))
    ]
    texts = [" ".join(run) for run in runs]
    texts = [each[::-1] if _RIGHT_TO_LEFT.search(each) else each for each in texts]
    return " ".join(texts[::-1] if 2 * len(_RIGHT_TO_LEFT.findall(text)) > len(text) else texts)


def _with_markers(row: Row) -> Row:
    """A list's marker belongs to the text after it, and a currency's sign to its figure."""
    joined = row[:1]
    for phrase in row[1:]:
        before = joined[-1]
        near = phrase.left - before.right < 4 * phrase.size
        # Further along a row, a dash stands for a missing figure.
        marks = MARKER.fullmatch(before.text) and (len(joined) == 1 or phrase.text[0].isalpha())
        if marks and near and not _FIGURE.fullmatch(phrase.text):
            joined[-1] = before.joined(phrase)
        elif _is_one_figure(before, phrase):
            joined[-1] = replace(before.joined(phrase, ""), gaps=[])
        else:
            joined.append(phrase)
    return joined


def _is_one_figure(first: Phrase, second: Phrase) -> bool:
    """Accounts set the currency at the left of its column, and may hang a bracket or "%" at the right."""
    if first.text in ("$", "€", "£"):
        return bool(_FIGURE.fullmatch(second.text)) or second.text in "—–-"
    near = second.left - first.right < 1.5 * second.size
    return near and second.text in ("%", ")", ")%") and first.text[-1].isdigit()
