"""A figure of a claim and the figures of the sources, each with the words that say what it is a figure of."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from hallu_core.checking.grounding.evidence.index import Passage
from hallu_core.checking.grounding.findings.finding import Case, Finding, Kind, quoted, share
from hallu_core.checking.grounding.vocabulary import is_ordinary
from hallu_core.claims import Cue
from hallu_core.text.quantities import Quantity, agrees, comparable
from hallu_core.text.statement import Sides
from hallu_core.text.words import term_of

_PLURAL = re.compile(r" ([a-z]{3,}s)\b")


@dataclass
class Mention:
    """A quantity of a source."""

    quantity: Quantity
    passage: Passage

    @cached_property
    def near(self) -> frozenset[str]:
        return self.passage.statement.terms_near(self.quantity) | self.passage.subject

    @cached_property
    def sides(self) -> Sides:
        return self.passage.statement.beside(self.quantity.start, self.quantity.end)

    @property
    def written(self) -> str:
        return quoted(self.passage.sentence[self.quantity.start : self.quantity.end])

    def matches_any(self, claimed: Iterable[Quantity]) -> bool:
        return any(agrees(quantity, self.quantity) for quantity in claimed)


@dataclass
class Figure:
    """A quantity of the claim."""

    quantity: Quantity
    case: Case

    @cached_property
    def near(self) -> frozenset[str]:
        """The terms of its clause; for a figure that stands alone, the whole claim's or the question's."""
        own = self.case.claim.terms_near(self.quantity) or self.case.content
        return own or frozenset(word.term for word in self.case.question.content)

    @cached_property
    def sides(self) -> Sides:
        return self.case.claim.beside(self.quantity.start, self.quantity.end)

    @property
    def written(self) -> str:
        return self.case.written(self.quantity.start, self.quantity.end)

    @property
    def bare(self) -> bool:
        """A number without a unit that is no year either."""
        return self.quantity.kind == "number" and self.quantity.unit is None and not self.quantity.year

    def finding(self, kind: Kind, reason: str, hard: bool, shown: Mention | None = None) -> Finding:
        cue = Cue(self.quantity.start, self.quantity.end)
        return Finding(kind, reason, (cue,), hard, shown.passage.evidence if shown else None)

    def could_replace(self, mention: Mention) -> bool:
        """Whether they are the same sort of thing. A record leaves the unit to its key: "price": 39."""
        mine, theirs = self.quantity, mention.quantity
        if comparable(mine, theirs):
            return mine.ordinal == theirs.ordinal
        keyed = mention.passage.structured and theirs.unit is None and theirs.kind == mine.kind
        return keyed and not self.case.with_alike(self.near).isdisjoint(
            mention.near - mention.passage.subject
        )

    def stands_like(self, mention: Mention) -> bool:
        """Whether two bare numbers count the same thing, or follow the same word."""
        if self.sides == mention.sides or (mention.passage.structured and self.sides.after in mention.near):
            return True
        pairs = zip(self.sides, mention.sides, strict=True)
        return any(mine == theirs and mine in self.near for mine, theirs in pairs)

    def said_of(self, mention: Mention) -> frozenset[str]:
        """The mention's terms. A clause such as "and arrives at 11" shares its sentence's subject."""
        if mention.near and mention.near <= self.case.topic:
            return mention.near | (self.near & mention.passage.statement.clauses[0].terms)
        return mention.near

    def agrees_with(self, mention: Mention) -> bool:
        mine, theirs = self.quantity, mention.quantity
        if not agrees(mine, theirs):
            return False
        if mine.kind == "date" and mine.year and not theirs.year:
            return str(mine.year) in self.case.index.postings
        if mine.unit and not theirs.unit and not mention.passage.structured:
            # A number without a unit may have one from elsewhere, but "12 buses" are not 12 km.
            counted = _PLURAL.match(mention.passage.sentence, theirs.end)
            return not (counted and is_ordinary(term := term_of(counted[1])) and term not in self.case.topic)
        return True

    def covered_by(self, mention: Mention) -> float:
        """The share of the words around the figure that the mention's passage has."""
        return share(self.near, self.case.shared_with(mention.passage)) if self.near else 0.0

    def closeness(self, mention: Mention) -> int:
        """Words shared clause to clause count most, then those shared anywhere in the two sentences."""
        sentence = mention.passage.context
        shared = (self.near & self.said_of(mention), self.near & sentence, self.case.content & sentence)
        counts_the_same = self.sides.after in self.near and self.sides.after == mention.sides.after
        return sum(map(len, shared)) + counts_the_same


def mentions_in(passages: Sequence[Passage]) -> list[Mention]:
    return [Mention(quantity, passage) for passage in passages for quantity in passage.statement.quantities]
