"""Finds a statement that a claim gives to one name, and the sources to another speaker, row or heading.

Both names are in the sources. The passage that best matches the rest of the claim belongs to the other one,
and no passage with the claim's name comes close. Parties that change places within a sentence are beyond it.
"""

import math
import re
from collections.abc import Iterator
from functools import lru_cache

from hallu_core.checking.grounding.evidence.index import Passage, SourceIndex
from hallu_core.checking.grounding.findings.aliases import are_aliases
from hallu_core.checking.grounding.findings.figures.joins import joined_rows
from hallu_core.checking.grounding.findings.finding import Case, Finding, quoted, share
from hallu_core.checking.grounding.findings.names import proper_names
from hallu_core.checking.grounding.vocabulary import is_ordinary
from hallu_core.claims import Cue
from hallu_core.text.statement import Name
from hallu_core.text.words import terms

# All ours, chosen on the drills: the share of the claim's other words that the passage must have, how well a
# passage with the claim's own name may match in comparison, and the most content words of a simple claim.
_MATCHES = 0.6
_OUTDONE = 0.7
_SIMPLE = 8
_LONGEST_OWNER = 5
_SPEAKER = re.compile(r"(?:\[[\d:.]{4,12}\] )?([^:.!?]{2,40}):\s")
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|me)\b")
_SECOND_PERSON = re.compile(r"\b[Yy]our?\b")


def attribution_findings(case: Case) -> Iterator[Finding]:
    postings = case.index.postings
    names = list(proper_names(case.claim))
    rest = frozenset(postings.keys() & case.claim.terms).difference(*(name.terms for name in names))
    for name in names if len(rest) >= 2 else ():
        passage = _better_without(case, name, rest) if all(term in postings for term in name.terms) else None
        if passage and passage.row and passage in joined_rows(case, passage.row.table):
            continue
        if passage and (
            finding := _of_another_owner(case, name, passage) or _in_its_place(case, name, passage)
        ):
            yield finding


def _better_without(case: Case, name: Name, rest: frozenset[str]) -> Passage | None:
    """The passage that best says the rest of the claim, if it lacks the name and those with it fall short."""
    others = case.claim.terms - name.terms
    scores = {
        passage: math.fsum(map(case.index.rarity, others & case.shared_with(passage)))
        for passage in case.passages
    }
    best = max(scores, key=scores.__getitem__)
    telling = _telling(name)
    own = max((score for each, score in scores.items() if not telling.isdisjoint(each.context)), default=0.0)
    held = rest & case.shared_with(best)
    return best if own < _OUTDONE * scores[best] and len(held) >= max(2, _MATCHES * len(rest)) else None


def _of_another_owner(case: Case, name: Name, passage: Passage) -> Finding | None:
    owner = _owner(passage)
    theirs = frozenset(terms(owner))
    if all(is_ordinary(term) or term.isdigit() for term in theirs) or not theirs.isdisjoint(case.topic):
        return None
    # What is said to "you" is about someone other than the speaker.
    if _telling(name).isdisjoint(_owners(case.index)) or _SECOND_PERSON.search(passage.sentence):
        return None
    reason = (
        f"The answer says this of {case.written(name.start, name.end)}, "
        f"but the passage that matches it best stands under {quoted(owner)}."
    )
    whole = share(case.content - name.terms, case.shared_with(passage)) >= _MATCHES
    strict = whole and (passage.structured or _FIRST_PERSON.search(passage.sentence) is not None)
    return Finding("name_differs", reason, (Cue(name.start, name.end),), strict, passage.evidence)


def _in_its_place(case: Case, name: Name, passage: Passage) -> Finding | None:
    """Another name with the same word beside it. "The Tenant" is a role, which may be the claim's name."""
    sides, source = case.claim.beside(name.start, name.end), passage.statement
    for other in proper_names(source) if len(case.content) <= _SIMPLE else ():
        if all(map(is_ordinary, other.terms)) or not other.terms.isdisjoint(case.topic):
            continue
        if sides.alike(source.beside(other.start, other.end)) and not are_aliases(name, other):
            reason = (
                f"The answer names {case.written(name.start, name.end)} where the passage that matches it "
                f"best names {quoted(source.text[other.start : other.end])}."
            )
            return Finding("name_differs", reason, (Cue(name.start, name.end),), False, passage.evidence)
    return None


def _telling(name: Name) -> frozenset[str]:
    """Its terms without those such as "Bank" or "Plan", which many names share."""
    return frozenset(term for term in name.terms if not is_ordinary(term)) or name.terms


def _owner(passage: Passage) -> str:
    """Whose it is: its row's label, its record's name, its speaker or its heading."""
    if passage.row:
        owner = passage.row.label
    elif passage.fact:
        owner = passage.fact.subject
    else:
        speaker = _SPEAKER.match(passage.sentence)
        owner = speaker[1] if speaker else "".join(passage.setting[-1:])
    return owner if owner.count(" ") < _LONGEST_OWNER else ""


@lru_cache(maxsize=1)
def _owners(index: SourceIndex) -> frozenset[str]:
    return frozenset(term for owner in set(map(_owner, index.passages)) for term in terms(owner))
