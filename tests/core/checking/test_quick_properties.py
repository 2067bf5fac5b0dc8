"""Seeded jumbles of the pieces that the text layer treats specially."""

import json
import math
import random
from itertools import pairwise

import pytest
from support.grounded import flagged_texts, grounded, indexed

from hallu_core.checking.grounding.check import ground_quickly
from hallu_core.checking.grounding.report.figures import grounding_report
from hallu_core.checking.grounding.report.supported import supported_only
from hallu_core.text.claims import split_claims
from hallu_core.text.quantities import agrees, find_quantities

PIECES = [
    *".,;:!?\"“”'()[]{}|*_`#-–/$€%°½\\\n\n\r\t\0İßﬁ😀²٣。不字",
    *[" "] * 40,
    *"0 1 7 12 31 1982 2.5 1,000 17:30 3/4 2021-03-04 1e999 [1] [9] ... ``` |--|".split(),  # noqa: SIM905
    *"Dr. U.S. May Monday pm km million dozen twenty first half a an about to and or but".split(),  # noqa: SIM905
    *"not no non- I know The Orla Marsh costs rose fell says passage a.pdf http://a.b v. Yes".split(),  # noqa: SIM905
    "9" * 400,
]


def jumbles(seed, count):
    chance = random.Random(seed)
    return ["".join(chance.choices(PIECES, k=chance.randrange(60))) for _ in range(count)]


@pytest.mark.parametrize("seed", range(3))
def test_segments_lie_in_order_inside_the_text(seed):
    for text in jumbles(seed, 500):
        segments = split_claims(text)
        assert all(
            each.text == text[each.start : each.end] == each.text.strip() != "" for each in segments
        ), text
        assert all(first.end <= second.start for first, second in pairwise(segments)), text


@pytest.mark.parametrize("seed", range(3))
def test_quantities_are_finite_and_agree_with_themselves(seed):
    for text in jumbles(seed, 500):
        for quantity in find_quantities(text):
            assert 0 <= quantity.start < quantity.end <= len(text), text
            assert math.isfinite(quantity.value), text
            assert agrees(quantity, quantity), text


@pytest.mark.parametrize("seed", range(3))
def test_any_answer_gets_a_sound_report(seed):
    texts = jumbles(seed, 200)
    for answer, source, question in zip(texts, texts[1:], texts[2:], strict=False):
        index = indexed([source + answer[::2], json.dumps({source[:9]: [question, {question[:5]: None}]})])
        grounding = ground_quickly(answer, index, question)
        report = grounding_report(grounding, index)
        json.dumps(report.to_dict(), allow_nan=False)
        assert grounding.flagged == any(claim.flagged for claim in grounding.claims), answer
        assert len(supported_only(report)) <= len(answer), answer
        for claim in grounding.claims:
            assert all(claim.start <= cue.start < cue.end <= claim.end for cue in claim.cues), answer


def test_a_changed_figure_is_flagged_and_nothing_else():
    chance = random.Random(0)
    things = ["red barn", "old mill", "north gate", "stone bridge", "river pier", "market hall"]
    for _ in range(100):
        unit = chance.choice(["metres long", "tonnes", "years old"])
        values = chance.sample(range(2, 900), len(things))
        facts = [f"The {thing} is {value} {unit}." for thing, value in zip(things, values, strict=True)]
        wrong = f"The {things[0]} is {chance.choice([values[1], values[0] + 1])} {unit}."
        assert flagged_texts(grounded(" ".join(facts), " ".join([wrong, *facts[1:]]))) == [wrong]
