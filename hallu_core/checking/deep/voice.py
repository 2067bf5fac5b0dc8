"""Finds a claim that exchanges the parties by changing the voice: "A was bought by B" for "A bought B".

The words keep their order, so both word matching and the NLI model take one for the other.
"""

from collections.abc import Iterator

from hallu_core.checking.findings.finding import Finding
from hallu_core.checking.reading import Reading
from hallu_core.claims import Cue
from hallu_core.text.statement import Statement
from hallu_core.text.words import Word

_BE = frozenset({"is", "are", "was", "were", "been", "be"})
_ARTICLES = frozenset({"a", "an", "the"})


def exchanged_parties(reading: Reading) -> Finding | None:
    mine = {key: (passive, verb) for key, passive, verb in _actions(reading.statement)}
    for passage in reading.passages[:1] if mine else ():
        theirs = {(key, passive) for key, passive, _ in _actions(passage.statement)}
        for key, (passive, verb) in mine.items():
            if (key, not passive) in theirs and (key, passive) not in theirs:
                reason = "The source has the parties the other way round."
                return Finding("name_differs", reason, (Cue(verb.start, verb.end),), True, passage.evidence)
    return None


def _actions(statement: Statement) -> Iterator[tuple[tuple[str, ...], bool, Word]]:
    """Each "X verb Y" or "X is verb by Y" as its three terms, whether it is passive, and the verb."""
    content = {word.start for word in statement.content}
    words = [word for word in statement.words if word.form not in _ARTICLES]
    for at in range(len(words) - 2):
        run = words[at : at + 5]
        passive = len(run) == 5 and run[1].form in _BE and run[3].form == "by"
        parts = run[::2] if passive else run[:3]
        if all(word.start in content for word in parts):
            yield tuple(word.term for word in parts), passive, parts[1]
