"""Which figure of the sources a claim speaks of, told from the words around both and never from their values.

Each pair of figures gets a score, the weighted sum of the signals below. bench/fit_figures.py fits the
weights as a conditional logit (McFadden 1974) on faithful claims, where the value shows which figure was
meant. So the gap between two scores is the log-odds that the claim speaks of one rather than the other.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

from hallu_core.checking.grounding.evidence.index import Passage
from hallu_core.checking.grounding.findings.figures.figure import Figure
from hallu_core.checking.grounding.findings.figures.mentions import Mention, label_terms, mentions_of
from hallu_core.checking.grounding.findings.finding import Case, share
from hallu_core.checking.grounding.weights import read_data
from hallu_core.text.lazy import cached_property
from hallu_core.text.quantity import Quantity, agrees
from hallu_core.text.thesaurus import alike

WEIGHTS_FILE = "findings/figures/weights.json"

_STEM_START = 5
# What a word of like meaning counts for, beside the word itself (ours).
_ALIKE = 0.7
_LABEL = 0.7
_MOST_BESIDE = 40


@dataclass(frozen=True, eq=False)
class Affinity:
    """Scores the sources' figures for those of one claim."""

    case: Case
    #: The passage that the claim before this one drew on, since an answer tends to follow its source.
    last: int | None = None

    def score(self, figure: Figure, mention: Mention, alone: bool = False) -> float:
        """`alone` leaves out what the claim's other figures say."""
        weights = read_data(WEIGHTS_FILE)["weights"]
        signals = (
            self._words(figure, mention) | _form(figure, mention) if alone else self.signals(figure, mention)
        )
        return math.fsum([weights[name] * value for name, value in signals.items()])

    def signals(self, figure: Figure, mention: Mention) -> dict[str, float]:
        return self._words(figure, mention) | self._setting(figure, mention) | _form(figure, mention)

    def relevance(self, figure: Figure, mention: Mention) -> float:
        """How much of what the claim speaks of is said of this figure, whatever its sort."""
        passage = mention.passage
        held = passage.context - _column_terms(passage) | mention.column
        scores = []
        for term in held & self._sought.keys():
            own, worth = self._sought[term]
            # Every row repeats a column's label, which would make it seem a common word.
            worth = _LABEL if term in mention.column else worth
            scores.append(worth * (0.5 + figure.near.get(own, 0.5)) * (0.5 + mention.near.get(term, 0.0)))
        return math.fsum(scores)

    @cached_property
    def _sought(self) -> dict[str, tuple[str, float]]:
        """The sources' terms that the claim has in some form, each with the claim's term and its worth."""
        index = self.case.index
        in_figures = self.case.claim.terms - self.case.content
        found: dict[str, tuple[str, float]] = {}
        for own in sorted(self.case.topic):
            if own in in_figures and not own[0].isdigit():
                continue
            kin = [each for each in index.by_prefix.get(own[:4], ()) if _share_a_stem(own, each)]
            for term in (*kin, *sorted(index.postings.keys() & alike().get(own, ()))):
                if term not in self.case.topic:
                    found[term] = own, _ALIKE * self._worth(term)
            found[own] = own, self._worth(own)
        return found

    def _worth(self, term: str) -> float:
        """1 for a term of one passage, and less for a common one."""
        index = self.case.index
        return _worth(len(index.postings.get(term, ())) or 1, len(index.passages))

    def _words(self, figure: Figure, mention: Mention) -> dict[str, float]:
        near, passage, under = mention.near, mention.passage, self.case.under
        close = in_passage = in_claim = above = heading = heading_near = 0.0
        for term in sorted(passage.context.intersection(self._sought)):
            own, worth = self._sought[term]
            theirs = near.get(term, 0.0)
            if passage.row and term in _column_terms(passage):
                worth = _LABEL * (term in near)
            if own in under and own not in self.case.content:
                heading += worth
                heading_near += worth * theirs
            elif (mine := figure.near.get(own, 0.0)) or not own[0].isdigit():
                close += worth * (mine * theirs) ** 2
                in_passage += worth * mine * (term in passage.terms)
                in_claim += worth * theirs
                above += worth * (term not in passage.terms)
        foreign = [self._worth(term) * near[term] ** 2 for term in near.keys() - self._sought.keys()]
        held = self._sought.keys()
        asked = self.case.question.terms - self.case.topic
        return {
            "close": close,
            "same_year": float(any(term.isdigit() for term in figure.clause & mention.clause)),
            "clause": math.sqrt(len(figure.clause & mention.clause)),
            "whole": share(self.case.content, self.case.shared_with(passage)) ** 2,
            "close_any": math.sqrt(close),
            "in_passage": in_passage,
            "in_claim": in_claim,
            "any": math.sqrt(in_passage + in_claim),
            "above": above,
            "heading": math.sqrt(heading),
            "heading_near": heading_near,
            "foreign": math.log1p(math.fsum(foreign)),
            "column": len(mention.column & held) / len(mention.column) if mention.column else 0.0,
            "row": len(mention.row & held) / len(mention.row) if mention.row else 0.0,
            "cell": float(mention.cell is not None),
            "asked": math.log1p(len(asked & passage.context)),
        }

    def _setting(self, figure: Figure, mention: Mention) -> dict[str, float]:
        mine = figure.quantity
        others = [each for each in self._firm if each.start != mine.start and not agrees(each, mine)]
        stated = mentions_of(mention.passage)[:_MOST_BESIDE] if others else ()
        beside = [each for each in stated if each.quantity.start != mention.quantity.start]
        step = mention.passage.id - self.last if self.last is not None else math.inf
        return {
            "beside": math.log1p(sum(any(agrees(one, each.quantity) for each in beside) for one in others)),
            "taken": float(any(agrees(one, mention.quantity) for one in others)),
            "same_passage": float(step == 0),
            "next_passage": float(0 < step <= 2),
            "nearby": float(abs(step) <= 5),
        }

    @cached_property
    def _firm(self) -> list[Quantity]:
        """The claim's figures without its "one", which is mostly a pronoun."""
        return [each for each in self.case.claim.quantities if not (each.spelled and each.amount == 1)]


