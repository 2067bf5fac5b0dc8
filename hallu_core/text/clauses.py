"""Cuts a sentence into clauses and tells which are negated.

There is no parser behind it: a clause ends at punctuation or a conjunction, and a negation covers its clause
and the items of a list that follows.
"""

import re
from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from hallu_core.text.lexicon import NEGATIONS, listed
from hallu_core.text.words import Word

# One class of marks comes first, which lets the search skip to them; what follows says which of them count.
_BREAK = re.compile(
    r"[,:;()—，；、.!?–-](?:(?<=[,:])(?!\d)|(?<=[;()—，；、])|(?<=\s[-–])\s|(?<=[a-z]{3}[.!?])(?!\w{2,4}\b))"
)
_AS = (" as the ", " as it ", " as they ")
_SUPPOSING = listed("if unless whether when until")
_CONJUNCTIONS = _SUPPOSING | listed(
    "and but while whereas although though because however which who whose where except "
    "so that without or nor"
)
_FALSE_NEGATION = re.compile(
    r"not (?:only|just|least|to mention|all|every\w*|(?:more|less|later|fewer) than|until)\b"
    r"|no(?:\.? ?\d|\.?:|\. [a-z]{1,4}[-/]?\d|\. of\b"
    r"| (?:(?:more|less|\w+er) than|matter|doubt|wonder)\b|[,!-])",
    re.IGNORECASE,
)
_UNSPACED_NEGATION = re.compile("[不没沒无無未]|ない|せん")
_IMPLICIT_NEGATION = re.compile(
    r"(?:(?:fail|refus|declin)(?:e?s?|ed|ing|ure|al) to|lack(?:s|ed|ing)?(?! of))\b"
)
_NEGATING_KEYS = NEGATIONS | listed("fail failur refus declin lack yet")
_VERBS = listed("is are was were has have had can will does do did it they he she we you")
_LONGEST_ITEM = 4


class Clause(NamedTuple):
    start: int
    end: int
    #: Without the words of quantities.
    terms: frozenset[str]
    #: The word that negates it, if one does.
    negation: Word | None = None
    #: The terms that follow the negation, in order.
    focus: tuple[str, ...] = ()
    #: It opens with "if" or the like, so it asserts nothing.
    supposed: bool = False

    @property
    def negated(self) -> bool:
        return self.negation is not None


def split_clauses(text: str, words: Sequence[Word], content: Set[int], negatable: bool) -> list[Clause]:
    """`content` holds the start of each word that counts as a term; `negatable` is from `may_negate`."""
    runs = list(_runs(text, words))
    if not negatable:
        return [_clause(text, run, content, False) for run in runs]
    clauses = [_clause(text, run, content, True) for run in runs]
    for at, clause in enumerate(list(clauses)):
        for item in (
            _listed_after(runs, at) if 0 < len(clause.focus) <= _LONGEST_ITEM and not clause.supposed else ()
        ):
            focus = tuple(word.term for word in runs[item] if word.start in content)
            clauses[item] = clauses[item]._replace(negation=clause.negation, focus=focus)
    return clauses


def _runs(text: str, words: Sequence[Word]) -> Iterator[list[Word]]:
    breaks = [len(text), *reversed([mark.start() for mark in _BREAK.finditer(text)])]
    run: list[Word] = []
    for word in words:
        joins = word.form in _CONJUNCTIONS or (word.form == "as" and text.startswith(_AS, word.start - 1))
        if run and (joins or breaks[-1] < word.start):
            yield run
            run = []
        while breaks[-1] < word.start:
            breaks.pop()
        run.append(word)
    if run:
        yield run


def _clause(text: str, run: list[Word], content: Set[int], negatable: bool) -> Clause:
    negations = [word for word in run if _negates(text, word)] if negatable else []
    negation = negations[0] if negations else None
    kept = [word for word in run if word.start in content]
    if negation and negation.term:
        kept = [word for word in kept if word is not negation and not _UNSPACED_NEGATION.search(word.form)]
    focus = tuple(word.term for word in kept if word.start > negation.start) if negation else ()
    terms = frozenset([word.term for word in kept])
    return Clause(run[0].start, run[-1].end, terms, negation, focus, run[0].form in _SUPPOSING)


def may_negate(text: str, keys: Sequence[str]) -> bool:
    """A quick test that most sentences fail, which saves reading their clauses."""
    if not _NEGATING_KEYS.isdisjoint(keys) or "n't" in text or "N'T" in text:
        return True
    return not text.isascii() and ("n’t" in text.lower() or _UNSPACED_NEGATION.search(text) is not None)


def _negates(text: str, word: Word) -> bool:
    if word.term:
        return bool(_UNSPACED_NEGATION.match(word.form) or _IMPLICIT_NEGATION.match(text, word.start))
    if word.form == "yet":
        return text.startswith(" to ", word.end)
    if word.form not in NEGATIONS and not word.form.endswith("n't"):
        return False
    return not _FALSE_NEGATION.match(text, word.start) and not text.endswith("or no", 0, word.start + 2)


def _listed_after(runs: list[list[Word]], at: int) -> range:
    """The items that continue a list begun in this clause: "no pool, gym or spa"."""
    for last in range(at + 1, min(at + 10, len(runs))):
        forms = [word.form for word in runs[last]]
        if not _VERBS.isdisjoint(forms[:2]) or (
            forms[0] in _CONJUNCTIONS and forms[0] not in ("and", "or", "nor")
        ):
            break
        if forms[0] in ("or", "nor"):
            return range(at + 1, last + 1)
        if forms[0] == "and":
            # "No pool and free parking" is no list, but three items are.
            listing = last > at + 1 and len(forms) <= _LONGEST_ITEM + 1 and "a" not in forms
            return range(at + 1, last + 1) if listing else range(0)
        if len(forms) > _LONGEST_ITEM:
            break
    return range(0)
