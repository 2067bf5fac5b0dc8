"""Finds a claim that the sources do not speak of at all. Not contradicted is not the same as supported."""

from collections.abc import Iterator, Sequence

from hallu_core.checking.findings.finding import Case, Finding
from hallu_core.checking.findings.references import Reference
from hallu_core.claims import Cue
from hallu_core.text.words import Word

_ENOUGH_WORDS = 3


def subject_findings(
    case: Case, missing: Sequence[Word], references: Sequence[Reference]
) -> Iterator[Finding]:
    claim = case.claim
    if references or claim.quantities:
        return
    asked = [
        word
        for word in claim.content
        if word.term in case.question.terms and word.term not in case.index.postings
    ]
    if len(missing) + len(asked) == len(claim.content):
        # A word or two in a long list may be a heading or another word for what the sources have.
        hard = len(claim.content) >= _ENOUGH_WORDS or case.alone
        yield Finding(
            "unrelated",
            "Nothing on this was found in the sources.",
            tuple(Cue(word.start, word.end) for word in missing),
            hard,
        )
