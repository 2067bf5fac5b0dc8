"""Tells what an assistant says of the conversation itself, such as a handover, from a claim about the world.

No source could bear such a sentence out, so NLI would flag it. A logistic function of the sentence's
embedding decides. bench/fit_chatter.py fits it on model-labelled sentences, and sets the threshold so that
hardly any real claim is passed over.
"""

import math

from hallu_core.checking.grounding.reading import Reading
from hallu_core.checking.grounding.weights import read_data
from hallu_core.inference import Job, embed

WEIGHTS_FILE = "engines/deep/chatter.json"


def may_be_chat(reading: Reading) -> bool:
    """A cell, a bare answer, a figure and a strict finding are always checked."""
    alone = reading.shift == 0 and not reading.segment.cell and not reading.cited
    figures = any(not (each.spelled and each.amount == 1) for each in reading.statement.quantities)
    return alone and not figures and not reading.hard and len(reading.statement.words) > 2


def is_about_the_chat(reading: Reading) -> Job[bool]:
    if not may_be_chat(reading):
        return False
    [vector] = yield from embed([reading.own_words])
    fitted = read_data(WEIGHTS_FILE)
    score = math.fsum(value * weight for value, weight in zip(vector, fitted["weights"], strict=True))
    return bool(score >= fitted["threshold"])
