"""The numbers that the fitted model sees for one claim. Each is a count or a share that a person can redo.

Counts enter as log(1 + count), and shares of a claim that lie outside a passage as square roots: the first
word out of place says more than the tenth.
"""

import math
import re
from collections.abc import Mapping, Sequence
from itertools import filterfalse, pairwise
from typing import TYPE_CHECKING

from hallu_core.checking.grounding.findings.aliases import is_abbreviated, is_short_form
from hallu_core.checking.grounding.findings.finding import Case, Finding, share
from hallu_core.checking.grounding.findings.names import proper_names
from hallu_core.checking.grounding.findings.schedule import timetabled
from hallu_core.checking.grounding.vocabulary import is_ordinary, word_weights
from hallu_core.checking.grounding.weights import BASE
from hallu_core.text.lexicon import listed
from hallu_core.text.thesaurus import alike
from hallu_core.text.words import Word

if TYPE_CHECKING:
    from hallu_core.checking.grounding.reading import Reading

FINDINGS: dict[str, str] = {
    "figure_differs": "another figure in the source",
    "figure_changed": "another figure, in a passage that has all the claim’s other words",
    "figure_missing": "a figure not in the sources",
    "name_differs": "another name in the source",
    "name_missing": "a name not in the sources",
    "negation": "a “not” added or dropped",
    "opposite": "a word in place of its opposite",
    "field_differs": "a yes-or-no field says otherwise",
    "field_unknown": "a field left empty",
    "days_differ": "other days or hours in the source",
    "overstated": "wider or surer words than the source’s",
    "quote": "a failed quotation",
    "citation": "a failed citation",
    "reference": "a reference not in the sources",
    "action_failed": "a failed or unfinished action told as done",
    "action_missing": "an action told as done, with no call for it",
}
#: Signals of doubt, whose weights are never negative.
DOUBTS = {
    "new_share": "Share of its words that are not in the sources, weighted",
    "new_rare": "Uncommon words among them (log)",
    "outside_best": "Its words outside the best passage (root of share)",
    "outside_clause": "The same in its worst clause (share)",
    "scattered": "Its source words far from the best passage (root of share)",
    "new_pairs": "Its word pairs that the best passages lack (root of share)",
    "apart": "Its neighbouring words that the sources keep apart (share)",
    "replaced": "Words changed inside a copied phrase (log)",
    "misfit": "A name or figure of it stands in a passage that fits the rest less well than another",
    "new_item": "A new word joined by “and”, “or” or a comma to a word of the best passages, weighted",
    "stronger": "A word such as “all” or “even” that they lack",
    "all_new": "None of its words is in the sources",
    "lone_new": "Its share of new words, divided by the number of claims",
    "near_copy": "A contradiction found in a claim that is otherwise the source’s (share)",
    **{kind: f"Found: {words}" for kind, words in FINDINGS.items()},
    **{f"maybe_{kind}": f"Suspected: {words}" for kind, words in FINDINGS.items()},
}
#: Signals of the setting, whose weights may go either way.
SETTING = {
    "passage_used": "Share of the best passage that it repeats",
    "lead_in": "It leads into a list",
    "lone": "One divided by the number of claims",
    "copied": "A source has its content words in the same order",
    "worked": "A figure of it follows from the sources’ by a sum",
    "cell": "It is a table’s cell",
    "record": "The sources are records or tables",
}
LABELS = {BASE: "Starting point", **DOUBTS, **SETTING}

_ZEROS = dict.fromkeys((*DOUBTS, *SETTING), 0.0)
# Faithful claims add "only", "must", "never" and "every" as often as faulty ones do.
_SWEEPING = listed("all any both everyone always also even entirely completely fully")
_JOINS = re.compile(r" (?:and|or) (?:\w+ )?|,(?: and| or)? ")
# What follows a comma in a list: short items, up to an "and" or an "or".
_REST_OF_LIST = re.compile(r"(?:[\w'’-]++(?: (?!and |or )[\w'’-]++){0,3},? )(?:[\w'’ -]{1,30}, )*(?:and|or) ")
_MOST_HOLDERS = 30
_PASSAGES_COMPARED = 4
_NEIGHBOURHOODS = 4
_REACH = 4
_LONGEST_ITEM = 20
_STEM_START = 5
_RECORD_SHARE = 0.1


