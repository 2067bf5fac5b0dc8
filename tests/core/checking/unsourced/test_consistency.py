import math
from itertools import permutations

import pytest
from support.replay import assert_replays

import hallu_core
from hallu_core.checking.unsourced.consistency import check_consistency
from hallu_core.checking.unsourced.consistency_report import consistency_report
from hallu_core.errors import HalluError
from hallu_core.hosts.drivers import run
from hallu_core.inference import finish

ENGINES = ["quick", pytest.param("deep", marks=pytest.mark.deep)]
CAPITAL = "What is the capital of France?"
ANSWER = "Sure! 🙂 Ida Brandt was born in Odense. She won the Lind Prize in 1961. She kept bees."
SAMPLES = [
    "Ida Brandt was born in Odense. She won the Lind Prize in 1958.",
    "Born in Odense, Ida Brandt was a poet. She won the Lind Prize in 1973.",
    "Ida Brandt was born in Odense and wrote poems. In 1949 she won the Lind Prize.",
]


def report_of(answer, samples, question=None, engine="quick", logprobs=None):
    report = run(consistency_report(answer, samples, question, engine, logprobs), engine)
    assert_replays(report.to_dict())
    return report


@pytest.mark.parametrize("engine", ENGINES)
def test_four_of_one_meaning_and_one_of_another(engine):
    report = report_of(
        "Paris", ["It is Paris.", "Lyon", "The capital of France is Paris.", "paris"], CAPITAL, engine
    )
    assert report.values == pytest.approx({"risk": 0.25, "entropy": 0.5004, "groups": 2}, abs=0.005)
    assert round(report.values["entropy"], 4) == 0.5004
    assert report.claims[0].reasons == ("Of the 4 other samples, 3 agree, 1 says otherwise.",)
    assert report.settings["engine"] == engine


@pytest.mark.parametrize("engine", ENGINES)
def test_each_claim_is_judged_by_itself(engine):
    report = report_of(ANSWER, SAMPLES, engine=engine)
    _, born, prize, bees = report.claims
    assert (born.verdict, prize.verdict, bees.flagged) == ("supported", "contradicted", True)
    assert born.risk < 0.1 < 0.8 < prize.risk
    assert [ANSWER[cue.start : cue.end] for cue in prize.cues] == ["1961"]
    assert all("Lind Prize" in item.text for item in prize.evidence)
    assert all(ANSWER[claim.start : claim.end] == claim.text for claim in report.claims)


def test_a_claims_risk_is_its_mean_lack_of_support():
    report = report_of(ANSWER, SAMPLES)
    lacks = [1 - sum(row[1:]) / len(SAMPLES) for row in report.table("support").rows]
    assert [claim.risk for claim in report.claims[1:]] == pytest.approx(lacks)


@pytest.mark.parametrize("engine", ENGINES)
def test_identical_samples_give_no_risk_and_no_entropy(engine):
    assert report_of(ANSWER, [ANSWER] * 4, engine=engine).values == {"risk": 0, "entropy": 0, "groups": 1}


@pytest.mark.parametrize(
    ("answer", "sample", "question"),
    [
        ("The drug is safe for children.", "The drug is not safe for children.", None),
        ("Revenue rose last year.", "Revenue fell last year.", None),
        ("No.", "Yes.", "Is it open?"),
        ("Tea.", "Coffee.", "Tea or coffee?"),
        ("Paris", "Not Paris.", CAPITAL),
    ],
)
def test_a_reversal_is_no_support(answer, sample, question):
    assert report_of(answer, [sample] * 3, question).claims[0].verdict == "contradicted"


def test_a_sample_that_says_less_does_not_contradict():
    report = report_of("He lives in Paris and works as a surgeon at Necker.", ["He lives in Paris."])
    assert report.claims[0].verdict == "not_found"


@pytest.mark.deep
def test_the_deep_engine_sees_a_paraphrase():
    answer, samples = "The children were exhausted. It rained.", ["The kids were very tired. It snowed."]
    assert report_of(answer, samples).claims[0].flagged
    assert not report_of(answer, samples, engine="deep").claims[0].flagged


@pytest.mark.parametrize("offset", [0, -5000])
def test_sequence_probabilities_weight_the_groups(offset):
    logprobs = [math.log(share) + offset for share in (0.3, 0.05, 0.05)]
    report = report_of("Paris", ["Lyon", "Lyon"], CAPITAL, logprobs=logprobs)
    assert report.values["entropy"] == pytest.approx(-0.75 * math.log(0.75) - 0.25 * math.log(0.25))


def test_the_order_of_the_samples_does_not_matter():
    samples = ["Smith", "Adam Smith", "Smith", "Jones"]
    found = [finish(check_consistency("John Smith", order, None, "quick")) for order in permutations(samples)]
    assert len({(each.entropy, each.claims[0].risk) for each in found}) == 1


def test_a_blank_sample_is_left_out_and_the_others_keep_their_numbers():
    report = report_of("Paris", [" ", "Paris"])
    assert report.table("meanings").rows == (("Paris", "the answer, sample 2", 1),)
    assert "1 of 2" in report.warnings[0]


def test_a_refusal_has_an_entropy_but_no_risk():
    report = report_of("I don't know.", ["Paris"])
    assert report.values == {"risk": None, "entropy": pytest.approx(math.log(2)), "groups": 2}


@pytest.mark.parametrize(
    ("samples", "logprobs", "cause"),
    [
        ([], None, "empty"),
        (["", "\n"], None, "empty"),
        (["a"] * 201, None, "limit is 200"),
        (["a"], [-1], "Give 2 log-probabilities"),
        (["a"], [-1, 0.5], "0 or less"),
        (["a"], [-1, math.nan], "0 or less"),
    ],
)
def test_bad_samples_name_their_cause(samples, logprobs, cause):
    with pytest.raises(HalluError, match=cause) as raised:
        report_of("Paris", samples, logprobs=logprobs)
    assert raised.value.field == "samples"


@pytest.mark.parametrize("more", ["", " It is sold in Norway."])
def test_a_sample_that_turns_one_clause_round_does_not_agree(more):
    answer, sample = (f"The drug is not approved and is {word}.{more}" for word in ("safe", "not safe"))
    report = hallu_core.check(answer, samples=[sample])["consistency"]
    assert (report.values["groups"], report.claims[0].verdict) == (2, "contradicted")
