import itertools
from decimal import ROUND_HALF_UP, Decimal

import pytest
from support.replay import assert_replays

from hallu_core.errors import HalluError
from hallu_core.estimating.design import design_result

TASKS = {
    "creative": "10",
    "general": "30",
    "code": "45",
    "factual": "55",
    "numerical": "70",
    "citations": "85",
}
MODELS = {"frontier": "1", "mid": "1.4", "small": "2.2", "fine-tuned": "0.7"}
GROUNDINGS = {"none": "1", "web": "0.7", "rag": "0.5", "graph": "0.3"}
VERIFICATIONS = {"none": "1", "llm": "0.7", "programmatic": "0.5", "human": "0.4"}
FACTORS = (TASKS, MODELS, GROUNDINGS, VERIFICATIONS)
SETUPS = list(itertools.product(*FACTORS))


def design(*setup, **options):
    return design_result(*setup, **options)["design_risk"]


def expected(setup):
    raw = Decimal(1)
    for factors, value in zip(FACTORS, setup, strict=True):
        raw *= Decimal(factors[value])
    return raw, int(min(raw, Decimal(100)).quantize(Decimal(1), ROUND_HALF_UP))


def test_all_384_setups_match_decimal_arithmetic_and_replay():
    assert len(SETUPS) == 384
    for setup in SETUPS:
        report = design(*setup, steps=3)
        raw, score = expected(setup)
        assert (report.values["raw"], report.values["score"]) == (float(raw), score), setup
        assert report.band == ["Low", "Moderate", "High", "Critical"][(score - 1) // 25], setup
        assert_replays(report.to_dict())


def test_no_other_single_change_beats_the_best_one():
    for setup in SETUPS:
        changes = [(*setup[:i], value, *setup[i + 1 :]) for i in (1, 2, 3) for value in FACTORS[i]]
        values = design(*setup).values
        assert values.get("best_score", values["score"]) == min(expected(c)[1] for c in changes), setup


def test_advice_never_names_a_control_already_chosen():
    names = [
        {},
        {"frontier": "frontier", "mid": "mid-tier", "fine-tuned": "fine-tuned"},
        {"web": "web", "rag": "your own documents", "graph": "database"},
        {"llm": "second model", "programmatic": "a program", "human": "a person"},
    ]
    for setup in SETUPS:
        advice = " ".join(design(*setup).advice)
        assert not [
            words[v] for words, v in zip(names, setup, strict=True) if v in words and words[v] in advice
        ]
        assert ("Ground the answers" in advice) == (setup[2] == "none")
        assert ("Verify answers" in advice) == (setup[3] == "none")


@pytest.mark.parametrize(
    ("setup", "raw", "score"),
    [
        (("factual", "mid", "web", "human"), 21.56, 22),
        (("general", "mid", "none", "none"), 42, 42),
        (("code", "fine-tuned", "none", "none"), 31.5, 32),
        (("citations", "small", "none", "none"), 187, 100),
    ],
)
def test_known_answers(setup, raw, score):
    values = design(*setup).values
    assert (values["raw"], values["score"]) == (raw, score)


def test_stakes_change_the_advice_and_never_the_score():
    reports = [
        design("general", "mid", "none", "none", stakes=s) for s in ("low", "medium", "high", "critical")
    ]
    assert {report.values["score"] for report in reports} == {42}
    assert len({report.advice[0] for report in reports}) == 4


@pytest.mark.parametrize(
    ("setup", "words"),
    [
        (("citations", "small", "none", "none"), "uncapped, the score is 187"),
        (("numerical", "mid", "none", "human"), "invent figures"),
        (("general", "frontier", "rag", "llm"), "not a human reviewer"),
        (("general", "fine-tuned", "rag", "none"), "only inside its domain"),
    ],
)
def test_warnings(setup, words):
    assert any(words in warning for warning in design(*setup).warnings)


def test_a_sound_design_has_no_warning():
    assert design("citations", "frontier", "rag", "human").warnings == ()


def test_agent_figure_compounds_the_rounded_score():
    report = design("factual", "mid", "web", "human", steps=5)
    assert report.values["agent"] == pytest.approx(100 * (1 - 0.78**5))
    assert "independently" in report.warnings[-1]


def test_proposal_is_scored_beside_the_current_design():
    report = design_result("general", "mid", "none", "none", proposed={"grounding": "rag"})[
        "design_comparison"
    ]
    assert report.values == {"proposed": 21, "current": 42, "difference": -21}
    assert report.summary == "The proposal lowers the score from 42 to 21."
    assert_replays(report.to_dict())


@pytest.mark.parametrize(
    ("setup", "proposed", "summary"),
    [
        (
            ("citations", "small"),
            {"model": "mid"},
            "lowers the uncapped score from 187 to 119. Both show as 100.",
        ),
        (
            ("citations", "mid"),
            {"model": "small"},
            "raises the uncapped score from 119 to 187. Both show as 100.",
        ),
        (
            ("citations", "small"),
            {"grounding": "rag"},
            "to 94. It lowers the uncapped score from 187 to 93.5.",
        ),
        (("code", "mid"), {"model": "mid"}, "leaves the score at 63."),
    ],
)
def test_the_cap_does_not_hide_what_a_proposal_does(setup, proposed, summary):
    result = design_result(*setup, "none", "none", proposed=proposed)
    assert result["design_comparison"].summary.endswith(summary)
    for report in result.reports.values():
        assert len({step.label for step in report.steps}) == len(report.steps)
        assert_replays(report.to_dict())


def test_an_agent_is_advised_by_its_whole_run():
    setup = ("general", "frontier", "rag", "human")
    assert design(*setup, stakes="low").advice[0].startswith("Fine to ship")
    result = design_result(*setup, stakes="low", steps=20, proposed={"model": "mid"})
    assert (result["design_risk"].values["score"], result["design_risk"].band) == (6, "Low")
    assert [report.advice[0].split(".")[0] for report in result.reports.values()] == [
        "Over 20 steps the risk is high",
        "Over 20 steps the risk is critical",
    ]
    assert "good" not in {report.tone for report in result.reports.values()}


@pytest.mark.parametrize(
    ("options", "field"),
    [
        ({"task": "poetry"}, "task"),
        ({"model": ["mid"]}, "model"),
        ({"stakes": ""}, "stakes"),
        ({"steps": 0}, "steps"),
        ({"steps": 2.5}, "steps"),
        ({"steps": float("nan")}, "steps"),
        ({"proposed": {"colour": "red"}}, "proposed"),
        ({"proposed": {"model": "huge"}}, "proposed_model"),
    ],
)
def test_bad_input_names_its_field(options, field):
    setup = {"task": "general", "model": "mid", "grounding": "none", "verification": "none"}
    with pytest.raises(HalluError) as raised:
        design_result(**{**setup, **options})
    assert raised.value.field == field