def missing_words(case: Case) -> list[Word]:
    """The claim's content words that the sources have in no form, nor a word of like meaning."""
    postings = case.index.postings
    new = [word for word in case.claim.content if word.term not in postings]
    new = [word for word in new if not _has_relative(case, word.term) and not case.knows(word)]
    named = (name for name in proper_names(case.claim) if any(word in new for word in name.words))
    shortened = [
        word
        for name in named
        for word in name.words
        if word in new and (is_abbreviated(case, name) or is_short_form(case, word))
    ]
    new = [word for word in new if word not in shortened and not timetabled(case, word)]
    return sorted({*new, *_far_words(case)}) if case.index.long_prose else new


def _far_words(case: Case) -> list[Word]:
    """A long source has nearly every word somewhere, so there a word counts only near the best passages."""
    index = case.index
    best = [
        each
        for each in case.passages[:_NEIGHBOURHOODS]
        if 3 * len(each.terms & case.content) >= len(case.content) + 3
    ]
    near = [other.terms for each in best or case.passages[:1] for other in index.around(each, _REACH)]
    held = case.with_alike(frozenset[str]().union(*near)) | case.question.terms
    present = (word for word in case.claim.content if word.term in index.postings)
    return [word for word in present if word.term not in held]


def read_signals(case: Case, findings: Sequence[Finding], missing: Sequence[Word]) -> dict[str, float]:
    """Every signal of `DOUBTS` and `SETTING`, with those of `reading_signals` still at 0."""
    signals = dict(_ZEROS)
    signals |= novelty(missing, len(case.claim.content), word_weights())
    signals |= _spread(case) | _order(case) | {"new_item": _new_item(case, missing), "misfit": _misfit(case)}
    for kind in {finding.kind for finding in findings}:
        hard = any(finding.hard for finding in findings if finding.kind == kind)
        strength = max(finding.strength for finding in findings if finding.kind == kind)
        signals[kind if hard else f"maybe_{kind}"] = 1.0 if hard else strength
    if any(finding.hard and finding.contradicts for finding in findings) and case.passages:
        signals["near_copy"] = share(case.content, case.shared_with(case.passages[0]))
    return signals | {
        "new_rare": math.log1p(len({word.term for word in missing if not is_ordinary(word.term)})),
        "lead_in": float(case.claim.text.rstrip().endswith(":")),
        "record": float(case.index.structured_share > _RECORD_SHARE),
    }


def reading_signals(reading: "Reading") -> dict[str, float]:
    """The signals that need a claim's whole reading.

    The fewer claims an answer has, the more of its risk each one carries.
    """
    size = len(reading.statement.content) + len(reading.statement.quantities)
    new = len(reading.missing) / max(size, 1)
    return {
        "all_new": float(new == 1 and not reading.references and not reading.signals["lead_in"]),
        "lone_new": new / reading.among,
        "lone": 1 / reading.among,
        "copied": float(reading.copied),
        "worked": float(bool(reading.worked)),
        "cell": float(reading.segment.cell is not None),
    }


def novelty(missing: Sequence[Word], content_words: int, weights: Mapping[str, float]) -> dict[str, float]:
    """The signal that depends on the fitted word weights."""
    total = math.fsum(weights.get(term, 0.5) for term in {word.term for word in missing})
    return {"new_share": 2 * total / (content_words + 1)}


def _has_relative(case: Case, term: str) -> bool:
    index = case.index
    if not index.postings.keys().isdisjoint(alike().get(term, ())):
        return True
    close = index.by_prefix.get(term[:4], ()) if len(term) >= _STEM_START else ()
    return any(other[:_STEM_START] == term[:_STEM_START] or term.startswith(other) for other in close)


