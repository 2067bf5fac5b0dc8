"""A form's line that says yes or no, such as "Smoker: no" or "☐ Smoker", as a fact.

Its label alone would read as a statement, whichever way it is answered.
"""

import re

from hallu_core.text.facts import Fact, Switch
from hallu_core.text.words import terms

# With a full stop, "Ada: No." is a turn of a conversation.
_ANSWERED = re.compile(r"(?P<label>[^\n]{2,300}?)[:?] (?P<answer>yes|no|not answered)", re.IGNORECASE)
_BOXED = re.compile(r"(?P<answer>[☐☑☒]) ?(?P<label>[^\n☐☑☒]{2,300}?)\.?")
_TRUTHS = {"yes": True, "☑": True, "☒": True, "no": False, "☐": False, "not answered": None}
_VERB = re.compile(
    r"\b(?:am|is|are|was|were|has|have|had|can|may|will|must|shall|do|does|did)\b", re.IGNORECASE
)
_NOT = re.compile(r"\b(?:not|no|never) |n['’]t\b", re.IGNORECASE)
#: A claim seldom repeats every word of a longer label, so that is compared as a sentence.
_LONGEST_KEY = 3


def ticked_fact(written: str, sentence: str) -> Fact | None:
    found = _ANSWERED.fullmatch(sentence) or _BOXED.fullmatch(sentence)
    if found is None:
        return None
    *groups, label = found["label"].split(": ")
    truth = _TRUTHS[found["answer"].lower()]
    label, negations = _NOT.subn("", label, count=1)
    truth = None if truth is None else truth != bool(negations)
    verb = _VERB.search(label)
    subject, key = (label[: verb.start()], label[verb.end() :].strip()) if verb else ("", label)
    if truth is None:
        stated = f"it is not known whether {label}"
    elif truth:
        stated = label
    else:
        stated = f"{label[: verb.end()]} not {key}" if verb else f"not {label}"
    stated = ": ".join([*groups, stated])
    is_short = 0 < len(terms(key)) <= _LONGEST_KEY or truth is None
    switches = (Switch(key, " ".join(groups), truth),) if is_short else ()
    return Fact(written, f"{stated[0].upper()}{stated[1:]}.", None, subject.strip(), switches)
