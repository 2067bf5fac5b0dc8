"""Which operations the words around a figure call for. The words are English.

Their place matters: "rose by 5" and "5 more" are gaps, and "rose to 5" is none.
"""

import re
from functools import cache, lru_cache
from typing import Literal

from hallu_core.checking.grounding.findings.figures.figure import Figure
from hallu_core.text.qualifiers import hedged_span
from hallu_core.text.quantity import Quantity

Cue = Literal["total", "gap", "rest", "rise", "fall", "share", "mean", "each"]

_RISES = (
    r"(?<!ing )(?<!make )(?<!makes )(?<!made )up(?! to)|r[io]s(?:e[sn]?|ing)|increas\w+|gr[eo]w\w*|gain\w*"
    r"|jump\w*|climb\w*|surg\w+|rais\w+|add(?:s|ed|ing)?|expan\w+|improv\w+|uplift|premium|exceed\w*|beat\w*"
    r"|overr[au]n|overspen\w+|surplus"
)
_FALLS = (
    r"down|f[ae]ll\w*|decreas\w+|drop\w*|declin\w+|reduc\w+|cuts?|shr[aiu]nk\w*|slip\w*|los[et]s?|loss|losing"
    r"|dip\w*|sav(?:e[sd]?|ings?)|discount\w*|shortfall|underspen\w+|deficit|miss(?:es|ed)"
)
_MORE = r"more|higher|above|over|ahead|larger|bigger|greater|longer|dearer|faster|heavier|extra"
_LESS = r"less|fewer|lower|below|under|behind|smaller|shorter|cheaper|slower|lighter|off|short"
_CHANGES = r"differen\w+|gap|margin|spread|change[ds]?|swing|variance|lead"
# What may stand between a word of change and its amount: "a rise of", "cut its staff by", "saves you".
_THEN = r"(?:(?: [\w'’%-]+){0,6} (?:by|is|was|comes to)| of| you| them| \w+ly)?:? $"
# What may stand between an amount and its comparative: "5 more", "5 seats fewer".
_COUNTED = r"^(?: (?!and|or|but|for|in|to|with|if|at|on)[\w-]+)? "
# "Over" in "$500 over two years" compares nothing.
_NOT_A_TIME = (
    r"\b(?:(?<=more|less)|(?<=extra)|(?<=cheaper)"
    r"|(?! (?:the )?(?:\S+ )?(?:time|(?:day|week|month|year|quarter|decade|term|period)s?)\b))"
)


def _change(verbs: str, comparatives: str) -> tuple[str, str]:
    return (
        rf"\b(?:{verbs}){_THEN}",
        rf"{_COUNTED}(?:(?:{comparatives}){_NOT_A_TIME}|(?:{verbs})\b(?! from| to))",
    )


def _anywhere(words: str) -> tuple[str, str]:
    return rf"\b(?:{words})\b", rf"^[^,;]*\b(?:{words})\b"


# For each cue, the patterns for the words before the figure and for those after it.
_WORDS: dict[Cue, tuple[str, str]] = {
    "rise": _change(_RISES, _MORE),
    "fall": _change(_FALLS, _LESS),
    "gap": (
        rf"(?:\b(?:by|another|extra|further|additional)|[−-]) $"
        rf"|\b(?:{_CHANGES})\b[^,;]*(?<! to) $| [−-] \S+ = $",
        rf"{_COUNTED}(?:[a-z]+er than|{_CHANGES}|apart|earlier|later|early|late|[a-z]+er(?=\W*$))\b",
    ),
    "rest": _anywhere(
        r"left|leav(?:es|ing)|would leave|remain\w*|the rest|other|balance|outstanding|still|unused|spare"
        r"|unspent|available|excluding|without|net|deduct(?!ions)\w+|minus"
        r"|(?:refund|owe|gets? back)(?=(?: [a-z]+){0,3}:? $)|(?:after|less) (?:the|your|an?) [$€£]\d+"
        r"|(?:did|were|was|have|has|are) (?:not|never)"
    ),
    "total": _anywhere(
        r"(?:sub)?total\w*|combined|together|altogether|in all|all in|sum|overall|both|including"
        r"|across|between them|(?:adds?|adding) up|com(?:es?|ing) to|came to|bring(?:s|ing)|plus(?= \S*\d)"
        r"|(?:the|all) (?:two|three|four|five)"
    ),
    "share": (
        r"\b(?:share|margin|rate|ratio|proportion|percentage|turnout|account(?:s|ed|ing)? for|represent\w*"
        r"|ma[dk]\w+ up)\b[^,;]*$|\b(?:or|that is|that's) $|\($",
        r"^ (?:of|share|margin)\b",
    ),
    "mean": _anywhere(r"averag\w+|mean"),
    "each": (r"\b(?:each|per|split|divided)\b|÷", r"^(?: \w+)?(?: (?:per|each|apiece)\b|/)|^ an? \w+[.,;]"),
}
# The rest of a unit such as "mg/L".
_PER_UNIT = re.compile(r"^/\w+")
# In characters (ours). A cue stands a few words from its figure, and more often before it.
_BEFORE, _AFTER = 100, 35


@cache
def _patterns() -> dict[Cue, tuple[re.Pattern[str], re.Pattern[str]]]:
    """Compiled on first use, to keep them out of the page's start-up."""
    return {cue: (re.compile(before), re.compile(after)) for cue, (before, after) in _WORDS.items()}


def figure_cues(figure: Figure) -> frozenset[Cue]:
    """A figure with hardly any words of its own, as a bare answer is, takes its question's cues too."""
    case = figure.case
    cues = cues_at(case.claim.text, figure.quantity)
    return cues | _asked(case.question.text.lower()) if len(case.content) <= 1 else cues


# One figure is asked about several times in a search.
@lru_cache(maxsize=32)
def cues_at(text: str, quantity: Quantity) -> frozenset[Cue]:
    start, end = hedged_span(text, quantity)
    before = " ".join(text[max(start - _BEFORE, 0) : start].lower().rstrip("+").split()) + " "
    after = re.sub(" +", " ", _PER_UNIT.sub("", text[end : end + _AFTER].lower()))
    cues = {cue for cue, (left, right) in _patterns().items() if left.search(before) or right.search(after)}
    if not cues.isdisjoint(("rise", "fall")):
        cues.add("gap")
        if not after.startswith(" of "):
            # In "the rate fell 20%" the share's word says nothing.
            cues.discard("share")
    return frozenset(cues)


def _asked(question: str) -> set[Cue]:
    patterns: dict[Cue, str] = {
        "rise": f"{_RISES}|{_MORE}|change",
        "fall": f"{_FALLS}|{_LESS}|change",
        "gap": _CHANGES,
    }
    cues = {cue for cue, words in patterns.items() if re.search(rf"\b(?:{words})\b", question)}
    cues |= {"gap"} if cues else set()
    return cues | {
        cue for cue in ("total", "rest", "mean", "each", "share") if _patterns()[cue][0].search(question)
    }
