from support.replay import assert_replays

from hallu_core.checking.unsourced.critic import critic_report
from hallu_core.readers.verdicts import read_verdicts

ANSWER = "Hello! The bridge opened\nin 1932. It is red. It is red."


def report_of(text, answer=None):
    report = critic_report(read_verdicts(text), answer)
    assert_replays(report.to_dict())
    return report


def test_verdicts_add_up_like_the_built_in_ones():
    report = report_of(
        "claim,verdict,risk\nHello!,skipped,\nthe bridge opened in 1932,supported,0.1\n"
        "It is red.,contradicted,0.9\nIt is red.,neutral,0.5",
        ANSWER,
    )
    assert report.values == {
        "faithfulness": 1 / 3,
        "supported": 1,
        "contradicted": 1,
        "not_found": 1,
        "grounding_score": 0.5,
        "span_density": 20 / len(ANSWER),
    }
    assert [(claim.start, claim.end) for claim in report.claims] == [(0, 6), (7, 33), (34, 44), (45, 55)]
    assert report.summary == "The critic flagged 2 of the 3 claims that it judged."


def test_a_reworded_claim_counts_but_is_not_marked():
    report = report_of("claim,verdict\nThe bridge is crimson,no\nIt is red,yes", ANSWER)
    assert report.values["faithfulness"] == 0.5
    assert "span_density" not in report.values
    assert len(report.claims) == 1
    assert "1 of 2" in report.warnings[0]


def test_risks_alone_say_which_threshold_was_used():
    report = report_of('[{"risk": 0.5}, {"risk": 0.49}]')
    assert report.values["faithfulness"] == 0.5
    assert "0.5 or more" in report.warnings[0]


def test_no_judged_claim_gives_no_figure():
    assert report_of('["skipped"]').values["faithfulness"] is None
