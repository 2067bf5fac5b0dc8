"""Compares days of the week, and the hours claimed for each day, with those of the sources.

Ranges are spelled out, so "Monday to Saturday" is checked against all six days.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Set
from functools import cache, lru_cache
from typing import NamedTuple

from hallu_core.checking.grounding.evidence.index import Passage, SourceIndex
from hallu_core.checking.grounding.findings.finding import Case, Finding, quoted, share
from hallu_core.claims import Cue
from hallu_core.text.lexicon import WEEKDAYS
from hallu_core.text.quantities import Quantity, agrees
from hallu_core.text.weekdays import Days, Slot, find_days, find_slots
from hallu_core.text.words import Word, terms

_DAY_WORDS = " ".join(WEEKDAYS) + " mon tue tues wed thu thurs fri sat sun weekday weekend daily day"
_ABOUT_HOURS = re.compile(r"\b(?:open|operat|hours|clos(?:e[sd]|ing))", re.IGNORECASE)
_SAME_SENTENCE = 0.8
_MOST = 0.6
_MOST_PASSAGES = 200


class Hours(NamedTuple):
    times: tuple[Quantity, ...]
    passage: Passage


#: By day; Monday is 0.
Timetable = dict[int, list[Hours]]


def schedule_findings(case: Case) -> Iterator[Finding]:
    named = find_days(case.claim.text)
    if not named:
        return
    timetable = _timetable(case.index) if _has_timetable(case) else {}
    about_hours = _ABOUT_HOURS.search(case.claim.text) is not None
    excluded = [each for each in named if each.excluded]
    if about_hours:
        yield from _open_after_all(case, excluded, timetable)
    slots = list(find_slots(case.claim))
    for slot in slots:
        # "Daily from 9, and Sundays from 11": the narrower statement wins.
        narrower = [other.covered for other in slots if len(other.covered) < len(slot.covered)]
        spared = frozenset[int]().union(*narrower, *(each.days for each in excluded))
        if timetable and (slot.times or about_hours):
            finding = _against_timetable(case, slot, timetable, spared)
        else:
            finding = _against_passage(case, slot.days[0])
        if finding:
            yield finding


def timetabled(case: Case, word: Word) -> bool:
    """Whether the word is a day, "open" or "closed", in a claim that is checked against a timetable."""
    telling = word.term in _day_terms() or _ABOUT_HOURS.match(word.form)
    return bool(telling and find_days(case.claim.text)) and _has_timetable(case)


@cache
def _day_terms() -> frozenset[str]:
    return frozenset(terms(_DAY_WORDS))


@lru_cache(maxsize=1)
def _timetable(index: SourceIndex) -> Timetable:
    timetable = defaultdict(list)
    for passage in index.search(_day_terms(), _MOST_PASSAGES):
        for slot in find_slots(passage.statement):
            for day in sorted(slot.covered) if slot.times else ():
                timetable[day].append(Hours(slot.times, passage))
    return dict(timetable)


def _has_timetable(case: Case) -> bool:
    """Whether the sources give hours in a record, or in the passage that best matches the claim."""
    passages = [hours.passage for entries in _timetable(case.index).values() for hours in entries]
    return any(passage.structured or passage in case.passages[:1] for passage in passages)


def _open_after_all(case: Case, excluded: list[Days], timetable: Timetable) -> Iterator[Finding]:
    """A day called closed that has hours. Hours that end when they begin are none."""
    for each in excluded if "closed" in case.claim.text.lower() else ():
        for day in sorted(each.days & timetable.keys())[:1]:
            times, passage = timetable[day][0]
            if len(times) == 1 or len({time.amount for time in times}) > 1:
                reason = f"The source gives opening hours for {WEEKDAYS[day].title()}."
                yield Finding("days_differ", reason, (Cue(each.start, each.end),), True, passage.evidence)


def _against_timetable(case: Case, slot: Slot, timetable: Timetable, spared: Set[int]) -> Finding | None:
    cues = tuple(Cue(each.start, each.end) for each in slot.days)
    for day in sorted(slot.covered - spared):
        name = WEEKDAYS[day].title()
        if day in timetable:
            stated = [time for hours in timetable[day] for time in hours.times]
            wrong = next(
                (time for time in slot.times if not any(agrees(time, each) for each in stated)), None
            )
            if wrong:
                reason = (
                    f"The source gives other hours for {name} than {case.written(wrong.start, wrong.end)}."
                )
                # With more than two times, which belongs to which day is a guess.
                hard, shown = len(slot.times) <= 2, timetable[day][0].passage.evidence
                return Finding("days_differ", reason, (*cues, Cue(wrong.start, wrong.end)), hard, shown)
        elif day not in _days_in([passage for passage in case.passages if not passage.structured]):
            shown = timetable[min(timetable)][0].passage.evidence
            return Finding("days_differ", f"The source gives no hours for {name}.", cues, True, shown)
    return None


def _days_in(passages: list[Passage]) -> set[int]:
    named = (each for passage in passages for each in find_days(passage.sentence))
    return {day for each in named if not each.excluded for day in each.days}


def _against_passage(case: Case, claimed: Days) -> Finding | None:
    """Another day in a sentence that otherwise says the same."""
    rest = case.content - _day_terms()
    # Words that no source has are the answer's own way to say it.
    known = frozenset(
        term for term in rest if not case.index.postings.keys().isdisjoint(case.with_alike(frozenset([term])))
    )
    if not known or 2 * len(known) < len(rest) or case.claim.clause_to(claimed.end).negated:
        return None
    alike = [
        each
        for each in case.passages
        if share(known, case.shared_with(each)) >= _SAME_SENTENCE and find_days(each.sentence)
    ]
    if not alike or claimed.days <= _days_in(alike):
        return None
    strict = share(rest, case.shared_with(alike[0])) >= _MOST
    written = case.written(claimed.start, claimed.end)
    reason = f"The answer says {written}, and the source gives other days: {quoted(alike[0].sentence)}"
    return Finding("days_differ", reason, (Cue(claimed.start, claimed.end),), strict, alike[0].evidence)
