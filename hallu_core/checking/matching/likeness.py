"""When two words name one thing although their stems differ.

Spelling is all that it sees of words, so it knows no synonyms.
"""

from difflib import SequenceMatcher
from functools import lru_cache
from os.path import commonprefix

# "Colombia" and "Colombian", "Zoroastrian" and "Zoroastrianism", "Galatia" and "Galatians".
_SHORTEST_ROOT = 5
_LONGEST_ENDING = 3
# "Dmitri" and "Dimitri" are above it; "Austria" and "Australia", "Iceland" and "Ireland" are below.
_SIMILAR = 0.88
_LONGEST_WORD = 40


@lru_cache(maxsize=100_000)
def alike(first: str, second: str) -> bool:
    """Whether two stems are taken for one word."""
    if first == second:
        return True
    short, long = sorted((first, second), key=len)
    if len(short) < _SHORTEST_ROOT or len(long) > _LONGEST_WORD or not (short + long).isalpha():
        return False
    # A prefix can reverse a word: "direct" and "indirect".
    if long.endswith(short):
        return False
    shared = len(commonprefix((short, long)))
    if shared == len(short):
        return len(long) - shared <= _LONGEST_ENDING
    return shared > 0 and SequenceMatcher(None, short, long).ratio() >= _SIMILAR
