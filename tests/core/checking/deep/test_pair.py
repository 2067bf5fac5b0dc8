"""What the model is given to read. The embeddings are the real ones."""

import pytest
from support.grounded import indexed

from hallu_core.checking.grounding.engines.deep.pair import pair_for
from hallu_core.checking.grounding.reading import read_claims
from hallu_core.hosts.drivers import run
from hallu_core.text.claims import split_claims

pytestmark = pytest.mark.deep


def last_pair(answer, source, question=None):
    index = indexed(source)
    *_, reading = filter(None, read_claims(split_claims(answer), index, question))
    return run(pair_for(reading, index), "deep")


def test_both_sides_are_read_under_their_headings_and_lead_ins():
    pair = last_pair("## Gold\nIt covers:\n- **floods** [1]", "# Gold\n\nNot covered:\n- war\n- floods")
    assert pair.hypothesis == "Gold › It covers: floods"
    assert "Not covered: war. floods." in pair.premise


def test_offsets_lead_from_the_hypothesis_back_to_the_answer():
    answer = "### Fees\nThe *late* fee is **nine** euros."
    pair = last_pair(answer, "The late fee is ten euros.")
    start = pair.hypothesis.index("nine")
    assert answer[slice(*pair.back(start, start + 4))] == "nine"
    assert pair.place(*pair.back(start, start + 4)) == (start, start + 4)
    assert pair.back(0, len("Fees")) is None


def test_a_short_answer_is_read_after_its_question():
    pair = last_pair("It is two weeks.", "Notice in Peru is two weeks.", "How long is notice in Chile?")
    assert pair.hypothesis == "How long is notice in Chile? It is two weeks."


def test_the_premise_gives_the_sum_that_the_model_could_not_do():
    pair = last_pair(
        "The two barns hold 95 cows in total.", "The old barn holds 40 cows. The new barn holds 55 cows."
    )
    assert "95" in pair.premise


def test_a_pronoun_brings_the_sentence_before_it_out_of_a_long_source():
    filler = " ".join(f"Crate {number} left the depot on time." for number in range(500))
    pair = last_pair(
        "The harpist was born in Quito.", f"{filler} We hired Ada Voss. She was born in Quito. {filler}"
    )
    assert "We hired Ada Voss. She was born in Quito." in pair.premise
    assert len(pair.premise) < 1100


def test_the_premise_spells_a_figure_as_the_claim_does():
    pair = last_pair("The stock is 2.5 million.", "The stock is 2,500,000 and the order is 12,500,000.")
    assert pair.premise == "The stock is 2.5 million and the order is 12,500,000."
