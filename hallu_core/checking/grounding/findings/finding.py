"""What a rule is given, and what it finds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from hallu_core.checking.grounding.evidence.index import Passage, SourceIndex
from hallu_core.claims import Cue, Evidence
from hallu_core.text.lazy import cached_property
from hallu_core.text.statement import Statement
from hallu_core.text.thesaurus import alike
from hallu_core.text.words import Word, terms

Kind = Literal[
    "figure_differs", "figure_changed", "figure_missing", "name_differs", "name_missing", "negation",
    "opposite", "field_differs", "field_unknown", "days_differ", "quote", "citation", "reference",
    "action_failed", "action_missing", "overstated",
]  # fmt: skip

#: Strengths of a doubtful finding. On the drills a faint form is up to about twice as common in faulty claims
#: as in faithful ones, the usual form three times, and a telling form six times or more.
FAINT, TELLING = 0.4, 1.6

_CONTRADICTING = (
    "action_failed",
    "figure_differs",
    "figure_changed",
    "name_differs",
    "negation",
    "opposite",
    "field_differs",
    "days_differ",
)
_OWN_FACT = re.compile(
    r"(?:^|(?<=[.?!] ))(?:I|My|We|Our)\b(?! (?:think|believe|heard|read|assume|wonder|want to know))"
    r"[^.?!]*+[.!]"
)
_LONGEST_QUOTED = 160
_WIDEST_SEARCH = 150
_LONGEST_HALF = 12


@dataclass(frozen=True, slots=True)
class Finding:
    kind: Kind
    #: A plain sentence for the user.
    reason: str
    #: Offsets into the claim's own text.
    cues: tuple[Cue, ...]
    #: The rule's strict form fired. Whether that alone flags a claim is for `decide`, by measured precision.
    hard: bool
    #: The passage that shows it, if one does.
    evidence: Evidence | None = None
    #: How much a finding that is not strict counts for, beside the usual one of its kind.
    strength: float = 1.0

    @property
    def contradicts(self) -> bool:
        return self.kind in _CONTRADICTING


@dataclass(frozen=True)
class Case:
    """A claim with all that bears on it."""

    #: The claim with Markdown and citation marks blanked out.
    claim: Statement
    #: The terms that it is looked up by: its own, its context's, and for a bare answer the question's.
    topic: frozenset[str]
    question: Statement
    index: SourceIndex
    #: The best first.
    passages: Sequence[Passage]
    #: The terms of its context: headings, lead-in, and the name that its pronoun stands for.
    under: frozenset[str] = frozenset()
    #: That context as the answer words it, the outermost first.
    setting: tuple[str, ...] = ()
    _shared: dict[int, frozenset[str]] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def content(self) -> frozenset[str]:
        return frozenset([word.term for word in self.claim.content])

    @cached_property
    def wider(self) -> Sequence[Passage]:
        """Where to look before calling something missing: in a long source, where the claim's words are."""
        passages = self.index.passages
        return passages if len(passages) <= _WIDEST_SEARCH else self.index.search(self.topic, _WIDEST_SEARCH)

    def knows(self, word: Word) -> bool:
        """Whether the sources or the question have this word, alone or as half of a compound."""
        return word.term in self.index.postings or word.term in self._asked or self._is_half(word)

    @cached_property
    def _asked(self) -> frozenset[str]:
        """A claim may repeat what the user tells, and what they ask if it adds something from the sources."""
        asked = self.question.terms
        adds = any(term in self.index.postings for term in self.claim.terms - asked)
        return asked if adds or self.claim.text.rstrip().endswith(":") else told(self.question.text)

    def _is_half(self, word: Word) -> bool:
        near = self.claim.words_between(word.start - _LONGEST_HALF, word.end + 2)[-3:]
        pairs = (pair for pair in pairwise(near) if word in pair and pair[1].start - pair[0].end <= 1)
        return any(
            first.form + (second.term or second.form) in self.index.postings for first, second in pairs
        )

    def shared_with(self, passage: Passage) -> frozenset[str]:
        """The terms of the topic that a passage has, itself or in a word of like meaning."""
        if passage.id not in self._shared:
            context = passage.context
            like = [term for term, others in self._alike if not others.isdisjoint(context)]
            self._shared[passage.id] = (self.topic & context).union(like)
        return self._shared[passage.id]

    @cached_property
    def _alike(self) -> list[tuple[str, frozenset[str]]]:
        table = alike()
        return [(term, table[term]) for term in self.topic if term in table]

    def with_alike(self, held: frozenset[str]) -> frozenset[str]:
        """These terms, and those of like meaning."""
        table = alike()
        return held.union(*(table[term] for term in held if term in table))

    def written(self, start: int, end: int) -> str:
        return quoted(self.claim.text[start:end])


@lru_cache(maxsize=8)
def told(question: str) -> frozenset[str]:
    """The terms of what users state of themselves, as in "I lost my receipt in Munich. Can I claim?"."""
    return frozenset(term for sentence in _OWN_FACT.findall(question) for term in terms(sentence))


def lies_in(part: Evidence, whole: Evidence) -> bool:
    within = (whole.start or 0) <= (part.start or 0) and (part.end or 0) <= (whole.end or 0)
    return part.source == whole.source and part.place == whole.place and within


def quoted(text: str) -> str:
    """Someone's words, for use inside a reason."""
    words = " ".join(text.split())
    return f"“{words}”" if len(words) <= _LONGEST_QUOTED else f"“{words[:_LONGEST_QUOTED].rstrip()}…”"


def share(wanted: frozenset[str], held: frozenset[str]) -> float:
    """How much of `wanted` is in `held`; 1 if nothing is wanted."""
    return len(wanted & held) / len(wanted) if wanted else 1.0
