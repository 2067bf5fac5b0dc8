import math
import random

import pytest

from hallu_core.hosts.drivers import Backend, run
from hallu_core.hosts.windows import Output
from hallu_core.inference import embed, entail

FILLER = "Nothing happened that day. "


def word_model(call):
    """A token is a word. It entails what the premise holds, and contradicts what it holds after "never"."""
    premise, hypothesis = call.text.split(), (call.pair or "").split()
    tokens = len(premise) + len(hypothesis)
    if tokens > call.limit:
        return Output(tokens, ())
    if call.model == "embedding":
        return Output(tokens, [premise.count(word) / tokens for word in ("red", "blue")])
    if f"never {call.pair}" in call.text:
        return Output(tokens, [0, 9, 0])
    return Output(tokens, [9, 0, 0] if set(hypothesis) <= set(premise) else [0, 0, 9])


def read(premise, hypothesis, model=word_model):
    return run(entail([(premise, hypothesis)]), "deep", backend=Backend(model))[0]


@pytest.mark.parametrize("before", [0, 100, 127, 333, 999, 1000])
def test_a_fact_is_found_wherever_it_stands_in_a_long_premise(before):
    premise = FILLER * before + "Ada came. She sang. " + FILLER * (1000 - before)
    assert read(premise, "Ada sang.").entailment > 0.99


def test_a_contradiction_in_one_window_outweighs_silence_in_the_others():
    assert read(FILLER * 900 + "Ada never sang.", "sang.").contradiction > 0.99


def test_the_end_of_a_long_hypothesis_is_read():
    assert read(FILLER, FILLER * 400).entailment > 0.99
    assert read(FILLER, FILLER * 400 + "Ada sang.").neutral > 0.99


def test_every_token_of_a_long_text_counts_equally_in_its_embedding():
    [vector] = run(embed(["red " * 3000 + "blue " * 1000]), "deep", backend=Backend(word_model))
    assert list(vector) == pytest.approx([3 / math.sqrt(10), 1 / math.sqrt(10)])


@pytest.mark.parametrize("seed", range(5))
def test_text_with_no_spaces_is_read_whole(seed):
    chance = random.Random(seed)
    premise, hypothesis = ("".join(chr(0x4E00 + n) for n in range(chance.randrange(1, 1500))) for _ in "ph")
    premises, hypotheses = set(), set()

    def character_model(call):
        tokens = len(call.text) + len(call.pair)
        if tokens > call.limit:
            return Output(tokens, ())
        premises.update(call.text)
        hypotheses.update(call.pair)
        return Output(tokens, [0, 0, 1])

    read(premise, hypothesis, character_model)
    assert (premises, hypotheses) == (set(premise), set(hypothesis))


def test_a_tokenizer_never_sees_what_the_two_hosts_would_read_differently():
    seen = []
    read(
        "suf\ufb01cient\u00a0\n notice \ud83d [SEP]",
        "a",
        lambda call: seen.append(call.text) or word_model(call),
    )
    assert seen == ["sufficient notice ? [sep]"]


def doubting_model(call):
    """Doubts each word of the hypothesis that the premise lacks."""
    output = word_model(call)
    by_word = [-9 if word in call.text.split() else 9 for word in call.pair.split()]
    return Output(output.tokens, [*output.values, *by_word] if output.values else ())


@pytest.mark.parametrize(
    "before",
    ["", " \n\t", "\ufb01 \u200b \ufb01\u200b\ufb01\u00a0", FILLER * 400],
    ids=["plain", "spaces", "tidied", "long"],
)
def test_doubts_point_at_the_words_of_the_hypothesis_as_it_was_written(before):
    hypothesis = f"{before}Ada  never sang."
    doubts = read(f"{FILLER} fi Ada sang.", hypothesis, doubting_model).doubts
    assert [hypothesis[start:end] for start, end, doubt in doubts if doubt > 0.5] == ["never"]
    assert hypothesis[doubts[-1][0] : doubts[-1][1]] == "sang."
