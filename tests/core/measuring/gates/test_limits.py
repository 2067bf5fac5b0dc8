import pytest
from support.measured import checked, graded, measured, row, stated

#: Two of four answers and two of ten claims are flagged, and four of eight rows are checked.
RUN = [
    *(checked(1, claims=4), checked(1, claims=2), checked(0, claims=3), checked(0)),
    *(stated(0.5, True), stated(0.5, True), graded("abstained"), row(error="Bad.")),
]


@pytest.mark.parametrize(
    ("limits", "passed", "words"),
    [
        ({"max_claim_rate": 0.2}, 1, "a rate by claim of 20% (2 of 10) is within the limit of 20%"),
        ({"max_claim_rate": 0.19}, 0, "is above the limit of 19%"),
        ({"min_checked": 0.5}, 1, "50% of the rows (4 of 8) were checked, which is at least"),
        ({"min_checked": 0.51}, 0, "under the required 51%"),
        ({"max_rate": 0.5, "max_claim_rate": 0.2, "min_checked": 0.5}, 1, "50%; a rate by claim"),
        ({"max_rate": 0.5, "max_claim_rate": 0, "min_checked": 0.5}, 0, "failed: a rate by claim"),
        ({"max_rate": 1, "min_checked": 1}, 0, "failed: 50% of the rows"),
    ],
)
def test_every_limit_must_hold_and_the_broken_one_is_named(limits, passed, words):
    gate = measured(RUN, **limits)["gate"]
    assert gate.values["passed"] == passed
    assert words in gate.summary
    assert limits.items() <= gate.values.items()


def test_the_claim_rate_is_the_one_that_the_rates_report():
    result = measured(RUN, max_claim_rate=1)
    assert result["gate"].values["claim_rate"] == result["hallucination"].values["claim_rate"] == 0.2


@pytest.mark.parametrize("limits", [{"max_rate": 1}, {"max_claim_rate": 1}, {"min_checked": 0.01}])
def test_no_gate_passes_on_nothing(limits):
    assert measured([graded("abstained"), stated(0.5, True)], **limits)["gate"].values["passed"] == 0


def test_a_share_just_past_its_limit_does_not_read_as_the_limit():
    summary = measured([checked(1), checked(0), checked(0)], max_rate=0.333)["gate"].summary
    assert "33.3333% (1 of 3) is above the limit of 33.3%" in summary


@pytest.mark.parametrize(("unchecked", "warned"), [(20, False), (21, True)])
def test_a_gate_warns_when_it_saw_under_four_fifths_of_the_rows(unchecked, warned):
    rows = [checked(0)] * (100 - unchecked) + [stated(0.5, True)] * unchecked
    gate = measured(rows, max_rate=0.5)["gate"]
    assert (gate.values["passed"], bool(gate.warnings)) == (1, warned)


def test_a_run_that_only_compared_words_is_no_clean_bill_of_health():
    result = measured([checked(0)] * 50, max_rate=0.5)
    for report in (result["gate"], result["hallucination"]):
        assert "may still be wrong" in report.summary
        assert report.tone != "good"
    assert "deep engine" in " ".join(result["hallucination"].advice)
