"""The prepared models themselves."""

import math

import pytest

from hallu_core.hosts.drivers import run
from hallu_core.inference import cosine, embed, entail

pytestmark = pytest.mark.deep

HERON = "A heron stood in the pond."
# Over 128 tokens, from which distance on the model's relative positions are bucketed.
CRATES = " ".join(f"Crate {n} was shipped to the northern depot." for n in range(30))


@pytest.mark.parametrize(
    ("premise", "hypothesis", "label", "in_pytorch"),
    [
        (HERON, "A bird was in the water.", "entailment", 2.56),
        (HERON, "The pond was empty.", "contradiction", -4.34),
        (HERON, "The heron was hungry.", "neutral", -2.88),
        (f"{HERON} {CRATES}", "A heron was in the pond.", "entailment", 4.01),
    ],
    ids=["entailment", "contradiction", "neutral", "long"],
)
def test_the_int8_graph_gives_the_log_odds_of_full_precision(premise, hypothesis, label, in_pytorch):
    """`in_pytorch` is from bench/deep_reference.py, and changes with the update."""
    [nli] = run(entail([(premise, hypothesis)]), "deep")
    assert math.log(nli.entailment / (1 - nli.entailment)) == pytest.approx(in_pytorch, abs=1)
    assert getattr(nli, label) > 0.5


def test_the_word_at_fault_is_the_one_most_doubted():
    hypothesis = "The Zürich  café\u200b opened in 2017, by the lake."
    [nli] = run(entail([("The café by the lake in Zürich opened in 2012.", hypothesis)]), "deep")
    start, end, doubt = max(nli.doubts, key=lambda each: each[2])
    assert (hypothesis[start:end], len(nli.doubts)) == ("2017,", 9)
    assert doubt > 0.5


@pytest.mark.parametrize(("premise", "hypothesis"), [("", ""), (HERON, ""), ("", HERON)])
def test_an_empty_text_still_has_probabilities(premise, hypothesis):
    [nli] = run(entail([(premise, hypothesis)]), "deep")
    assert nli.entailment + nli.contradiction + nli.neutral == pytest.approx(1, abs=1e-5)
    assert len(nli.doubts) == len(hypothesis.split())


def test_rare_words_are_told_apart_though_they_have_four_bits():
    premise = "The quartermaster requisitioned marzipan from Ljubljana."
    same, other = run(
        entail((premise, f"Marzipan came from {city}.") for city in ("Ljubljana", "Bratislava")), "deep"
    )
    assert same.entailment > 0.5 > other.entailment


def test_the_end_of_a_long_text_reaches_both_models():
    [nli] = run(entail([(f"{CRATES} {CRATES} {HERON}", "A heron stood in the pond.")]), "deep")
    assert nli.entailment > 0.5
    birds, without, within = run(embed([HERON, CRATES, f"{CRATES} {HERON * 20}"]), "deep")
    assert cosine(birds, within) > cosine(birds, without) + 0.1
