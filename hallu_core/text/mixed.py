"""Takes apart a sentence that is partly a claim and partly an aside, so that the claim is checked.

A refusal may turn into a guess, a courtesy or a disclaimer may carry a fact, and a question may be tagged on
to a statement or take a figure for granted.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hallu_core.text import asides
from hallu_core.text.disclaimers import may_disclaim
from hallu_core.text.statement import read_statement
from hallu_core.text.words import terms

_TURN = re.compile(
    r";\s|\s[—–-]\s|—|\s(?=but\b)|,\s(?=(?:however|though|although|yet|so|which|and (?:it|the|they))\b)"
    r"|(?P<comma>,\s(?=(?:it|the|they|he|she|there|you|your|we)\b))"
)
_CONCESSION = re.compile(r"\b(?:While|Although|Though|Even though)\b[^,]{1,200},\s")
# Weaker joints, which count only beside a figure.
_BESIDES = r"(?:beyond|besides|apart from|other than|except(?: for)?) the\b"
_JOINT = re.compile(
    rf"[,:]\s|\s(?=\(|(?:so|and|yet|because|since|therefore|thus|hence|meaning|though)\b|{_BESIDES})"
)
_STATES = re.compile(
    rf"^\W*(?:so|therefore|thus|hence|meaning|{_BESIDES})\b|^(?!\W*(?:and|or)\W*\d).*?"
    r"\b(?:is|are|was|were|has|have|can|may|must|will|should|costs?|takes?|usually|typically|\w+'s)\b",
    re.IGNORECASE,
)
_ASKS = (
    r"(?:is|are|was|were|do|does|did|can|could|will|would|shall|should|may|has|have|isn['’]t|aren['’]t"
    r"|what|which|who|when|where|why|how|want|need|any\w*)\b"
)
_TAG = re.compile(
    rf"(?:[,;:]\s|\s?[—–]\s?|\s-\s|\s(?=\())(?=\(?(?:(?:so|and|but) )?(?:{_ASKS}|(?:\w+ ?){{1,3}}\?))", re.I
)
_NO_STATEMENT = re.compile(
    rf"\W*(?:(?:so|and|but|or) )?(?:{_ASKS}|(?:if|as for|for|to|just to|before)\b)", re.I
)
_TELLS = re.compile(r"\W*(?:did|do|are|were) you (?:know|aware|reali[sz]e|notice)(?: that)? ", re.IGNORECASE)
_GUESS = re.compile(r"\b(?:maybe|perhaps|probably|possibly)(?: [\w']+){0,3}? \W?\d", re.IGNORECASE)
_GRANTED = re.compile(r"\b(?:the|your|our) (?:[a-z]+ ){0,3}$", re.IGNORECASE)
_NOUN_AFTER = re.compile(r" [a-z]+")
_MAY_BE_MIXED = (asides.REFUSAL, asides.PLEASANTRY, asides.DISCLAIMER, None)
_MOST_CUTS = 8


class Piece(NamedTuple):
    start: int
    end: int
    #: Why it is no claim; None for a claim.
    skip: str | None


def pieces(sentence: str, cuts: int = _MOST_CUTS) -> Iterator[Piece]:
    """The sentence whole, or its parts. Its Markdown and citation marks must be blanked out."""
    skip = asides.why_no_claim(sentence.strip())
    if skip == asides.QUESTION:
        yield from _question(sentence)
    elif skip in _MAY_BE_MIXED and cuts and (cut := _cut(sentence, skip)):
        yield from pieces(sentence[:cut], cuts - 1)
        for start, end, why in pieces(sentence[cut:], cuts - 1):
            yield Piece(cut + start, cut + end, why)
    else:
        yield Piece(0, len(sentence), skip)


def _cut(sentence: str, skip: str | None) -> int | None:
    """Where a claim and an aside meet."""
    if skip is None:
        return _beside_disclaimer(sentence)
    concession = _CONCESSION.search(sentence)
    for turn in [concession] if concession else _TURN.finditer(sentence):
        claim = _lone_claim(sentence, turn.end())
        # "As for parking," and "I looked everywhere but" only lead up to the refusal.
        leads_up = claim == sentence[: turn.end()] and (turn.lastgroup == "comma" or claim.startswith("I "))
        advises = skip == asides.DISCLAIMER and claim is not None and claim.startswith("so ")
        if claim and not leads_up and not advises:
            return turn.end()
    for joint in _JOINT.finditer(sentence) if any(map(str.isdigit, sentence)) else ():
        claim = _lone_claim(sentence, joint.end())
        if claim and any(map(str.isdigit, claim)) and _STATES.search(claim):
            return joint.end()
    return None


def _lone_claim(sentence: str, cut: int) -> str | None:
    """The half that asserts something, if the other does not."""
    claims = [half for half in (sentence[:cut], sentence[cut:]) if asides.why_no_claim(half.strip()) is None]
    return claims[0] if len(claims) == 1 and terms(claims[0]) else None


def _beside_disclaimer(sentence: str) -> int | None:
    """A sentence with a fact in it does not read as a disclaimer, though one of its halves may."""
    for turn in _TURN.finditer(sentence) if may_disclaim(sentence) else ():
        halves = sentence[: turn.end()], sentence[turn.end() :]
        if any(asides.why_no_claim(half.strip()) == asides.DISCLAIMER for half in halves):
            return turn.end()
    return None


def _question(sentence: str) -> Iterator[Piece]:
    start, end = _asserted(sentence) or (0, 0)
    if start == end or asides.why_no_claim(sentence[start:end].rstrip("? ")) is not None:
        yield Piece(0, len(sentence), asides.QUESTION)
        return
    found = (
        Piece(0, start, asides.QUESTION),
        Piece(start, end, None),
        Piece(end, len(sentence), asides.QUESTION),
    )
    yield from (piece for piece in found if any(map(str.isalnum, sentence[piece.start : piece.end])))


def _asserted(question: str) -> tuple[int, int] | None:
    """What a question states or takes for granted."""
    if told := _TELLS.match(question):
        return told.end(), len(question)
    if guess := _GUESS.search(question):
        return guess.start(), len(question)
    tag = _TAG.search(question)
    if tag and not _NO_STATEMENT.match(question):
        before = question[: tag.start()]
        if _STATES.search(before) or (any(map(str.isdigit, before)) and len(before.split()) > 3):
            return 0, tag.end()
    statement = read_statement(question)
    for figure in statement.quantities:
        granted = _GRANTED.search(question, max(figure.start - 60, 0), figure.start)
        if granted and figure.kind == "number" and figure.unit:
            noun = _NOUN_AFTER.match(question, figure.end)
            names_it = noun and terms(noun[0]) and not terms(granted[0])
            return granted.start(), noun.end() if noun and names_it else figure.end
    return None
