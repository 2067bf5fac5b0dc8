import pytest
from support.replay import assert_replays

DESIGN = "estimate design --task factual --model mid --grounding web --verification human"
ANSWER = "estimate answer --confidence 85 --complexity moderate --recency recent --citations partial"


def test_design(hallu):
    report = hallu(f"{DESIGN} --stakes high --steps 3 --json").json["reports"]["design_risk"]
    assert (report["values"]["raw"], report["values"]["score"], report["band"]) == (21.56, 22, "Low")
    assert (report["signature"]["stakes"], report["signature"]["steps"]) == ("high", 3)
    assert_replays(report)


def test_a_proposal_is_set_beside_the_design(hallu):
    outcome = hallu(f"{DESIGN} --proposed grounding=rag --proposed model=frontier --json")
    assert outcome.values("design_comparison") == {"proposed": 11, "current": 22, "difference": -11}


@pytest.mark.parametrize("confidence", ["85", "85.0", "85%"])
def test_answer(hallu, confidence):
    values = hallu(f"{ANSWER} --claims 4 --words 200 --confidence {confidence} --json").values("answer_risk")
    assert values == {"score": 16.2, "base": 15, "density": 1.2, "raw": 16.2}


def test_the_answers_text_fills_in_the_counts_that_are_not_given(hallu):
    signature = hallu(f"{ANSWER} --text right.txt --claims 5 --json").json["reports"]["answer_risk"][
        "signature"
    ]
    assert (signature["words"], signature["claims"]) == (11, 5)


def test_prove_shows_the_arithmetic(hallu):
    assert "55 × 1.4" in hallu(f"{DESIGN} --prove").out
    assert "Prove it" not in hallu(DESIGN).out


@pytest.mark.parametrize(
    ("line", "causes"),
    [
        ("", ["estimate", "hallu --help"]),
        ("estimate design --task factual", ["--model", "hallu estimate design --help"]),
        (f"{DESIGN} --task poetry", ["poetry", "creative"]),
        (f"{DESIGN} --steps 0", ["--steps", "from 1"]),
        (f"{DESIGN} --steps 2.5", ["--steps", "whole"]),
        (f"{DESIGN} --proposed rag", ["--proposed", "="]),
        (f"{DESIGN} --proposed grounding=magic", ["magic", "rag"]),
        (f"{DESIGN} --js", ["--js"]),
        (f"{DESIGN} --json --format html", ["--json", "--format"]),
        (f"{ANSWER} --claims 4", ["--words"]),
        (f"{ANSWER} --claims 4 --words 0", ["--words", "from 1"]),
        (f"{ANSWER} --claims -1 --words 9", ["--claims"]),
        (f"{ANSWER} --claims 4 --words 9 --confidence 101", ["--confidence", "0 to 100"]),
        (f"{ANSWER} --claims 4 --words 9 --confidence nan", ["--confidence", "not a number"]),
        (f"{ANSWER} --claims 4 --words 9 --confidence 1e999", ["--confidence", "not a number"]),
        (f"{ANSWER} --text missing.txt", ["--text", "missing.txt", "no such file"]),
    ],
)
def test_bad_input(hallu, line, causes):
    hallu(line).assert_refused(*causes)
