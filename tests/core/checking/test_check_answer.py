import pytest

from hallu_core.checking.answer import CheckInput, check_answer
from hallu_core.checking.grounding.report.rulings import Overrule
from hallu_core.documents import Document, Part
from hallu_core.errors import HalluError
from hallu_core.inference import finish

ANSWER = "The weir is 12 metres wide."
SOURCE = Document("weir.pdf", (Part("The weir is 15 metres wide.", "page 1"),), "ab", ("Page 2 is a scan.",))


def check(answer=ANSWER, **given):
    return finish(check_answer(CheckInput(answer, **given)))


def test_the_inputs_decide_what_runs_and_the_rest_is_listed():
    result = check(sources=[SOURCE], samples=[ANSWER])
    assert list(result.reports) == ["grounding", "consistency"]
    assert [item.method for item in result.not_run] == ["tokens", "verification", "critic", "ensemble"]
    assert result.notices == ("Page 2 is a scan.",)
    assert [(file.name, file.sha256) for file in result.inputs] == [("weir.pdf", "ab")]


def test_an_answer_alone_gets_no_figure():
    assert check()["grounding"].values["faithfulness"] is None


def test_an_ensemble_needs_no_answer():
    assert list(check("", ensemble="0.9 0.1\n0.2 0.8").reports) == ["ensemble"]


def test_a_claim_is_overruled_by_its_position():
    (claim,) = check(sources=[SOURCE], overrules={0: Overrule("supported", None)})["grounding"].claims
    assert (claim.verdict, claim.overruled_from) == ("supported", "contradicted")


@pytest.mark.parametrize(
    ("given", "field"), [({"answer": " ", "sources": [SOURCE]}, "answer"), ({"allowed": ["Yes"]}, "allowed")]
)
def test_missing_input_names_its_field(given, field):
    with pytest.raises(HalluError) as raised:
        check(**given)
    assert raised.value.field == field
