import json
import math

import pytest

import hallu_core
from hallu_core.errors import HalluError
from hallu_core.readers.tokens import Token, read_reply

EXPECTED = (Token("Par", -0.5, (("Par", -0.5), ("Ly", -1.0))), Token("is", 0.0))
ENTRIES = [
    {
        "token": "Par",
        "logprob": -0.5,
        "bytes": [80, 97, 114],
        "top_logprobs": [{"token": "Ly", "logprob": -1}, {"token": "Par", "logprob": -0.5}],
    },
    {"token": "is", "logprob": 0, "bytes": None, "top_logprobs": []},
]
CHAT = {
    "choices": [{"message": {"content": "Paris"}, "logprobs": {"content": ENTRIES}}, {"logprobs": ENTRIES}]
}
LEGACY = {
    "tokens": ["Par", "is"],
    "token_logprobs": [-0.5, 0],
    "top_logprobs": [{"Ly": -1, "Par": -0.5}, None],
}


def read_tokens(text):
    return read_reply(text).tokens


def gemini(result, chosen, top, logprob):
    others = [{"token": "Par", logprob: -0.5}, {"token": "Ly", logprob: -1}]
    return {"candidates": [{result: {chosen: [others[0], {"token": "is"}], top: [{"candidates": others}]}}]}


SHAPES = {
    "chat": CHAT,
    "batch line": {"custom_id": "a", "response": {"body": CHAT}},
    "only the list": ENTRIES,
    "legacy": {"choices": [{"logprobs": LEGACY}]},
    "responses": {
        "output": [{"type": "reasoning"}, {"content": [{"type": "output_text", "logprobs": ENTRIES}]}]
    },
    "gemini": gemini("logprobs_result", "chosen_candidates", "top_candidates", "log_probability"),
    "gemini rest": gemini("logprobsResult", "chosenCandidates", "topCandidates", "logProbability"),
    "llama.cpp": {"content": "Paris", "completion_probabilities": ENTRIES, "tokens": []},
    "ollama": {"response": "Paris", "logprobs": ENTRIES},
}


@pytest.mark.parametrize("write", [json.dumps, repr, lambda reply: f"```json\n{json.dumps(reply)}\n```"])
@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_tokens(shape, write):
    assert read_tokens(write(SHAPES[shape])) == EXPECTED


def test_a_stream_of_chunks_is_joined():
    chunks = [{"choices": [{"index": 0, "delta": {}, "logprobs": {"content": [entry]}}]} for entry in ENTRIES]
    assert (
        read_tokens("".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks) + "data: [DONE]")
        == EXPECTED
    )


@pytest.mark.parametrize(
    "pieces",
    [
        [
            {"token": "?", "bytes": [32, 240, 159]},
            {"token": "?", "bytes": [152]},
            {"token": "?", "bytes": [128, 33]},
        ],
        [{"token": r"bytes: \xf0\x9f"}, {"token": r"bytes:\x98"}, {"token": r"bytes:\x80!"}],
    ],
)
def test_a_character_that_spans_tokens_is_rebuilt(pieces):
    tokens = read_tokens(json.dumps([piece | {"logprob": -1} for piece in pieces]))
    assert [token.text for token in tokens] == [" ", "", "😀!"]


def test_a_piece_of_a_character_is_not_its_own_rival():
    first, second, other = ({"token": "?", "bytes": piece, "logprob": -1} for piece in ([195], [169], [168]))
    entries = [first | {"top_logprobs": [first]}, second | {"top_logprobs": [second, other]}]
    tokens = read_tokens(json.dumps(entries))
    assert [[text for text, _ in token.alternatives] for token in tokens] == [[""], ["é", "è"]]


def test_a_missing_probability_is_none_and_the_mark_of_an_unlikely_token_is_low():
    logprobs = [None, float("nan"), -9999.0, float("-inf"), -9999]
    tops = [{"x": -9999}, None, None, {"x": -0.1, "y": -5}, {"x": math.log(0.99)}]
    tokens = read_tokens(
        json.dumps({"tokens": list("abcde"), "token_logprobs": logprobs, "top_logprobs": tops})
    )
    assert tokens[:2] == (Token("a", None), Token("b", None))
    assert [token.logprob for token in tokens[2:]] == pytest.approx([-math.log(21), -5, math.log(0.01)])
    assert all(token.at_most for token in tokens[2:])


def test_the_report_names_the_unlikely_token_as_the_lowest():
    entries = [{"token": "In", "logprob": -6}, {"token": " 1961", "logprob": -9999}]
    report = hallu_core.check("", tokens=json.dumps(entries))["tokens"]
    assert ("“1961”" in report.summary, report.values["low_tokens"]) == (True, 2)


@pytest.mark.parametrize(
    ("texts", "message", "reasoning"),
    [
        (["<think>", "No", "?", "</", "think>", "\n\n", "Yes", ".", "<|im_end|>"], {}, 6),
        (["No", "</think>", "Yes", "."], {}, 2),
        (
            [
                "<|channel|>",
                "analysis",
                "No",
                "<|channel|>",
                "final",
                "<|message|>",
                "Yes",
                ".",
                "<|return|>",
            ],
            {},
            6,
        ),
        (["Yes", ".", " Or", " no", "Yes", "."], {"content": "Yes.", "reasoning": "Yes. Or no"}, 4),
    ],
)
def test_reasoning_is_counted_and_is_not_the_answer(texts, message, reasoning):
    entries = [{"token": text, "logprob": -1} for text in texts]
    reply = read_reply(json.dumps({"choices": [{"message": message, "logprobs": {"content": entries}}]}))
    assert [token.text for token in reply.tokens] == ["Yes", "."]
    assert f"reasoning are left out: {reasoning}." in reply.notices[0]


def test_of_a_stream_with_comments_and_two_choices_the_first_is_read():
    chunks = [
        {"choices": [{"index": index, "logprobs": {"tokens": [text], "token_logprobs": [-1]}}]}
        for index, text in ((1, "B"), (0, "A"), (1, "b"), (0, "a"))
    ]
    reply = read_reply(": waiting\n\n" + "".join(f"id: 1\ndata: {json.dumps(chunk)}\n\n" for chunk in chunks))
    assert [token.text for token in reply.tokens] == ["A", "a"]
    assert reply.notices == ("Choices after the first are left out: 1.",)


def test_probabilities_in_place_of_logarithms():
    older = {"content": "a", "probs": [{"tok_str": "b", "prob": 0.5}, {"tok_str": "a", "prob": 0.25}]}
    tokens = read_tokens(json.dumps({"completion_probabilities": [older, {"token": "c", "prob": 1}]}))
    assert [(token.text, math.exp(token.logprob)) for token in tokens] == [("a", 0.25), ("c", 1)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" ", "is empty"),
        (
            '[{"token": "<think>", "logprob": -1}, {"token": "So", "logprob": -1}]',
            "inside the model’s reasoning",
        ),
        ('{"choices": [', "not valid JSON"),
        ('{"choices": [{"logprobs": null}]}', "“logprobs” option"),
        ('[{"token": "a", "logprob": 0.9}]', "Token 1 has the log probability 0.9"),
        ('[{"token": "a", "logprob": "low"}]', "must be a number"),
        ('[{"token": 5, "logprob": -1}]', "Token 1 has no text"),
        ('{"tokens": ["a"], "token_logprobs": []}', "one length"),
    ],
)
def test_a_bad_reply_is_refused_by_its_field(text, cause):
    with pytest.raises(HalluError, match=cause) as refusal:
        read_tokens(text)
    assert refusal.value.field == "tokens"
