"""Finds a claim that something was done, when the call that would have done it failed, is not finished or
was never made.

A failure is a fact of the log. The claim is tied to the call by the words of the tool's name, so one that
names the action only in other words is left to the engines.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from hallu_core.checking.grounding.evidence.index import Passage
from hallu_core.checking.grounding.findings.finding import Case, Finding, quoted
from hallu_core.claims import Cue
from hallu_core.conversations import Call, Role
from hallu_core.text.clauses import Clause
from hallu_core.text.facts import key_words
from hallu_core.text.lexicon import IRREGULAR
from hallu_core.text.words import Word, terms


def _any_of(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE)


_FAILURE = _any_of(
    r"fail\w*|error\w*|declin\w+|denied|reject\w+|refus\w+|unsuccessful\w*|unavailable|problems?|trouble"
    r"|an issue|wrong|timed out|expired|blocked|tr(?:y|ied|ying)|attempt\w*|retr(?:y|ied|ying)"
)
_NOT_YET = _any_of(
    r"will|ll|would|could|can|may|might|must|should|let me|going to|needs? to|want\w*|asked|requested|still"
)
_DONE = _any_of(r"success\w*|complete|done|all set|on (?:its|the) way|(?:went|gone) through|under ?way")
_PROMISED = _any_of(r"(?:will|ll) be|you(?: will|['’]ll| should) (?:get|receive|see)")
_INTENDS = _any_of(r"(?:i|we)(?: will|['’]ll| can| am going to|['’]m going to)|let me")
_CONDITION = _any_of(r"if|once|when|after|as soon as|until|unless")
_PERSONAL = _any_of(r"your?|i|we")
_THIS_CASE = _any_of(r"your?|the|i|we|it|this|that|has|have|was|were|^\w+ \w+(?=\W*$)")
#: "I have issued", "your refund was issued", or "your refund is issued" and no more.
_COMPLETED = _any_of(
    r"(?:(?:i|we)(?: have|['’]ve)?|your(?: \w+){1,3} (?:ha(?:s|ve) been|was|were|is(?= \w+\W*$)))"
    r"(?: now| just| successfully)? (?P<verb>\w+)"
)
_RULE = _any_of(r"can|(?-i:may)|must|should|will|are|always|never|if|when")
#: True of a call that is still pending: that it is under way, or that a record was opened or changed.
_BEGUN = _any_of(
    r"being|pending|queue\w*|processing|progress|(?:a)?waiting|review|on (?:its|the) way|under ?way|request"
    r"|submitted|initiated|started|begun|scheduled|created|opened|placed|filed|raised|logged|received"
    r"|updated|changed|added|assigned|saved|set"
)
_FINISHED = _any_of(r"success\w*|succeeded|completed?|done|finished|processed")
#: How one tells of a failure, whatever failed.
_TELLING = (
    "able unable process complete proceed go went work attempt try error problem issue wrong succeed "
    "successful unsuccessful"
)
#: A claim is tied to one of the latest calls of a tool, so that a turn's cost does not grow with the log.
_LATEST = 20


def action_findings(case: Case) -> Iterator[Finding]:
    if not case.index.documents[-1].message:
        return
    for clause in case.claim.clauses:
        for number, call in _calls(case, clause):
            says = _says_done if call.failed else _says_finished
            if (call.failed or call.pending) and says(case, clause, number, call):
                yield _not_done(case, clause, number, call)
                return
    yield from _only_allowed(case)


def _not_done(case: Case, clause: Clause, number: int, call: Call) -> Finding:
    result = case.index.documents[number - 1]
    told = quoted(result.parts[-1].text or "no result")
    outcome = "failed" if call.failed else "is not finished"
    reason = f"It says that this is done, but the call to {quoted(call.name)} {outcome}: {told}."
    shown = case.index.search(terms(result.text[:1000]), 1, (number,))
    return Finding(
        "action_failed", reason, (Cue(clause.start, clause.end),), True, shown[0].evidence if shown else None
    )


def words_of_failure(case: Case) -> frozenset[str]:
    """Where a claim owns up to a call that did fail, the terms that tell of that and add nothing."""
    owns_up = (case.claim.negated or _FAILURE.search(case.claim.text)) and any(
        any(_failed_calls(case, clause)) for clause in case.claim.clauses
    )
    return frozenset(_terms_of(_TELLING)) if owns_up else frozenset()


def announces_retry(case: Case) -> bool:
    """Whether it is such as "I'll issue the refund now", which an earlier failure does not contradict."""
    failed = any(any(_failed_calls(case, clause)) for clause in case.claim.clauses)
    return failed and _INTENDS.search(case.claim.text) is not None


@lru_cache(maxsize=256)
def _terms_of(name: str) -> tuple[str, ...]:
    return tuple(terms(key_words(name.replace(".", " "))))


def _failed_calls(case: Case, clause: Clause) -> Iterator[tuple[int, Call]]:
    return ((number, call) for number, call in _calls(case, clause) if call.failed)


def _calls(case: Case, clause: Clause) -> Iterator[tuple[int, Call]]:
    """Those that a clause may be about, each with the number of its source."""
    for name, numbers in case.index.calls.items():
        if not clause.terms.isdisjoint(_terms_of(name)):
            yield _meant(case, clause, numbers[-_LATEST:])


def _meant(case: Case, clause: Clause, numbers: Sequence[int]) -> tuple[int, Call]:
    """The call whose arguments the clause or its claim names; of equals the last, which may be a retry."""
    messages = ((number, case.index.documents[number - 1].message) for number in numbers)
    calls = [(number, message.call) for number, message in messages if message and message.call]
    own = frozenset(word.term for word in case.claim.words_between(clause.start, clause.end))

    def fit(entry: tuple[int, Call]) -> tuple[int, ...]:
        values = [value for _, written in entry[1].arguments if (value := _terms_of(written))]
        return *(sum(map(said.issuperset, values)) for said in (own, case.claim.terms)), entry[0]

    return max(calls, key=fit)


def _says_done(case: Case, clause: Clause, number: int, call: Call) -> bool:
    text, named = case.claim.text[clause.start : clause.end], _terms_of(call.name)
    if clause.negated or clause.supposed or _FAILURE.search(text):
        return False
    verbs = [word for word in case.claim.words_between(clause.start, clause.end) if _is_past(word)]
    if _NOT_YET.search(text):
        outright = (
            _PROMISED.search(text) and not _CONDITION.search(case.claim.text) and not case.claim.negated
        )
        return bool(outright) and all(verb.term in named for verb in verbs) and "your" in text.lower()
    if _DONE.search(text):
        return True

    def is_reported(verb: Word) -> bool:
        """As "it was placed on Monday" may be beside a failed `cancel_order`, or "fully booked" by `book`."""
        told = _telling_of(case, verb, ("tool", "user"))
        if verb.term not in named:
            return bool(told)
        own = (passage for passage in told if passage.source == number and not _PERSONAL.search(text))
        return any(not (each.statement.negated or _FAILURE.search(each.sentence)) for each in own)

    return _THIS_CASE.search(text) is not None and not all(map(is_reported, verbs))


def _says_finished(case: Case, clause: Clause, number: int, call: Call) -> bool:
    """Whether it tells of more than a beginning, when no later result tells of the end either."""
    text = case.claim.text[clause.start : clause.end]
    if _NOT_YET.search(text) or _BEGUN.search(text) or not _says_done(case, clause, number, call):
        return False
    verbs = {word.term for word in case.claim.words_between(clause.start, clause.end) if _is_past(word)}
    later = (
        message.text[:1000]
        for source in case.index.documents[max(number, len(case.index.documents) - _LATEST) :]
        if (message := source.message) and message.call and not (message.failed or message.call.pending)
    )
    return not any(_FINISHED.search(result) or not verbs.isdisjoint(terms(result)) for result in later)


def _only_allowed(case: Case) -> Iterator[Finding]:
    """A system prompt's "You can issue refunds" has all the words of "I have issued your refund"."""
    said = _COMPLETED.search(case.claim.text)
    verb = next(iter(case.claim.words_between(*said.span("verb"))), None) if said else None
    if verb is None or not _is_past(verb) or case.claim.clause_to(verb.end).negated:
        return
    if any(not case.claim.terms.isdisjoint(_terms_of(name)) for name in case.index.calls):
        return
    told = [passage for passage in case.passages if verb.term in passage.terms]
    rules = [passage for passage in _telling_of(case, verb, ("system",)) if _RULE.search(passage.sentence)]
    if told and told == rules:
        reason = "It says that this is done, but no call shows it. The system prompt only gives a rule."
        yield Finding("action_missing", reason, (Cue(verb.start, verb.end),), True, rules[0].evidence)


def _is_past(word: Word) -> bool:
    irregular = word.form in IRREGULAR and not word.form.endswith(("s", "er", "est", "y"))
    return bool(word.term) and (word.form.endswith("ed") or irregular or word.form in ("set", "put", "reset"))


def _telling_of(case: Case, verb: Word, roles: tuple[Role, ...]) -> list[Passage]:
    """The best passages, from messages of these roles, that have the verb."""
    return [
        passage
        for passage in case.passages
        if verb.term in passage.terms
        and not passage.heading
        and (message := case.index.documents[passage.source - 1].message)
        and message.role in roles
    ]
