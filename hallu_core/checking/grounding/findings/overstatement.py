"""Finds a claim that is wider or surer than the passage that it rests on, by the small words that make it so.

It knows quantifiers, concessives, modals and words of certainty, in English. It cannot tell whether the
passage implies what it leaves unsaid, so most of its findings are only signals.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from hallu_core.checking.grounding.evidence.index import Passage
from hallu_core.checking.grounding.findings.finding import TELLING, Case, Finding, quoted, share
from hallu_core.claims import Cue
from hallu_core.text.lexicon import listed
from hallu_core.text.thesaurus import denying
from hallu_core.text.words import terms


class _Strengthening(NamedTuple):
    #: In the claim.
    strong: str
    #: In the passage, they show that it says as much.
    as_strong: str
    #: In the passage, they show that it says less.
    weak: str
    #: Faithful answers often add the strong word, so it counts only against a weak one.
    needs_weak: bool = False
    #: Of the doubtful finding.
    strength: float = 1.0


_LIMITS = r"only|unless|except|excluding|some|most|several|provided|subject to"
_HEDGES = (
    r"may|might|could|possibl[ey]|probabl[ey]|likely|suspect\w*|thinks?|believes?|appears?|seems?|suggest\w*"
    r"|alleg\w+|apparently|perhaps|maybe|unconfirmed|reportedly"
)
_PLANS = (
    r"will|\w+'ll|to be|going to|plan\w*|propos\w+|expect\w*|hop(?:es?|ing)|aims?|intend\w*|pending|would"
)
_UNIVERSAL = r"all|every\w*|any\w*|always|never|each|both|whole|entire\w*|full[y]?|automatic\w*|total|100"
_CONCESSIVE = (
    r"regardless|irrespective|whatever|whichever|whenever|whether|or without|no matter"
    r"|even|despite|still|any\w*"
)
_CERTAIN = (
    r"confirm\w*|prove\w*|proof|show\w*|establish\w*|certain\w*|definite\w*|guarantee\w*|warrant\w*|clear\w*"
)
_STRENGTHENINGS = (
    # "All three" and "A, B and C, all of them" only sum up what was listed.
    _Strengthening(
        r"(?<!not )(?<!at )(?<!in )(?<!, )(?<!above )all(?! (?:but|of them|three|four|five|six|\d+)\b)"
        r"|always|automatically",
        _UNIVERSAL,
        _LIMITS,
    ),
    _Strengthening(
        r"(?:every|any)(?:one|body|thing|where)?(?! but| day| year)|both", _UNIVERSAL, _LIMITS, True
    ),
    _Strengthening(
        r"regardless|irrespective|whether or not|with or without|in all cases|no matter"
        r"|(?<!not )(?<!break )even(?! so| though)",
        _CONCESSIVE,
        f"{_LIMITS}|if",
        strength=TELLING,
    ),
    _Strengthening(
        r"confirm(?:ed|s)|prove[dns]|(?:has|have|been) (?:shown|established)|certainly|(?:is|are) certain"
        r"|definitely|guaranteed",
        _CERTAIN,
        f"{_HEDGES}|{_PLANS}",
        strength=TELLING,
    ),
    _Strengthening(r"whenever|either way", _CONCESSIVE, f"{_LIMITS}|if", True),
    _Strengthening(r"entirely|wholly|completely|solely", _UNIVERSAL, r"mainly|largely|mostly|partly", True),
    _Strengthening(r"already", r"already|ha(?:s|ve|d)|\w+'ve|was|were", _PLANS),
    _Strengthening(
        r"ha(?:s|ve)(?: now| been)* \w+(?:ed|en)(?! to)", r"ha(?:s|ve|d)|\w+'ve|was|were", _PLANS, True
    ),
    _Strengthening(
        r"must|required|ha(?:s|ve) to|mandatory|compulsory|obliged",
        r"must|requir\w+|shall|need\w*|ha(?:s|ve) to|only|not|neither|provided|compulsory|mandatory",
        r"may|can|should|recommend\w*|optional|encourag\w+|advis\w+|suggest\w*",
        True,
    ),
)
_ANY_STRONG = rf"\b(?:{'|'.join(each.strong for each in _STRENGTHENINGS)})\b"
_EXCEPTION = re.compile(
    r"(?:\b(?:except(?: for)?|exclud(?:ing|es?)|other than|apart from|rather than|instead of|exclusive of)"
    r"|(?:,|\bbut) not) ((?:[\w'’-]++ ?){1,5})"
)
_CONTRASTS = listed("but than other apart besides aside extra plus top")
# The share of a claim's words that the passage must have (ours).
_RESTS_ON = 0.3


def overstatement_findings(case: Case) -> Iterator[Finding]:
    best = case.passages[0] if case.passages else None
    shared = case.content & case.shared_with(best) if best else frozenset()
    if best is None or len(shared) < max(2, _RESTS_ON * len(case.content)):
        return
    if finding := _exception_ignored(case, best):
        yield finding
    elif re.search(_ANY_STRONG, case.claim.text.lower()):
        yield from filter(None, (_strengthened(case, best, each) for each in _STRENGTHENINGS))


def _strengthened(case: Case, passage: Passage, words: _Strengthening) -> Finding | None:
    strong = _search(words.strong, case.claim.text)
    if strong is None or case.claim.clause_to(strong.end()).negated:
        return None
    said = " ".join([*passage.setting[-1:], passage.sentence])
    if _search(words.as_strong, said):
        return None
    # A claim that keeps the limit, in whatever word, has not dropped it.
    weak = None if _search(words.weak, case.claim.text) else _search(words.weak, passage.sentence)
    if words.needs_weak and not weak:
        return None
    theirs = f"says {quoted(weak[0])}" if weak else "does not"
    reason = f"The answer says {quoted(strong[0])}, and the closest passage {theirs}."
    strict = bool(weak) and not words.needs_weak
    return Finding("overstated", reason, (Cue(*strong.span()),), strict, passage.evidence, words.strength)


def _exception_ignored(case: Case, passage: Passage) -> Finding | None:
    """The claim speaks of what the passage sets apart, with no word that would set it apart too."""
    exception, claim = _exception_in(passage.sentence), case.claim
    if (
        exception is None
        or claim.negatable
        or any(word.key in denying() or word.form in _CONTRASTS for word in claim.words)
    ):
        return None
    excepted = frozenset(terms(exception[1])).difference(terms(passage.sentence[: exception.start()]))
    if not excepted or share(excepted, claim.terms) < 0.5:
        return None
    reason = f"The source makes an exception that the answer does not: {quoted(exception[0].lstrip(', '))}."
    cues = tuple(Cue(word.start, word.end) for word in claim.words if word.term in excepted)
    return Finding("overstated", reason, cues, True, passage.evidence)


@lru_cache(maxsize=256)
def _exception_in(sentence: str) -> re.Match[str] | None:
    return _EXCEPTION.search(sentence)


def _search(words: str, text: str) -> re.Match[str] | None:
    return _compiled(words).search(text.replace("’", "'"))


@cache
def _compiled(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})\b(?!-)", re.IGNORECASE)
