"""The prepared models themselves."""

import pytest

from hallu_core.hosts.drivers import run
from hallu_core.hosts.models.native import infer
from hallu_core.hosts.windows import NLI_TOKENS, Call
from hallu_core.inference import cosine, embed, entail

pytestmark = pytest.mark.deep

HERON = "A heron stood in the pond."
# Over 128 tokens, from which distance on the model's relative positions are bucketed.
CRATES = " ".join(f"Crate {n} was shipped to the northern depot." for n in range(30))


@pytest.mark.parametrize(
    ("premise", "hypothesis", "in_pytorch"),
    [
        (HERON, "A bird was in the water.", [2.68, -3.61, -0.35]),
        (HERON, "The pond was empty.", [-3.40, 4.55, -1.37]),
        (HERON, "The heron was hungry.", [-2.38, -1.53, 4.07]),
        (f"{HERON} {CRATES}", "A bird was in the water.", [2.21, -3.02, -0.24]),
    ],
    ids=["entailment", "contradiction", "neutral", "long"],
)
def test_the_int8_graph_gives_the_published_models_logits(premise, hypothesis, in_pytorch):
    assert infer(Call("nli", premise, hypothesis, NLI_TOKENS)).values == pytest.approx(in_pytorch, abs=0.5)


def test_the_end_of_a_long_text_reaches_both_models():
    [nli] = run(entail([(f"{CRATES} {CRATES} {HERON}", "A heron stood in the pond.")]), "deep")
    assert nli.entailment > 0.5
    birds, without, within = run(embed([HERON, CRATES, f"{CRATES} {HERON * 20}"]), "deep")
    assert cosine(birds, within) > cosine(birds, without) + 0.1
