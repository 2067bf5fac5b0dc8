"""Finds a claim that exchanges the parties: "B bought A" or "A was bought by B" for "A bought B".

The words are all in the source, so word matching passes such a claim, and the NLI model often does not call
it a contradiction.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hallu_core.checking.grounding.findings.finding import Finding
from hallu_core.checking.grounding.reading import Reading
from hallu_core.claims import Cue
from hallu_core.text.lexicon import listed
from hallu_core.text.statement import Statement, read_statement
from hallu_core.text.thesaurus import alike
from hallu_core.text.words import Word

_BE = listed("is are was were been be")
_BEFORE_A_NOUN = listed("a an the of")
# Function words that relate two parties as a verb does.
_DIRECTED = listed("to into before after")
# No party is looked for beyond these.
_JOINING = listed("and or but with while versus vs who which that")
# Relations that hold both ways.
_MUTUAL = read_statement(
    "marry married wed meet met border adjoin neighbour play face fight fought date divorce join merge "
    "partner equal match resemble similar close near next adjacent related linked connected engaged opposite"
).terms
# How many words on either side of the relation can name a party.
_REACH = 5


class _Relation(NamedTuple):
    word: Word
    #: The terms of who acts and of who is acted on, each from the relation outwards.
    doer: list[str]
    other: list[str]
    passive: bool


def exchanged_parties(reading: Reading, entailed: bool) -> Finding | None:
    """`entailed` excuses a mere change of order, as in a list. It is no guide once the voice has changed."""
    for passage in reading.passages[:1]:
        stated: dict[str, list[_Relation]] = {}
        for each in _relations(passage.statement):
            stated.setdefault(each.word.key, []).append(each)
        for mine in _relations(reading.statement):
            keys = (mine.word.key, *alike().get(mine.word.key, ()))
            theirs = [each for key in keys for each in stated.get(key, ())]
            if len(theirs) != 1 or not _reversed(mine, theirs[0]):
                continue
            if not entailed or mine.passive != theirs[0].passive:
                reason = "The source has the parties the other way round."
                cue = Cue(mine.word.start, mine.word.end)
                return Finding("name_differs", reason, (cue,), True, passage.evidence)
    return None


def _reversed(mine: _Relation, theirs: _Relation) -> bool:
    return all(
        first.doer[0] in second.other and first.other[0] in second.doer
        for first, second in ((mine, theirs), (theirs, mine))
    )


def _relations(statement: Statement) -> Iterator[_Relation]:
    """Each word that has different parties on its two sides. It need not be a verb."""
    content = {word.start for word in statement.content}
    for words in _stretches(statement):
        for at, word in enumerate(words):
            if word.term in _MUTUAL or not (word.start in content or word.form in _DIRECTED):
                continue
            before, after = words[max(at - _REACH, 0) : at][::-1], words[at + 1 : at + 1 + _REACH]
            left, right = ([each.term for each in side if each.start in content] for side in (before, after))
            if not (left and right and set(left).isdisjoint(right)) or before[0].form in _BEFORE_A_NOUN:
                continue
            if after[0].form == "by" and any(each.form in _BE for each in before[:2]):
                yield _Relation(word, right, left, passive=True)
            # Any other "by", as in "broken down by" or "a new report by", leaves the voice unclear.
            elif all(each.form != "by" for each in after[:3]):
                yield _Relation(word, left, right, passive=False)


def _stretches(statement: Statement) -> Iterator[Sequence[Word]]:
    """The runs of words that no punctuation or joining word breaks."""
    run: list[Word] = []
    for word in statement.words:
        gap = statement.text[run[-1].end : word.start] if run else ""
        if word.form in _JOINING or any(mark in gap for mark in ",;:()/|"):
            yield run
            run = []
        if word.form not in _JOINING:
            run.append(word)
    yield run
