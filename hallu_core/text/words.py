"""Words with their offsets, and the terms by which two texts are compared.

A term is a content word's Snowball stem (Porter 2001). The stemmer and the function words are English; other
languages are compared by whole words, and scripts without spaces by pairs of characters.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from hallu_core.text.lexicon import FUNCTION_WORDS, IRREGULAR, NUMBER_WORDS

#: Thai, Lao, kana and Han characters, as the inside of a character class.
UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
# `\w` leaves out combining accents, and the vowel signs of Hebrew, Arabic and the Indic scripts.
_MARKS = "\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff\u00ad"
_LETTER = rf"[^\W\d_{UNSPACED}]"
#: A key in base64, a hash, a row of bytes or a UUID: a long run in which letters and digits keep changing
#: places. It is one word, and its digits are no figures.
OPAQUE = (
    r"(?:(?=[A-Za-z+/]{0,40}\d)[A-Za-z\d+/]{64,}+=*+"
    r"|(?=[A-Za-z\d]{12})(?=[A-Za-z]*+(?:\d++[A-Za-z]++){3})[A-Za-z\d]++"
    r"|(?=(?:\d\d[ :-]){0,12}\d?[A-Fa-f])[\dA-Fa-f]{2}(?:[ :-][\dA-Fa-f]{2}\b){5,}+"
    r"|[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}\b)"
)
_WORD = re.compile(
    # The first branch is only a short cut for the commonest case.
    rf"[A-Za-z][a-z]++(?![^ ,.:;)])|(?<![A-Za-z\d]){OPAQUE}|[Nn]on[-‐‑][a-z]++|(?:[A-Za-z]\.){{2,6}}"
    rf"|{_LETTER}+(?:[{_MARKS}]+{_LETTER}*|['’]{_LETTER}+)*+"
    rf"|\d+(?:[.,]\d+)*+(?:st|nd|rd|th)?|[{UNSPACED}]+"
)
_OPAQUE = re.compile(rf"(?<![A-Za-z\d]){OPAQUE}")
_MIXED = re.compile(r"\d(?:[A-Za-z]|(?<=[A-Za-z]\d))")
_SHORTEST_OPAQUE = 12
_UNSPACED = re.compile(f"[{UNSPACED}]")
_HYPHENATED = re.compile(r"\b[A-Za-z]++[-‐‑][A-Za-z]++")
_BROKEN_WORD = re.compile(r"(?<=[^\W\d_])[-‐\u00ad][ \t]*+\r?\n[ \t]*+(?=[^\W\dA-Z_])")
_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_ACCENT = re.compile("[\u0300-\u036f\u00ad]")
_PLAIN_MARKS = str.maketrans("‘’‚“”„‐‑‒–—−", "'''\"\"\"------")
_BRITISH = re.compile(r"(?<=...)(?:our(?=$|s$|ed$|ing$|ite|abl|ful)|is(?=e[ds]?$|ing$|ation)|tre(?=s?$))")
_AMERICAN = {"our": "or", "is": "iz", "tre": "ter"}
# The stemmer is most of the cost of indexing, and it leaves a word with none of these endings as it is.
_MAY_HAVE_SUFFIX = re.compile(r"(?:[sey']|ed|ing|[aul]l|[eo]r|ion|[ae]nt|ic|ism|[lct]i|ist|^'.*)$")
_LONGEST_STEMMED = 40


class Word(NamedTuple):
    start: int
    end: int
    #: Lower case, without accents.
    form: str
    #: Empty for a function word.
    term: str

    @property
    def key(self) -> str:
        return self.term or self.form


def unwrap(text: str) -> str:
    """The text without its page layout: ligatures, line breaks, end-of-line hyphens and runs of spaces."""
    if "\n" in text:
        text = _BROKEN_WORD.sub("", text)
    if not text.isascii():
        text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), _INVISIBLE.sub("", text))
    return " ".join(text.split())


def normalise(text: str) -> str:
    """The text without layout, case, Latin accents or typographic quotes and dashes."""
    return _fold(unwrap(text))


def words(text: str) -> list[Word]:
    found = []
    plain = text.isascii()
    for match in _WORD.finditer(text):
        written = match[0]
        if plain or not _UNSPACED.match(written):
            found.append(tuple.__new__(Word, match.span() + _read(written)))
        else:
            found += [Word(at, at + len(pair), pair, pair) for at, pair in _pairs(written, match.start())]
    return found


def terms(text: str) -> list[str]:
    """The stems of the content words, in order. Numbers are among them, as digits."""
    if not text.isascii() and _UNSPACED.search(text):
        return [word.term for word in words(text) if word.term]
    return [term for _, term in map(_read, _WORD.findall(text)) if term]


def keys(text: str) -> list[str]:
    """Every word in order: a content word as its term, and a function word as itself."""
    if not text.isascii() and _UNSPACED.search(text):
        return [word.term or word.form for word in words(text)]
    return [term or form for form, term in map(_read, _WORD.findall(text))]


def term_of(word: str) -> str:
    return _read(word)[1]


def compounds(text: str) -> list[str]:
    """Each hyphenated word written solid, so that "Wi-Fi" meets "WiFi"; and the "stick" of "non-stick"."""
    if text.isascii() and "-" not in text:
        return []
    solid = (_fold(found).removeprefix("non-").replace("-", "") for found in _HYPHENATED.findall(text))
    return [term for term in map(term_of, solid) if term]


def without_opaque(text: str, filler: str = " ") -> str:
    """The text with a filler in place of its hashes and keys."""
    return _OPAQUE.sub(lambda found: filler * len(found[0]), text) if _MIXED.search(text) else text


def _pairs(run: str, start: int) -> Iterator[tuple[int, str]]:
    return ((start + at, run[at : at + 2]) for at in range(max(len(run) - 1, 1)))


def _fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.translate(_PLAIN_MARKS).casefold())
    return unicodedata.normalize("NFC", _ACCENT.sub("", letters))


@lru_cache(maxsize=100_000)
def _read(written: str) -> tuple[str, str]:
    """A word's form and its term."""
    form = _fold(written)
    if len(written) >= _SHORTEST_OPAQUE and _OPAQUE.fullmatch(written):
        return form, form
    if written[0].isdigit():
        return form, form.replace(",", "").rstrip("stndrh")
    form = form.replace(".", "").replace("-", "")
    base = form.partition("'")[0] if form.endswith(("'s", "'re", "'ve", "'ll", "'d", "'m")) else form
    if base in NUMBER_WORDS:
        return form, str(NUMBER_WORDS[base])
    # "US" and "WHO" are names, though "us" and "who" are function words.
    acronym = base in ("us", "who", "it") and written.isupper()
    if (base in FUNCTION_WORDS and not acronym) or base.endswith("n't"):
        return form, ""
    if not base.isascii() or len(base) > _LONGEST_STEMMED:
        return form, base
    return form, _stem(IRREGULAR.get(base, base))


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    """Imported on first use. A stemmer holds the word that it is working on, so threads cannot share one."""
    american = _BRITISH.sub(lambda found: _AMERICAN[found[0]], word)
    if not _MAY_HAVE_SUFFIX.search(american):
        return american
    from snowballstemmer.english_stemmer import EnglishStemmer

    return str(EnglishStemmer().stemWord(american))
