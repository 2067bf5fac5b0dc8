"""A figure of a claim, and how it compares by value with a figure of the sources."""

import re
from dataclasses import dataclass, replace

from hallu_core.checking.grounding.findings.figures.mentions import Mention
from hallu_core.checking.grounding.findings.finding import Case, Finding, Kind
from hallu_core.checking.grounding.vocabulary import is_ordinary
from hallu_core.claims import Cue
from hallu_core.text.lazy import cached_property
from hallu_core.text.nearness import nearness
from hallu_core.text.qualifiers import is_baseline
from hallu_core.text.quantity import Quantity, agrees, comparable
from hallu_core.text.statement import Sides
from hallu_core.text.units import CURRENCIES
from hallu_core.text.words import term_of

_PLURAL = re.compile(r" ([a-z]{3,}s)\b")
_FALLS = frozenset(
    map(term_of, ("fall", "drop", "decline", "decrease", "loss", "deficit", "lower", "shrink"))
)
_MULTIPLE = re.compile(r" (?:the|as|that|its|their|more|[a-z]+er)\b")
_OWN_NUMBERING = re.compile(r"\b(?:step|option|method|tip)s? (?:\d+(?:, | and | to |-))?$", re.IGNORECASE)
_SMALL_COUNT = 10
_SCALE_TOPS = (5, 10, 100)
_LAST_DAY = 31


@dataclass(frozen=True, eq=False)
class Figure:
    quantity: Quantity
    case: Case

    @cached_property
    def near(self) -> dict[str, float]:
        """The terms that it is said of, each with how surely. A figure alone is said of the question's."""
        own = nearness(self.case.claim, self.quantity)
        return own or dict.fromkeys((word.term for word in self.case.question.content), 1.0)

    @cached_property
    def clause(self) -> frozenset[str]:
        """The terms of its own clause."""
        return self.case.claim.terms_near(self.quantity) or frozenset(self.near)

    @cached_property
    def sides(self) -> Sides:
        return self.case.claim.beside(self.quantity.start, self.quantity.end)

    @cached_property
    def baseline(self) -> bool:
        return is_baseline(self.case.claim.text, self.quantity.start)

    @cached_property
    def unbounded(self) -> Quantity:
        """Without its "more than" or "up to", which is judged apart from its value."""
        return replace(self.quantity, hedge=None)

    @property
    def text(self) -> str:
        return self.case.claim.text[self.quantity.start : self.quantity.end]

    @property
    def written(self) -> str:
        return self.case.written(self.quantity.start, self.quantity.end)

    @property
    def bare(self) -> bool:
        """A number without a unit that is no year either."""
        return self.quantity.kind == "number" and self.quantity.unit is None and not self.quantity.year

    @cached_property
    def vague(self) -> bool:
        """A source need not spell it out: "three reasons", "half of", "step 2", the top of a scale."""
        quantity = self.quantity
        if (
            quantity.dimension == "times"
            and quantity.amount > 2
            and _MULTIPLE.match(self.case.claim.text, quantity.end)
        ):
            return False
        if quantity.spelled and (quantity.dimension in ("percent", "times") or quantity.amount == 1):
            return True
        if not self.bare or quantity.amount % 1:
            return False
        if _OWN_NUMBERING.search(self.case.claim.text, max(quantity.start - 20, 0), quantity.start):
            return True
        if self.case.claim.text.endswith(("out of ", "/"), 0, quantity.start):
            return quantity.amount in _SCALE_TOPS
        return quantity.amount <= _SMALL_COUNT and (quantity.spelled or self.case.index.structured_share > 0)

    def finding(self, kind: Kind, reason: str, strict: bool, shown: Mention | None = None) -> Finding:
        cue = Cue(self.quantity.start, self.quantity.end)
        return Finding(kind, reason, (cue,), strict, shown.evidence if shown else None)

    def could_replace(self, mention: Mention) -> bool:
        """Whether they are the same sort of thing. A table or a record may leave the unit out."""
        mine, theirs = self.quantity, mention.quantity
        if comparable(mine, theirs):
            return mine.ordinal == theirs.ordinal
        if mine.kind != "number" or theirs.kind != "number" or mine.year or mine.ordinal or self.vague:
            return False
        if not mention.passage.structured:
            return mine.unit is not None and mine.unit == mention.unit
        if mention.is_row_label or (theirs.year and not mention.cell):
            return False
        if mine.unit is None:
            return theirs.unit is None or theirs.dimension in CURRENCIES
        named = not self.case.with_alike(frozenset(self.near)).isdisjoint(mention.column or mention.near)
        return theirs.unit is None and named and mine.dimension not in ("percent", "times")

    def agrees_with(self, mention: Mention) -> bool:
        """Whether they have the same value. Signs and bounds that may be put in words are judged apart."""
        mine, theirs = self.quantity, mention.quantity
        if _are_far_apart(mine, theirs) or not (agrees(mine, theirs) or self._agrees_loosely(mention)):
            return False
        if mine.dimension == "percent" and theirs.unit is None and mine.hedge:
            return False
        if mine.kind == "date" and mine.year and not theirs.year:
            return str(mine.year) in self.case.index.postings
        if mine.unit and not theirs.unit and not mention.passage.structured:
            # A number without a unit may have one from elsewhere, but "12 buses" are not 12 km.
            counted = _PLURAL.match(mention.passage.sentence, theirs.end)
            if counted and not mine.per and is_ordinary(term := term_of(counted[1])):
                return term in self.case.topic
        return True

    def _agrees_loosely(self, mention: Mention) -> bool:
        mine, theirs = self.quantity, mention.quantity
        if theirs.amount < 0 < mine.amount and theirs.dimension != "temperature":
            return agrees(mine, replace(theirs, amount=-theirs.amount))
        if mine.amount < 0 < theirs.amount and mine.dimension != "temperature" and not mention.cell:
            return agrees(replace(mine, amount=-mine.amount), theirs) and (
                mention.sides.before == "down" or not _FALLS.isdisjoint(mention.near)
            )
        if self.bare and mention.cell and mention.cell.text == self.text and theirs.dimension in CURRENCIES:
            # A caption such as "$ in thousands" does not hold for a count in the same table.
            return True
        if mine.hedge and theirs.hedge:
            return agrees(self.unbounded, theirs)
        if mine.kind == theirs.kind or not (mine.ordinal or theirs.ordinal):
            return False
        # "The 14th" is a day of whichever month is spoken of.
        day, date = (mine, theirs) if mine.ordinal else (theirs, mine)
        return date.kind == "date" and not day.spelled and day.amount == date.amount % 100 <= _LAST_DAY


def _are_far_apart(mine: Quantity, theirs: Quantity) -> bool:
    """A quick test that settles most pairs: numbers in one unit that no rounding brings together."""
    if mine.kind != "number" or theirs.kind != "number" or mine.unit != theirs.unit or mine.per != theirs.per:
        return False
    size = abs(theirs.amount)
    reach = mine.step + (size / 3 if mine.hedge else size / 30)
    return abs(abs(mine.amount) - size) > reach and mine.alternative is None and theirs.alternative is None
