"""What a pronoun that opens a sentence stands for, by the names of the sentences before it.

It is a guess from capitals and word order, with no parser. It is set beside the sentence as context, and the
pronoun is never replaced.
"""

import re
from collections.abc import Sequence

from hallu_core.text.lexicon import FUNCTION_WORDS, MONTHS, WEEKDAYS

# The pronoun may follow a short opening phrase. No name follows it, as one does in "Her brother Carl".
_PRONOUN = re.compile(
    r"\W*+(?:[^,.;:]{2,30}, )?(?i:(?P<person>he|she|his|her)|(?P<thing>it|its|they|their)"
    r"|this|these|that|those)\b(?!(?<=is|er) \w+ [A-Z])"
)
_NAME = re.compile(r"\b(?:[A-Z][a-z]{0,3}\. )*+[A-ZÀ-Þ][\w-]++(?: [A-ZÀ-Þ][\w-]++){0,4}+")
#: How many sentences back a referent may stand.
REACH = 4


def refers_back(sentence: str) -> bool:
    return _PRONOUN.match(sentence) is not None


def referent(sentence: str, earlier: Sequence[str]) -> str:
    """The name that its pronoun stands for, or nothing. `earlier` ends with the sentence just before."""
    pronoun = _PRONOUN.match(sentence)
    if pronoun is None or not pronoun.lastgroup:
        return ""
    person = pronoun.lastgroup == "person"
    for before in reversed(earlier[-REACH:]):
        again = _PRONOUN.match(before)
        if again and again.lastgroup == pronoun.lastgroup:
            continue
        names = _names(before, earlier)
        # "It" may be any noun, so it is tied only to a name that is its sentence's subject.
        if not person:
            return names[0][1] if names and names[0][0] <= len("The ") else ""
        if names:
            return names[0][1]
    return ""


def _names(sentence: str, earlier: Sequence[str]) -> list[tuple[int, str]]:
    """Each name with its offset. An opening word is one only if it has its capital elsewhere too."""
    found = []
    for match in _NAME.finditer(sentence):
        first, _, rest = match[0].partition(" ")
        name = rest if first.lower() in FUNCTION_WORDS else match[0]
        if not name or name.lower() in MONTHS or name.lower() in WEEKDAYS:
            continue
        if match.start() or rest or any(f" {name}" in each for each in earlier[-4 * REACH :]):
            found.append((match.end() - len(name), name))
    return found
