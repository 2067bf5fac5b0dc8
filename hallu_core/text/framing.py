"""The words with which an answer points at its sources ("According to the passages,"). They are no claim."""

import re

from hallu_core.text.markup import blanked

_SOURCES = (
    r"(?:(?:the|these|this|your|both|all) )?(?:(?:given|provided|above|available|structured) ){0,2}"
    r"(?:passages?|documents?|sources?|context|text|article|information|data|excerpts?)"
    r"(?: (?:you )?(?:provided|given|above|shared))?(?: in the (?:given |provided )?\w+s)?"
)
# Two spaces stand where a citation has been blanked out.
_ANYWHERE = re.compile(
    rf"(?:[Bb]ased on|[Aa]ccording to|[Aa]s (?:stated|mentioned|noted|described) in) "
    rf"(?: *+{_SOURCES}\b|(?=  ))"
    r"|(?<=[(\[])(?i:see(?: also)?|sources?|from|per|cf\.):?(?=  [ ,;]*+[)\]])"
    r"|(?<=   )(?:says|states|mentions|notes|explains|shows)(?: that)?\b|\b(?:[Oo]n|[Ii]n|[Ss]ee)(?=     )"
)
_OPENING = re.compile(
    rf"\W*+(?:{_SOURCES} (?:also )?"
    r"(?:says?|states?|mentions?|notes?|explains?|indicates?|suggests?)(?: that)?\b"
    r"|(?-i:The(?: [a-z]+){1,3}? )(?:says|states|reads|notes)(?: that)?(?=[:,]? ?[\"“])"
    r"|in (?:summary|conclusion|short|addition)|(?:please )?note(?: that|:)"
    r"|(?:answer|summary|sources?|references?):"
    r"|it(?:'s| is) (?:also )?(?:important to note|worth noting) that|(?:sure|yes)[,!])",
    re.IGNORECASE,
)
_EMPTY_BRACKETS = re.compile(r"[(\[][\s,;:&]*+(?:and\s*+)?[)\]]")


def without_framing(text: str) -> str:
    """The text with spaces in their place, so that offsets stay true."""
    may_point = "  " in text or "ased on" in text or "ccording to" in text or "ed in " in text
    found = [_OPENING.match(text), *(_ANYWHERE.finditer(text) if may_point else ())]
    return blanked(text, [match.span() for match in found if match])


def closed_up(text: str) -> str:
    """A blanked text as a plain sentence again."""
    spaced = " ".join(_EMPTY_BRACKETS.sub("", text).split())
    return spaced.lstrip(",:; ").replace(" .", ".").replace(" ,", ",")
