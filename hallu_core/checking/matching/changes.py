"""Whether a reply repeats an expected sentence but changes a name, a value, a direction or a "not".

Most of the words then match, so their share says nothing.
"""

from bisect import bisect_left
from collections.abc import Iterator

from hallu_core.checking.matching.reply import Reply, Sentence
from hallu_core.checking.matching.values import has_rival, is_among
from hallu_core.checking.matching.wording import among
from hallu_core.text.lexicon import listed
from hallu_core.text.thesaurus import denying, opposites

_VERBS = listed("is are was were has have had can will do does did not")
_LONGEST_PHRASE = 4

Context = tuple[int, str, str]


def changes(expected: Sentence, reply: Reply) -> bool:
    """Never true of a mere phrase: "English author Kipling" is not changed by "British author Kipling"."""
    forms = [word.form for word in expected.statement.words]
    stopped = len(forms) > 2 and expected.statement.text.endswith(".")
    if not stopped and len(forms) <= _LONGEST_PHRASE and _VERBS.isdisjoint(forms):
        return False
    return _drops_negation(expected, reply) or _reverses(expected, reply) or _replaces(expected, reply)


def _drops_negation(expected: Sentence, reply: Reply) -> bool:
    if any(sentence.negated for sentence in reply.sentences) or reply.terms & denying():
        return False
    return any(clause.focus and reply.terms.issuperset(clause.focus) for clause in expected.statement.clauses)


def _reverses(expected: Sentence, reply: Reply) -> bool:
    new = reply.terms - expected.statement.terms
    return any(new & opposites().get(term, frozenset()) for term in expected.statement.terms - reply.terms)


def _replaces(expected: Sentence, reply: Reply) -> bool:
    """Whether a name or a value is missing, and another stands between the same words."""
    names = [word for word in expected.words if expected.capitalised(word) and not among(word, reply.words)]
    values = [value for value in expected.values if not is_among(value, reply.values)]
    name_slots = {slot for word in names for slot in _contexts(expected, word.start, word.end)}
    value_slots = {slot for value in values for slot in _contexts(expected, value.start, value.end)}
    for sentence in reply.sentences:
        for word in sentence.words if name_slots else ():
            strange = sentence.capitalised(word) and not among(word, expected.words)
            if strange and not name_slots.isdisjoint(_contexts(sentence, word.start, word.end)):
                return True
        for value in sentence.values if value_slots else ():
            strange = has_rival(values, [value]) and not is_among(value, expected.values)
            if strange and not value_slots.isdisjoint(_contexts(sentence, value.start, value.end)):
                return True
    return False


def _contexts(sentence: Sentence, start: int, end: int) -> Iterator[Context]:
    """The two words before a stretch, and the two after it."""
    words = sentence.statement.words
    first = bisect_left(words, start, key=lambda word: word.start)
    last = bisect_left(words, end, key=lambda word: word.start)
    for side, pair in ((-1, words[max(first - 2, 0) : first]), (1, words[last : last + 2])):
        # A capital next to a name is more of the name, which the rules for names judge.
        if len(pair) == 2 and not sentence.capitalised(pair[side < 0]):
            yield side, pair[0].form, pair[1].form
