"""What a release promises. Names may be added here, but a script that uses one must never break."""

import inspect
from dataclasses import fields

import pytest
from support.command import RIGHT, SOURCE, WRONG, flags_by_command, rows_of

import hallu_core
from hallu_core.render.csv import CSV_HEADER

#: Each function's arguments, with their defaults. Those after * go by keyword, so their order is free.
FUNCTIONS = {
    "estimate_design": "* task model grounding verification stakes='medium' steps=1 proposed=None",
    "estimate_answer": "* confidence complexity recency citations claims=None words=None text=None",
    "check": "answer=None * sources=() samples=() question=None engine='quick' cosine_threshold=0.85 "
    "overrules=None sample_logprobs=None tokens=None allowed=() critic=None ensemble=None plan=None "
    "plan_answers=None revision=None on_progress=None",
    "verification_prompt": "answer * question=None plan=None plan_answers=None",
    "measure": "rows * engine='quick' mapping=None by=None max_rate=None wrong_cost=3 threshold=None "
    "target_error=0.05 delta=0.05 severity_weights=(10,3,1) set_error=0.1 max_set_size=1 window=None "
    "singleton_share=None seed=0 max_claim_rate=None min_checked=None junit=None sheet=None "
    "jobs=None executor=None on_row=None on_progress=None",
    "compare": "a b * engine='quick' mapping=None jobs=None executor=None on_row=None on_progress=None "
    "fail_if_worse=False on_pair=None sheet=None",
    "export": "result format='markdown' * date=None",
    "models": "* source=None on_progress=None",
    "build": "target * deep=False",
    "serve": "* port=8000 deep=False on_ready=None",
}
ASKING = " ask=None ask_for=() ask_samples=5 ask_timeout=120 ask_log=None"
FUNCTIONS["check_async"] = FUNCTIONS["check"] = FUNCTIONS["check"] + ASKING
FUNCTIONS["measure"] += ASKING
#: Each type's attributes, which are also its fields in JSON.
TYPES = {
    "Result": "reports not_run notices inputs passed failure",
    "Report": "values method title kind summary steps higher_is_worse band tone advice warnings caveats text "
    "claims tables charts signature",
    "Step": "id label op value inputs params unit origin reason",
    "Table": "id title columns rows note proof",
    "Claim": "start end text verdict risk reasons evidence cues terms error_type severity engine entailment "
    "contradiction neutral cosine overruled_from",
    "Evidence": "source name place text",
}
OUTPUT = "--prove --json --format --output"
FLAGS = {
    "hallu": "--version",
    "hallu estimate": "",
    "hallu estimate design": "--task --model --grounding --verification --stakes --steps --proposed "
    + OUTPUT,
    "hallu estimate answer": "--confidence --complexity --recency --citations --claims --words --text "
    + OUTPUT,
    "hallu check": "--answer --source --sample --question --engine --fail-on-flag --cosine-threshold "
    "--sample-logprobs --tokens --allowed --critic --ensemble --plan --plan-answers --revision "
    f"--next-prompt --overrule {OUTPUT}",
    "hallu measure": "--engine --map --by --rows --jobs --wrong-cost --target-error --delta --max-rate "
    f"--threshold --severity-weights --set-error --max-set-size --window --singleton-share --seed {OUTPUT} "
    "--max-claim-rate --min-checked --junit --sheet",
    "hallu compare": f"--engine --map --jobs --fail-if-worse --rows --sheet {OUTPUT}",
    "hallu models": "--from",
    "hallu build": "--deep",
    "hallu serve": "--port --deep",
}
for command in ("hallu check", "hallu measure"):
    FLAGS[command] += " --ask-command --ask-for --ask-samples --ask-timeout --ask-log"
VALUES = {
    "design_risk": "raw score",
    "answer_risk": "base density raw score",
    "grounding": "faithfulness coverage risk",
    "consistency": "entropy groups",
    "rows": "total scored abstained no_source error",
    "hallucination": "rate rate_low rate_high",
    "grading": "correct wrong abstained accuracy error_when_attempted f_score",
    "calibration": "ece brier",
    "abstention": "theory_threshold best_threshold",
    "certified_threshold": "threshold answered",
    "gate": "passed rate max_rate no_source",
    "comparison": "difference p_value fixed broken",
}
ROWS = rows_of(WRONG, RIGHT, gold="1932", samples=[RIGHT], confidence=0.8)


def assert_has(found, names):
    assert set(names.split()) - set(found) == set()


@pytest.fixture(scope="module")
def checked():
    return hallu_core.check(WRONG, sources=SOURCE, samples=[RIGHT]).to_dict()


def test_the_public_names():
    assert sorted(hallu_core.__all__) == sorted([*FUNCTIONS, *TYPES, "HalluError", "__version__"])
    assert issubclass(hallu_core.HalluError, ValueError)
    assert not hasattr(hallu_core, "chek")


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_functions_arguments(name):
    positional, keywords = [], set()
    for each in inspect.signature(getattr(hallu_core, name)).parameters.values():
        spelled = str(each.replace(annotation=each.empty)).replace(" ", "")
        (keywords.add if each.kind is each.KEYWORD_ONLY else positional.append)(spelled)
    before, after = FUNCTIONS[name].split("*")
    assert (positional, keywords) == (before.split(), set(after.split()))


@pytest.mark.parametrize("name", TYPES)
def test_a_types_attributes(name):
    kind = getattr(hallu_core, name)
    assert_has([*dir(kind), *(field.name for field in fields(kind))], TYPES[name])


def test_the_flags():
    assert flags_by_command() == {command: {"--help", *flags.split()} for command, flags in FLAGS.items()}


def test_the_fields_of_a_result(checked):
    report = checked["reports"]["grounding"]
    claim = report["claims"][0]
    assert checked["schema"] == 1
    assert_has(checked, TYPES["Result"])
    assert_has(checked["not_run"][0], "method title needs")
    assert_has(checked["inputs"][0], "name sha256")
    assert_has(report, TYPES["Report"])
    assert_has(report["signature"], "version engine")
    assert_has(report["steps"][0], TYPES["Step"])
    assert_has(hallu_core.measure(ROWS).to_dict()["reports"]["hallucination"]["tables"][0], TYPES["Table"])
    assert_has(claim, TYPES["Claim"])
    assert_has(claim["evidence"][0], TYPES["Evidence"])
    assert_has(claim["cues"][0], "start end")
    assert_has(claim["terms"][0], "label value weight")


def test_the_values_of_each_report(checked):
    facts = {"confidence": 85, "complexity": "moderate", "recency": "recent", "citations": "none"}
    results = [
        hallu_core.estimate_design(task="code", model="mid", grounding="rag", verification="llm"),
        hallu_core.estimate_answer(**facts, text=RIGHT),
        hallu_core.measure(ROWS, max_rate=0.5),
        hallu_core.compare(ROWS, ROWS),
    ]
    reports = {name: report for result in results for name, report in result.to_dict()["reports"].items()}
    for method, names in VALUES.items():
        assert_has((reports | checked["reports"])[method]["values"], names)


def test_the_fields_of_a_scored_row():
    scored = []
    hallu_core.measure(ROWS, on_row=scored.append)
    row = scored[0]
    assert_has(row, "schema id place status risk flagged claims grade consistency error")
    assert_has(row["claims"][0], "start end verdict risk text reasons evidence error_type severity")
    assert_has(row["consistency"], "entropy groups claims")
    assert_has(row["consistency"]["claims"][0], "start end risk")
    assert CSV_HEADER.startswith("\ufeffid,status,risk,flagged,flagged_claims,grade,entropy,error,")
