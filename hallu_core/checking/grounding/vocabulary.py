"""The ordinary words of English, and how telling each is when an answer has it and its sources do not.

Both are counted on labelled answers by bench/fit_quick.py. "Mentions" is often new in a faithful answer, and
"vinegar" seldom. A word outside the list is taken to be a name or a term of art.
"""

from functools import cache

from hallu_core.checking.grounding.weights import read_data

WORDS_FILE = "vocabulary.json"
#: Weights are stored as whole numbers from 0 to this.
LEVELS = 10


@cache
def word_weights() -> dict[str, float]:
    """From 0 (it says nothing) to 1, by term."""
    levels = read_data(WORDS_FILE)["terms_by_level"]
    return {term: int(level) / LEVELS for level, terms in levels.items() for term in terms.split()}


def is_ordinary(term: str) -> bool:
    return term in word_weights()
