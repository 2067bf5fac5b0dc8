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
        (HERON, "A bird was in the water.", "entailment", 4.64),
        (HERON, "The pond was empty.", "contradiction", -6.81),
        (HERON, "The heron was hungry.", "neutral", -8.06),
        (f"{HERON} {CRATES}", "A bird was in the water.", "entailment", 3.10),
    ],
    ids=["entailment", "contradiction", "neutral", "long"],
)
def test_the_int8_graph_gives_the_published_models_log_odds(premise, hypothesis, label, in_pytorch):
    [nli] = run(entail([(premise, hypothesis)]), "deep")
    assert math.log(nli.entailment / (1 - nli.entailment)) == pytest.approx(in_pytorch, abs=0.5)
    assert getattr(nli, label) > 0.5


def test_the_end_of_a_long_text_reaches_both_models():
    [nli] = run(entail([(f"{CRATES} {CRATES} {HERON}", "A heron stood in the pond.")]), "deep")
    assert nli.entailment > 0.5
    birds, without, within = run(embed([HERON, CRATES, f"{CRATES} {HERON * 20}"]), "deep")
    assert cosine(birds, within) > cosine(birds, without) + 0.1
