"""Whether a reply holds the words of an expected answer.

People accept a part of a name ("Orwell" for "George Orwell") but not a rival that shares the part ("Lance
Armstrong" for "Neil Armstrong"), so a word counts only where its neighbours do not conflict.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from hallu_core.checking.matching.likeness import QUALIFIERS, alike, may_be_short_for
from hallu_core.checking.matching.reply import Reply, Sentence
from hallu_core.text.lexicon import listed
from hallu_core.text.sentences import split_sentences
from hallu_core.text.words import Word, term_of

#: The share of the expected words that a reply must hold, unless they are half of what it says.
ENOUGH = 1 / 3

#: An expected answer with more telling words than this is an explanation.
_LONGEST_NAME = 7

_JOINS = (" ", "-", ". ", " of ", " of the ")
_TITLES = listed(
    """mr mrs ms miss dr doctor prof professor sir dame lord lady king queen prince princess emperor president
    prime minister senator governor justice judge general admiral captain colonel saint st pope actor actress
    singer author"""
)
_KINDS = listed(
    """city county state states republic kingdom river lake sea ocean mount mt mountain mountains island
    islands university college school company club fc street party band jr sr"""
)
#: Many names share these, and people leave them out.
_GENERIC = _TITLES | _KINDS


def has_words(expected: Sentence, reply: Reply, known: frozenset[str]) -> bool:
    """`known` holds the question's terms, which a reply may repeat without answering."""
    if not expected.words or _only_qualified(expected, reply, known):
        return False
    found = _found(expected.words, reply)
    new = [word for word in expected.words if word.term not in known] or expected.words
    telling = [word for word in new if word.form not in _GENERIC] or new
    hits = [word for word in telling if word in found]
    if not hits:
        return _abbreviated(expected, reply, known)
    if len(hits) < len(telling) and all(_conflicts(expected, reply, found, hits, known)):
        return False
    said = [word for word in reply.words if word.term not in known and len(word.form) > 1]
    matched = sum(among(word, expected.words) for word in said)
    if len(hits) >= ENOUGH * len(telling):
        return True
    return 2 * matched >= len(said) > 0 and (len(telling) <= _LONGEST_NAME or _is_excerpt(said, expected))


def _is_excerpt(said: Sequence[Word], expected: Sentence) -> bool:
    """Whether a short reply is a piece of a long answer. Any few words can be found scattered through one."""
    neighbours = {frozenset((one.term, other.term)) for one, other in pairwise(expected.words)}
    if any(frozenset((one.term, other.term)) in neighbours for one, other in pairwise(said)):
        return True
    opening_end = split_sentences(expected.statement.text)[0].end
    opening = [word for word in expected.words if word.end <= opening_end]
    return all(among(word, opening) for word in said)


def among(word: Word, words: Collection[Word]) -> bool:
    return any(alike(word.term, other.term) for other in words)


def _only_qualified(expected: Sentence, reply: Reply, known: frozenset[str]) -> bool:
    """Whether the expected name occurs only as the tail of another, as "Mexico" does in "New Mexico"."""
    qualified = [
        at > 0
        and (before := sentence.words[at - 1]).form in QUALIFIERS
        and before.term not in known
        and sentence.capitalised(before)
        and sentence.between(before, word) == " "
        for sentence in reply.sentences
        for at, word in enumerate(sentence.words)
        if word.term == expected.words[0].term
    ]
    return bool(qualified) and all(qualified) and expected.capitalised(expected.words[0])


def _found(words: Sequence[Word], reply: Reply) -> set[Word]:
    found = {word for word in words if any(alike(word.term, term) for term in reply.terms)}
    return found.union(
        *(pair for pair in pairwise(words) if term_of(pair[0].form + pair[1].form) in reply.terms)
    )


def _conflicts(
    expected: Sentence, reply: Reply, found: set[Word], hits: list[Word], known: frozenset[str]
) -> Iterator[bool]:
    """For each place where the reply has an expected word: does a rival stand in for a missing neighbour?"""
    places = [(place, word) for place, word in enumerate(expected.words) if word in hits]
    for sentence in reply.sentences:
        for at, word in enumerate(sentence.words):
            for place in (place for place, hit in places if alike(hit.term, word.term)):
                pairs = (
                    (side, _beyond(expected, place, side, found), _beyond(sentence, at, side, expected.words))
                    for side in (-1, 1)
                )
                yield any(
                    wanted
                    and given
                    and given.term not in known
                    and _rivals(expected, wanted, sentence, given, side)
                    for side, wanted, given in pairs
                )


def _beyond(sentence: Sentence, place: int, side: int, shared: Collection[Word]) -> Word | None:
    """The first word on one side, in an unbroken run, that the two texts do not share."""
    words = sentence.words
    # What follows a comma is a wider place, and "Munich, Bavaria" is "Munich, Germany".
    joins = (*_JOINS, ", ") if side < 0 else _JOINS
    while 0 <= place + side < len(words) and sentence.between(words[place], words[place + side]) in joins:
        place += side
        if not among(words[place], shared):
            # After a name, "King" is a surname.
            return None if words[place].form in (_GENERIC if side < 0 else _KINDS) else words[place]
    return None


def _rivals(expected: Sentence, wanted: Word, sentence: Sentence, given: Word, side: int) -> bool:
    if side < 0 and may_be_short_for(wanted.form, given.form):
        return False
    if expected.capitalised(wanted):
        return sentence.capitalised(given) or sentence.statement.text.islower()
    # Common words rival each other only in a short compound, and "called rotation" is none.
    compound = len(expected.words) in (2, len(sentence.words))
    return compound and not given.form.endswith(("ed", "ly"))


def _abbreviated(expected: Sentence, reply: Reply, known: frozenset[str]) -> bool:
    """Whether one is the other's initials, as "WHO" is for "World Health Organization"."""
    text = expected.statement.text
    if len(expected.words) == 1 and text.isupper():
        short = expected.words[0].form
        names = (name for sentence in reply.sentences for name in sentence.statement.names)
        return any(len(name.words) > 1 and _initials(name.words) == short for name in names)
    if len(expected.words) < 2 or not all(map(expected.capitalised, expected.words)):
        return False
    return any(
        word.form == _initials(expected.words)
        and word.term not in known
        and sentence.statement.text[word.start : word.end].isupper()
        for sentence in reply.sentences
        for word in sentence.words
    )


def _initials(words: Sequence[Word]) -> str:
    return "".join(word.form[0] for word in words)
