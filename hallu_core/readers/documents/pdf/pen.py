"""Sets the strings that a page shows into words, each with the place where it starts and ends."""

import re
from typing import Any, NamedTuple

from hallu_core.readers.documents.pdf.fonts import Glyph, Typeface
from hallu_core.readers.documents.pdf.marks import Word

#: In ems. A wider gap between letters is a space.
_WORD_GAP = 0.14
_WIDEST_LETTER_SPACING = 0.6
_WIDEST_SPACE = 1.6
#: What may part a string into cells, or be a box or a blank to fill in.
_NOT_PLAIN = re.compile(r"[.\[_\u25a0-\u27bf](?:(?<!\.)| ?\.)")


class Steps(NamedTuple):
    """Lengths along a line, in points."""

    em: float
    #: Added after each letter, and after each space.
    letter: float
    word: float


class Pen:
    """Unless `word_by_word`, the words of a plain string stay together as one, which is far quicker."""

    def __init__(self, word_by_word: bool) -> None:
        self._word_by_word = word_by_word
        self._word: Word | None = None
        self._spaces = 0

    def write(self, pieces: list[Any], face: Typeface, start: Word, steps: Steps, words: list[Word]) -> float:
        """`pieces` are strings, and numbers that shift the pen. `start` is an empty word where it stands.

        Adds to `words`, and returns where the pen ends.
        """
        x, word = start.left, self._word
        if word and (abs(word.y - start.y) > 0.1 * start.size or not words or words[-1] is not word):
            self._word = None
        together = (
            not self._word_by_word and abs(steps.letter) < 0.1 * steps.em and steps.word < 0.5 * steps.em
        )
        for piece in pieces:
            if not isinstance(piece, bytes):
                x -= piece * steps.em / 1000
                continue
            glyphs = (together and len(piece) > 4 and _as_one(piece, face, steps)) or face.glyphs(piece)
            # Some programs set the last letter of a word and the first of the next as one spaced-out pair.
            is_pair = len(pieces) == 1 and len(glyphs) == 2
            is_gap = is_pair or steps.letter > _WIDEST_LETTER_SPACING * steps.em
            x = self._spell(glyphs, x, steps, is_gap, start, words)
        return x

    def _spell(
        self,
        glyphs: list[Glyph],
        x: float,
        steps: Steps,
        is_gap: bool,
        line: Word,
        words: list[Word],
    ) -> float:
        """Adds letters from `x` on to the word in hand, or to new ones. Returns where the pen ends."""
        em, spacing, word_spacing = steps
        word, spaces, size = self._word, self._spaces, line.size
        for text, width, is_word_space in glyphs:
            end = x + width * em + (0 if is_gap else spacing)
            after = x + width * em + spacing + (word_spacing if is_word_space else 0)
            if text == " ":
                spaces += 1
                if word and spaces <= _spaces_in_a_phrase(word) and after - word.right < _WIDEST_SPACE * size:
                    word.reach = after
            elif word and not spaces and -size < x - word.right < _WORD_GAP * size and word.size == size:
                word.text += text
                word.right = max(end, word.right)
            elif text:
                word, spaces = Word(x, end, line.y, size, text, line.bold, line.fixed_width), 0
                words.append(word)
            x = after
        self._word, self._spaces = word, spaces
        return x


def _as_one(piece: bytes, face: Typeface, steps: Steps) -> list[Glyph]:
    """A plain string as one wide glyph, but for a space at either end. Nothing for any other string."""
    text, width, letters, spaces = face.whole(piece)
    inside = text.strip()
    if not inside or "  " in text or _NOT_PLAIN.search(text):
        return []
    glyphs = face.glyphs(piece) if inside != text else []
    before = [glyph for glyph in glyphs[:1] if glyph[0] == " "]
    after = [glyph for glyph in glyphs[-1:] if glyph[0] == " "]
    for _, space_width, is_word_space in before + after:
        width, letters, spaces = width - space_width, letters - 1, spaces - is_word_space
    spacing = (letters - 1) * steps.letter + spaces * steps.word
    return [*before, (inside, width + spacing / steps.em, False), *after]


def _spaces_in_a_phrase(before: Word) -> int:
    """On a typewriter two spaces part columns, unless they follow a sentence."""
    return 1 if before.fixed_width and before.text[-1] not in ".?!:" else 2
