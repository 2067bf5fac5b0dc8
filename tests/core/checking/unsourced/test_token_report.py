import math

import pytest
from support.replay import assert_replays

from hallu_core.checking.unsourced.tokens import tokens_report
from hallu_core.errors import HalluError
from hallu_core.readers.tokens import Token


def token(text, share, **others):
    listed = {text: share, **others} if others else {}
    return Token(text, math.log(share), tuple((word, math.log(p)) for word, p in listed.items()))


def report_of(tokens, allowed=()):
    report = tokens_report(tokens, allowed)
    assert_replays(report.to_dict())
    return report


def after_masking(report):
    return {row[0]: pytest.approx(row[2]) for row in report.table("allowed").rows}


def test_perplexity_lowest_token_and_runs():
    report = report_of(
        [token("In", 1), token(" 19", 0.25), token("32", 0.125), token(",", 0.5), token(" so", 0.4)]
    )
    assert report.values == pytest.approx(
        {"perplexity": 160**0.2, "lowest": 0.125, "low_tokens": 3, "longest_run": 2}
    )
    assert [row[:3] for row in report.table("low_runs").rows] == [("In", "1932", 2), ("In 1932,", "so", 1)]
    assert "“32”" in report.summary
    assert report.charts[0].kind == "heat"


def test_entropy_counts_the_unlisted_mass_and_margin_is_between_the_best_two():
    report = report_of([token("b", 0.25, a=0.5), token(".", 1)])
    assert report.values["entropy"] == pytest.approx(1.5 * math.log(2))
    assert report.values["margin"] == pytest.approx(0.25)
    assert report.table("tokens").rows[0][-1] == "a"


def test_a_token_without_a_probability_is_shown_and_not_counted():
    report = report_of([Token("The", None, ()), token(" end", 0.5)])
    assert report.values["perplexity"] == pytest.approx(2)
    assert report.table("tokens").rows[0] == ("The", None)
    assert "1 of 2" in report.warnings[0]


def test_a_perplexity_beyond_floats_is_none_with_a_reason():
    assert report_of([Token("x", -5000.0, ())]).values["perplexity"] is None


def test_masking_renormalises_and_shows_the_mass_outside():
    report = report_of([token("Maybe", 0.5, **{"Yes": 0.2, " yes": 0.1, "No": 0.1})], ["yes", "no", "n/a"])
    assert after_masking(report) == {"yes": 0.75, "no": 0.25, "n/a": 0}
    assert report.values["outside"] == pytest.approx(0.6)
    assert "“n/a”" in report.warnings[-1]


@pytest.mark.parametrize(
    ("before", "allowed"),
    [
        ([token('{"', 1), token("answer", 1), token('":"', 1)], ["A", "B"]),
        ([token("A", 0.9, The=0.1), token(" good", 1), token(" choice: ", 1)], ["A", "B"]),
        ([token("Option", 1), token(" ", 1)], ["Option A", "Option B"]),
    ],
)
def test_masking_reads_the_token_at_which_the_model_chose(before, allowed):
    report = report_of([*before, token("B", 0.6, A=0.2)], allowed)
    assert after_masking(report) == {allowed[0]: 0.25, allowed[1]: 0.75}


def test_answers_with_one_first_token_share_a_row():
    report = report_of([token("Ber", 0.6, New=0.4), token("lin", 1)], ["Berlin", "New York", "New Delhi"])
    assert after_masking(report)["New York or New Delhi"] == 0.4
    assert any("cannot be told apart" in warning for warning in report.warnings)


@pytest.mark.parametrize(
    ("tokens", "allowed", "field"),
    [([], (), "tokens"), ([Token("a", None, ())], (), "tokens"), ([token("Paris", 0.9)], ["yes"], "allowed")],
)
def test_bad_input_names_its_field(tokens, allowed, field):
    with pytest.raises(HalluError) as raised:
        tokens_report(tokens, allowed)
    assert raised.value.field == field
