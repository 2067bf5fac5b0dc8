"""Respells a reply or an expected answer so that two ways of writing one thing come out alike."""

import re

from hallu_core.text.markup import without_marks

# Text copied from a chat window loses the spaces around bold words, and its footnote numbers stick to the
# word before them: "opened inMarch 19321."
_GLUED = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z]|\d)|(?<=\d{4})(?=[a-z]{2})")
_FOOTNOTED_YEAR = re.compile(r"(?<![\d$£€.])((?:1\d|20)\d\d)[1-9]{1,3}(?=[.,] |\.?$)")
_ASKS_WHEN = re.compile(r"\b(?:when|(?:what|which) (?:year|date))\b", re.IGNORECASE)
# Extractive readers return their tokens with spaces between: "2 . 5 million".
_TOKENISED = re.compile(r"(?<=\d) (\.|,(?= \d{3}\b)) (?=\d)")
_SHORT_RANGE = re.compile(r"\b((1\d|20)(\d\d)) ?[-–/] ?(\d\d)\b(?![-/]\d)")
_ROMAN = re.compile(r"(?<=[^\W\d] )(?:[IVX]{2,5}|[ivx]{2,5}|[IV](?!\. [A-Z]))\b(?![.'’]\w)")
_NAME_BEFORE = re.compile(r"\b[A-Z][a-z]+ $")
_FOOTNOTE = re.compile(r"(?<=[^\W\d]{3})[¹²³⁴⁵⁶⁷⁸⁹⁰]+|\[\^?\d{1,2}\^?\]")
_BRACKETED = re.compile(r"\([^()]*\)")
_COUNTRIES = {
    "Britain": r"(?i:united kingdom|great britain|u\.k\.?|uk)",
    "America": r"(?i:united states(?: of america)?|u\.s\.(?:a\.?)?|usa)|US",
    "USSR": r"(?i:soviet union)",
}
_COUNTRY = re.compile("|".join(rf"\b(?P<{name}>{forms})(?![\w$])" for name, forms in _COUNTRIES.items()))
_NUMERALS = {"i": 1, "v": 5, "x": 10}


def respelled(text: str, question: str = "") -> str:
    """With words parted, years in full, one name for a country, and "Henry VIII" as "Henry 8"."""
    text = _GLUED.sub(" ", without_marks(_FOOTNOTE.sub("", text)).replace("\u00a0", " "))
    text = _COUNTRY.sub(lambda found: found.lastgroup or found[0], text)
    if _ASKS_WHEN.search(question):
        text = _FOOTNOTED_YEAR.sub(r"\1", text)
    return _ROMAN.sub(_arabic, _SHORT_RANGE.sub(_full_range, _TOKENISED.sub(r"\1", text)))


def without_brackets(text: str) -> str:
    return _BRACKETED.sub(" ", text)


def _full_range(found: re.Match[str]) -> str:
    # "2011-05" is a month.
    return f"{found[1]} to {found[2]}{found[4]}" if found[4] > found[3] else found[0]


def _arabic(found: re.Match[str]) -> str:
    lone = len(found[0]) == 1
    if lone and not _NAME_BEFORE.search(found.string, max(found.start() - 20, 0), found.start()):
        return found[0]
    digits = [_NUMERALS[letter] for letter in found[0].lower()]
    signed = (
        -digit if digit < following else digit
        for digit, following in zip(digits, [*digits[1:], 0], strict=True)
    )
    return str(sum(signed))
