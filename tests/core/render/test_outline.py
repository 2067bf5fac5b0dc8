"""What the three written formats have in common."""

import unicodedata
from dataclasses import replace
from functools import partial

import pytest
from support.results import CONTROLS, bridge_result, result_full_of

from hallu_core.render.html.document import to_html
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


@pytest.mark.parametrize(
    "write", [to_html, to_markdown, to_wikitext, partial(to_text, prove=True, width=500)]
)
def test_a_record_holds_all_that_is_known_of_a_claim(write):
    wrong, other = bridge_result()["grounding"].claims
    evidence = (replace(wrong.evidence[0], context="Early years"),)
    known = {
        "context": "The old bridge",
        "working": ("14 + 22 is 36",),
        "note": "Ask Sales",
        "confirmed": True,
    }
    claims = (replace(wrong, evidence=evidence, **known), replace(other, worth_a_look=True))
    written = write(replace(bridge_result(claims=claims), question="When did it open"))
    for words in (
        "When did it open",
        "Early years",
        "The old bridge",
        "Ask Sales",
        "confirmed by",
        "Worth a look",
    ):
        assert words in written
    assert written.count("14 + 22 is 36") == 2, "beside the claim, and under Prove it"


def test_matching_words_earn_no_green_tick_until_the_user_confirms_them():
    matched = replace(bridge_result()["grounding"].claims[1], words_only=True)
    for claim, green in ((matched, False), (replace(matched, confirmed=True), True)):
        result = bridge_result(claims=(claim,))
        html, text = to_html(result).partition("<body>")[2], to_text(result, prove=True, colour=True)
        assert ("✓" in html, "claim supported" in html, "\x1b[1;32m" in text) == (green,) * 3
        assert ("No mismatch found" in to_markdown(result)) != green
