"""Compares days of the week, and the hours claimed for each day, with those of the sources.

Ranges are spelled out, so "Monday to Saturday" is checked against all six days.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from hallu_core.checking.evidence import Passage, SourceIndex
from hallu_core.checking.findings.finding import Case, Finding, share
from hallu_core.claims import Cue
from hallu_core.text.lexicon import WEEKDAYS
from hallu_core.text.quantities import Quantity, agrees
from hallu_core.text.weekdays import Days, Slot, find_days, find_slots
from hallu_core.text.words import terms

Timetable = dict[int, list[tuple[tuple[Quantity, ...], Passage]]]

_DAY_WORDS = " ".join(WEEKDAYS) + " mon tue tues wed thu thurs fri sat sun weekday weekend daily day"
_SAME_SENTENCE = 0.8
_MOST_PASSAGES = 200


def schedule_findings(case: Case) -> Iterator[Finding]:
    named = find_days(case.claim.text)
    if not named:
        return
    timetable = _timetable(case.index)
    about_hours = not case.topic.isdisjoint(terms("open operate hours"))
    excluded = {day for each in named if each.excluded for day in each.days}
    slots = list(find_slots(case.claim))
    for slot in slots:
        if timetable and (slot.times or about_hours) and _is_about(case, timetable):
            # "Daily from 9, and Sundays from 11": the narrower statement wins.
            narrower = {
                day
                for other in slots
                if _size(other) < _size(slot)
                for each in other.days
                for day in each.days
            }
            finding = _against_timetable(case, slot, timetable, excluded | narrower)
        else:
            finding = _against_passage(case, slot.days[0])
        if finding:
            yield finding


def _size(slot: Slot) -> int:
    return len({day for each in slot.days for day in each.days})


@lru_cache(maxsize=1)
def _day_terms() -> frozenset[str]:
    return frozenset(terms(_DAY_WORDS))


def _timetable(index: SourceIndex) -> Timetable:
    timetable = defaultdict(list)
    for passage in index.search(_day_terms(), _MOST_PASSAGES):
        for slot in find_slots(passage.statement):
            for day in sorted({day for each in slot.days for day in each.days}) if slot.times else ():
                timetable[day].append((slot.times, passage))
    return dict(timetable)


def _is_about(case: Case, timetable: Timetable) -> bool:
    """Whether the sources' timetable is a record's, or stands in the passage that best matches the claim."""
    passages = [passage for entries in timetable.values() for _, passage in entries]
    return any(passage.structured or passage in case.passages[:1] for passage in passages)


def _against_timetable(case: Case, slot: Slot, timetable: Timetable, skipped: set[int]) -> Finding | None:
    for each in slot.days:
        for day in sorted(each.days - skipped):
            name, cues = WEEKDAYS[day].title(), (Cue(each.start, each.end),)
            entries = timetable.get(day, [])
            # A record writes a closed day as 0:00 to 0:00, or leaves it out.
            if not entries:
                if any(
                    day in other.days and not other.excluded
                    for passage in case.passages
                    for other in find_days(passage.sentence)
                    if not passage.structured
                ):
                    continue
                shown = next(iter(timetable.values()))[0][1]
                return Finding(
                    "days_differ", f"The source gives no hours for {name}.", cues, True, shown.evidence
                )
            stated = [time for times, _ in entries for time in times]
            if wrong := [time for time in slot.times if not any(agrees(time, other) for other in stated)]:
                reason = f"The source gives other hours for {name} than {case.written(wrong[0].start, wrong[0].end)}."
                hard = len(slot.times) <= 2
                return Finding(
                    "days_differ",
                    reason,
                    (*cues, Cue(wrong[0].start, wrong[0].end)),
                    hard,
                    entries[0][1].evidence,
                )
    return None


def _against_passage(case: Case, claimed: Days) -> Finding | None:
    """Another day in a sentence that otherwise says the same."""
    rest = case.content - _day_terms()
    alike = (
        [passage for passage in case.passages if share(rest, passage.terms) >= _SAME_SENTENCE] if rest else []
    )
    stated = [(each, passage) for passage in alike for each in find_days(passage.sentence)]
    if not stated or claimed.days <= {day for each, _ in stated if not each.excluded for day in each.days}:
        return None
    other, passage = stated[0]
    if case.claim.clause_to(claimed.end).negated:
        return None
    written = passage.sentence[other.start : other.end]
    reason = f"The answer says {case.written(claimed.start, claimed.end)}, and the source says otherwise of “{written}”."
    return Finding("days_differ", reason, (Cue(claimed.start, claimed.end),), True, passage.evidence)