@lru_cache(maxsize=4096)
def _worth(holders: int, passages: int) -> float:
    """Rounded, so that every platform's logarithm gives the same."""
    return round(math.log(1 + passages / holders) / math.log(1 + passages), 6)


def _form(figure: Figure, mention: Mention) -> dict[str, float]:
    mine, theirs = figure.quantity, mention.quantity
    before, after = figure.sides
    in_prose = not mention.passage.structured
    # A claim that names no period speaks of the latest, unless it compares.
    dated = any(each.year or each.kind == "date" for each in figure.case.claim.quantities)
    unnamed_past = mention.superseded and (
        figure.baseline or not (dated or mention.column <= figure.case.topic)
    )
    counts = after == mention.sides.after if in_prose else after in mention.near
    return {
        "before": float(in_prose and before == mention.sides.before != ""),
        "after": float(in_prose and after == mention.sides.after != ""),
        "counts": float(after in figure.near and counts),
        "baseline": float(figure.baseline != (mention.baseline or unnamed_past)),
        "unit": float(mine.unit != mention.unit),
        "unitless": float((mine.unit is None) != (mention.unit is None)),
        "same_rate": float(mine.per is not None and mine.per == theirs.per),
        "other_rate": float(mine.per != theirs.per),
        "same_hedge": float(mine.hedge is not None and mine.hedge == theirs.hedge),
        "other_hedge": float(mine.hedge != theirs.hedge),
        "other_kind": float(mine.kind != theirs.kind),
        "in_label": float(mention.in_label),
    }


@lru_cache(maxsize=128)
def _column_terms(passage: Passage) -> frozenset[str]:
    cells = passage.row.cells if passage.row else ()
    return frozenset().union(*(label_terms(cell.column) for cell in cells))


def _share_a_stem(first: str, second: str) -> bool:
    """Whether they open alike, as "insurer" and "insurance" do with their different stems."""
    if min(len(first), len(second)) < _STEM_START - 1 or first[0].isdigit():
        return False
    return first[:_STEM_START] == second[:_STEM_START] or first.startswith(second) or second.startswith(first)