def _new_item(case: Case, missing: Sequence[Word]) -> float:
    """An item added to a source's list, as in "fever, vomiting and pain", is seldom a paraphrase."""
    if not missing:
        return 0.0
    held = frozenset[str]().union(*(passage.terms for passage in case.passages[:_PASSAGES_COMPARED]))
    new, weights = set(missing), word_weights()
    joined = (
        (first, second)
        for first, second in pairwise(case.claim.content)
        if (first in new) != (second in new) and _are_listed(case.claim.text, first, second)
    )
    items = (
        word for pair in joined for word, other in (pair, pair[::-1]) if word in new and other.term in held
    )
    return max(((1 + weights.get(word.term, 1)) / 2 for word in items), default=0.0)


def _are_listed(text: str, first: Word, second: Word) -> bool:
    """A comma alone more often parts two clauses, or an opening phrase from its clause."""
    join = _JOINS.fullmatch(text, first.end, second.start)
    if join is None or join[0][0] != ",":
        return join is not None
    if join[0] == ", ":
        return _REST_OF_LIST.match(text, second.start) is not None
    return ", " in text[max(first.start - _LONGEST_ITEM, 0) : first.start]


def _misfit(case: Case) -> float:
    """How much better the rest of the claim fits a passage without one of its names than any with it."""
    index, claim = case.index, case.claim
    known = frozenset(index.postings.keys() & claim.terms)
    named = (word for word in claim.words[1:] if word.term in known and not claim.text[word.start].islower())
    worst = 0.0
    for term in {word.term for word in named} if len(known) > 2 else ():
        if case.passages and term not in case.passages[0].context:
            holders = (index.passages[at] for at in index.postings[term][:_MOST_HOLDERS])
            fits = [
                sum(map(index.rarity, known & each.context - {term})) for each in (case.passages[0], *holders)
            ]
            worst = max(worst, fits[0] - max(fits[1:]))
    return math.log1p(worst / _REACH)


def _spread(case: Case) -> dict[str, float]:
    """How far the claim's words are from standing together in the sources."""
    index, content = case.index, case.content
    held = [case.shared_with(passage) for passage in case.passages] or [frozenset()]
    known = frozenset(index.postings.keys() & content)
    windows = [index.held_around(passage, known) for passage in case.passages[:3]]
    window = max(windows, key=len, default=frozenset())
    far = math.fsum(map(index.rarity, known - window))
    clauses = (
        min(map(len, map(clause.terms.difference, held))) / (len(clause.terms) + 1)
        for clause in case.claim.clauses
    )
    return {
        "outside_best": math.sqrt(1 - share(content, held[0])),
        "outside_clause": max(clauses, default=0.0),
        "scattered": math.sqrt(far / math.fsum(map(index.rarity, known))) if far else 0.0,
        "passage_used": share(case.passages[0].terms, case.claim.terms) if case.passages else 0.0,
    }


def _order(case: Case) -> dict[str, float]:
    """How far the claim keeps the wording of the best passages."""
    claim = case.claim
    sources = [passage.statement for passage in case.passages[:_PASSAGES_COMPARED]]
    pairs = list(pairwise(claim.keys))
    held: dict[tuple[str, str], list[int]] = {pair: [] for pair in pairs}
    for at, source in enumerate(sources):
        for pair in source.pairs.intersection(held):
            held[pair].append(at)
    holders = list(map(held.__getitem__, pairs))
    known = [word.term for word in claim.content if word.term in case.index.postings]
    apart = {pair for pair in pairwise(known) if pair[0] != pair[1]}
    for passage in case.passages:
        apart = set(filterfalse(passage.terms.issuperset, apart))
    sweeping = _SWEEPING.intersection(claim.keys).difference(*(source.keys for source in sources))
    return {
        "new_pairs": math.sqrt(holders.count([]) / len(holders)) if holders else 0.0,
        "apart": len(apart) / max(len(claim.content), 1),
        "replaced": math.log1p(_replacements(case, holders)),
        "stronger": float(bool(sweeping)),
    }


def _replacements(case: Case, holders: list[list[int]]) -> int:
    """Words that break a copied phrase: the pairs on both sides are a source's, and their own are not."""
    count = 0
    for at in range(1, len(holders) - 2):
        if not holders[at] and not holders[at + 1] and not set(holders[at - 1]).isdisjoint(holders[at + 2]):
            count += bool(case.claim.words[at + 1].term)
    return count
