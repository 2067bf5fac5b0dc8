import json

import pytest

from hallu_core.errors import HalluError
from hallu_core.readers.tokens import Token, read_tokens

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


def test_placeholders_are_no_probability():
    logprobs = [None, -9999.0, float("-inf"), float("nan"), -2]
    reply = {"tokens": list("abcde"), "token_logprobs": logprobs, "top_logprobs": [{"x": -9999}]}
    assert read_tokens(json.dumps(reply)) == (*(Token(text, None) for text in "abcd"), Token("e", -2.0))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" ", "is empty"),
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
