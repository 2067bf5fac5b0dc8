"""What the three written formats have in common."""

import unicodedata
from dataclasses import replace
from functools import partial

import pytest
from support.results import CONTROLS, bridge_result, result_full_of

from hallu_core.render.markdown import to_markdown
from hallu_core.render.text import to_text
from hallu_core.render.wikitext import to_wikitext


@pytest.fixture(params=[partial(to_text, prove=True, width=200), to_markdown, to_wikitext])
def write(request):
    return request.param


def test_a_result_reads_in_one_order(write):
    written = write(bridge_result())
    landmarks = [
        "One of two claims is flagged.",
        "Faithfulness: 50%",
        "The checker’s judgement; quick engine; higher is better",
        "Coverage: none (no text)",
        "Page 4 is a scan.",
        "Correct the year.",
        "“It opened in 1937.”",
        "The source says 1932.",
        "history.pdf, page 3: “The bridge opened in 1932.”",
        "Risk 91% by the quick engine; unfaithful to the source; severity major",
        "By source",
        "Tuned on English.",
        "Prove it",
        "1 ÷ 2",
        "A number differs",
        "The curve",
        "Signature:",
        "One file was read.",
        "ab" * 32,
        "Self-consistency: other samples",
    ]
    places = [written.index(landmark) for landmark in landmarks]
    assert places == sorted(places)


def test_an_overruled_verdict_is_shown_as_the_users(write):
    claim = replace(
        bridge_result()["grounding"].claims[0], verdict="supported", overruled_from="contradicted"
    )
    written = write(bridge_result(claims=(claim,)))
    assert "Supported (the user’s verdict):" in written
    assert "the checker, which said “Contradicted”" in written


def test_the_deep_engines_readings_are_shown(write):
    readings = {"entailment": 0.01, "contradiction": 0.97, "neutral": 0.02, "cosine": 0.88}
    claim = replace(bridge_result()["grounding"].claims[0], engine="deep", **readings)
    written = write(bridge_result(claims=(claim,)))
    assert "by the deep engine" in written
    assert "entailment 1%; contradiction 97%; neutral 2%; cosine 0.88" in written


def test_a_critics_claims_name_no_engine(write):
    assert "engine" not in write(bridge_result(settings={}))


def test_control_characters_are_spelled_out(write):
    written = write(result_full_of(CONTROLS))
    assert {char for char in written if unicodedata.category(char) in ("Cc", "Cf", "Cs")} == {"\n"}
    assert "⟨U+202E⟩gnp.exe" in written
