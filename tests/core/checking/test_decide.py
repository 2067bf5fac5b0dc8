import math
import re
from pathlib import Path

import pytest
from support.grounded import grounded, indexed

import hallu_core
from hallu_core.checking.grounding.decide import decide
from hallu_core.checking.grounding.engines import ENGINES
from hallu_core.checking.grounding.engines.opinion import Opinion
from hallu_core.checking.grounding.findings.finding import Finding
from hallu_core.checking.grounding.report.figures import grounding_report
from hallu_core.checking.grounding.weights import Model, load_model

MODEL = Model({"base": -4.0, "doubt": 1.0}, {}, 0.2, {"quote": 0.7})
LABELS = {"base": "Start", "doubt": "Doubt"}


def decided(doubt, *findings):
    return decide(
        Opinion({"doubt": doubt}, LABELS, tuple(Finding(kind, "", (), hard) for kind, hard in findings)),
        MODEL,
    )


@pytest.mark.parametrize(
    ("doubt", "findings", "flagged"),
    [
        (0, [], False),
        (3, [], True),
        (0, [("quote", True)], True),
        (0, [("quote", False)], False),
        (0, [("negation", True)], False),
    ],
)
def test_only_the_weights_and_a_strict_finding_that_earned_it_flag(doubt, findings, flagged):
    decision = decided(doubt, *findings)
    assert decision.flagged is flagged
    assert decision.risk == pytest.approx(
        1 / (1 + math.exp(-sum(each.value * each.weight for each in decision.terms)))
    )


def test_forced_flags_keep_the_order_of_their_other_signals():
    assert 0.7 < decided(0, ("quote", True)).risk < decided(5, ("quote", True)).risk


@pytest.mark.parametrize("engine", ENGINES.values(), ids=list(ENGINES))
def test_a_forced_risk_is_above_the_engines_threshold(engine):
    model = load_model(engine.weights_file)
    assert min(model.forcing.values()) > model.threshold


def test_no_code_tests_an_engines_name():
    comparison = re.compile(r"""[=!]= ["'](?:quick|deep)["']|["'](?:quick|deep)["'] [=!]=""")
    files = Path(hallu_core.__file__).parent.rglob("*.py")
    assert [file.name for file in files if comparison.search(file.read_text("utf-8"))] == []


def test_the_quick_engine_does_not_vouch_for_an_answer():
    source = "The pool opens at 7 am. Towels are free."
    report = grounding_report(grounded(source, source), indexed(source))
    assert report.summary.startswith(
        "No mismatch of words, figures or names was found in 2 claims. Meaning was not"
    )
    assert report.tone != "good"
    assert any("deep engine" in words for words in report.advice)


@pytest.mark.parametrize(
    ("answer", "same"),
    [
        ("Guests should not swim without a cap.", True),
        ("Guests should swim without a cap.", False),
        ("Guests may not swim without a cap.", False),
        ("Swim without a cap.", False),
    ],
)
def test_the_same_words_is_said_only_of_the_same_words(answer, same):
    [claim] = grounded("Guests should not swim without a cap.", answer).claims
    assert any("same words" in reason for reason in claim.reasons) is same


def test_a_claim_and_its_evidence_show_their_context():
    source = "# Results\n\n(in millions)\n\n| | 2023 | 2024 | 2025 |\n|-|-|-|-|\n| Sales | $40 | $52 | $61 |"
    [claim] = [
        each
        for each in grounded(source, "| | 2024 |\n|-|-|\n| Sales | $52 million |").claims
        if each.evidence
    ]
    evidence = claim.evidence[0]
    assert (claim.verdict, claim.context) == ("supported", "Sales › 2024")
    assert (evidence.text, evidence.context) == ("Sales — 2024: $52", "Results › (in millions)")
    assert source[evidence.start : evidence.end] == "$52"


def test_a_sentence_in_a_tables_header_is_evidence_too():
    sentence = "Members may bring one guest to the pool on any weekday"
    [claim] = grounded(f"| Rule | {sentence} |\n|-|-|\n| Lockers | |", f"{sentence}.").claims
    assert (claim.verdict, claim.evidence[0].text) == ("supported", sentence)
