import pytest
from support.replay import assert_replays

from hallu_core.errors import HalluError
from hallu_core.estimating.answer import answer_result

KNOWN = {
    "confidence": 85,
    "complexity": "moderate",
    "recency": "recent",
    "citations": "partial",
    "claims": 4,
    "words": 200,
}


def answer(**changes):
    report = answer_result(**{**KNOWN, **changes})["answer_risk"]
    assert_replays(report.to_dict())
    return report


def test_known_answer():
    report = answer()
    assert report.values == {"score": 16.2, "base": 15, "density": 1.2, "raw": 16.2}
    assert report.band == "Moderate"


@pytest.mark.parametrize(
    ("confidence", "score", "band"),
    [
        (87.5, 15, "Low"),
        (87.4, 15.1, "Moderate"),
        (70.8, 35, "Moderate"),
        (50, 60, "High"),
        (49.9, 60.1, "Very high"),
        (89.875, 12.2, "Low"),
    ],
)
def test_band_is_read_from_the_score_rounded_half_up(confidence, score, band):
    report = answer(confidence=confidence, citations="none", claims=0)
    assert (report.values["score"], report.band) == (score, band)


def test_both_caps_are_shown():
    report = answer(confidence=10, complexity="expert", recency="outdated", citations="none", claims=50)
    assert report.values == {"score": 100, "base": 90, "density": 2, "raw": 583.2}
    assert [w for w in report.warnings if "583.2" in w] and [w for w in report.warnings if "3.5" in w]


def test_full_confidence_keeps_the_arithmetic_and_warns():
    report = answer(confidence=100, complexity="expert")
    assert report.values["score"] == 0
    assert "no audit" in report.warnings[0]


def test_text_fills_in_only_the_counts_that_are_missing():
    text = "The mill opened in 1902. It closed in 1961."
    assert (answer(claims=None, words=None, text=text).settings.items()) >= {"claims": 2, "words": 9}.items()
    assert (answer(claims=5, words=None, text=text).settings.items()) >= {"claims": 5, "words": 9}.items()


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("confidence", 101),
        ("confidence", -1),
        ("confidence", float("nan")),
        ("confidence", "85"),
        ("confidence", True),
        ("words", 0),
        ("words", None),
        ("words", float("inf")),
        ("claims", -1),
        ("claims", 1.5),
        ("recency", "old"),
        ("text", "  "),
    ],
)
def test_bad_input_names_its_field(field, value):
    with pytest.raises(HalluError) as raised:
        answer(**{field: value})
    assert raised.value.field == field
