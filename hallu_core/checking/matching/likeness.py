"""When two words name one thing although their stems differ.

Spelling is all that it sees of words, so it knows no synonyms.
"""

from difflib import SequenceMatcher
from functools import lru_cache

from hallu_core.text.lexicon import listed

#: Words that make another thing of the name that follows: West Virginia is not Virginia.
QUALIFIERS = listed("north south east west northern southern eastern western new vice")

# "Colombia" and "Colombian", "Zoroastrian" and "Zoroastrianism", "Galatia" and "Galatians".
_SHORTEST_ROOT = 5
_LONGEST_ENDING = 3
# A root of the shortest length takes only these, or "Niger" would be "Nigeria".
_ENDINGS = listed("n an ian ean ism ist es ese ish ic al ar i a e ri s")
# "Dmitri" and "Dimitri" are above it; "Austria" and "Australia", "Iceland" and "Ireland" are below.
_SIMILAR = 0.88
_LONGEST_WORD = 40
_GIVEN_NAMES = """william bill billy; robert bob bobby; richard dick rick; james jim jimmy; john jack johnny;
    edward ed eddie ted; michael mike mick; thomas tom tommy; joseph joe; anthony tony; charles chuck;
    margaret maggie peggy; elizabeth liz beth betty; henry harry hank; nicholas nick; andrew drew;
    katherine catherine kate"""
_NICKNAMES = [listed(names) for names in _GIVEN_NAMES.split(";")]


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
    if long.startswith(short):
        ending = long[len(short) :]
        return ending in _ENDINGS or (len(short) > _SHORTEST_ROOT and len(ending) <= _LONGEST_ENDING)
    return short[0] == long[0] and SequenceMatcher(None, short, long).ratio() >= _SIMILAR


def may_be_short_for(first: str, second: str) -> bool:
    """Whether two given names may be one person's: Dan and Daniel, R and Richard, Bill and William."""
    short, long = sorted((first, second), key=len)
    return long.startswith(short[:3]) or any({first, second} <= names for names in _NICKNAMES)
