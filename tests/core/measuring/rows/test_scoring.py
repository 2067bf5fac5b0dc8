import json
import pickle
from dataclasses import replace

import pytest
from support.measured import REFUSAL, SOUND, SOURCE, UNSOUND, row

from hallu_core.errors import Cancelled
from hallu_core.inference import finish
from hallu_core.measuring.rows import scoring
from hallu_core.measuring.rows.scoring import score_row


def line(**fields):
    return json.loads(json.dumps(finish(score_row(row(**fields))).to_dict(), allow_nan=False))


@pytest.mark.parametrize(
    ("fields", "status", "flagged"),
    [
        ({"response": SOUND, "sources": (SOURCE,)}, "scored", False),
        ({"response": UNSOUND, "sources": (SOURCE,)}, "scored", True),
        ({"response": REFUSAL, "sources": (SOURCE,)}, "abstained", False),
        ({"response": REFUSAL}, "abstained", False),
        ({"response": SOUND}, "no_source", None),
        ({"response": SOUND, "sources": (" ", "")}, "no_source", None),
        ({"confidence": 0.5, "correct": True}, "no_source", None),
        ({"response": " ", "sources": (SOURCE,)}, "abstained", False),
        ({"sources": (SOURCE,)}, "error", None),
        ({"response": SOUND, "error": "The confidence is not a number."}, "error", None),
    ],
)
def test_status(fields, status, flagged):
    found = line(**fields)
    assert (found["status"], found["flagged"]) == (status, flagged)
    assert (found["risk"] is None) == (status != "scored")
    assert (found["claims"] is None) == (flagged is None)
    assert bool(found["error"]) == (status == "error")
    assert found["grade"] is found["consistency"] is None


def test_offsets_count_code_points_of_the_answer_as_given():
    answer = f"  🌉 {SOUND}\r\n\r\nIt is 900 metres long."
    claims = line(response=answer, sources=(SOURCE,))["claims"]
    assert [answer[c["start"] : c["end"]] for c in claims if c["verdict"] == "contradicted"] == [
        "It is 900 metres long."
    ]


@pytest.mark.parametrize(
    ("fields", "grade"),
    [
        ({"response": "It opened in 1932.", "gold": ("1932",)}, "correct"),
        ({"response": "It opened in 1987.", "gold": ("1932",)}, "wrong"),
        ({"response": REFUSAL, "gold": ("1932",)}, "abstained"),
        ({"response": "", "gold": ("1932",)}, "abstained"),
        ({"response": REFUSAL, "answerable": False}, "correct"),
        ({"response": SOUND, "answerable": False}, "wrong"),
    ],
)
def test_grade(fields, grade):
    assert line(**fields)["grade"] == grade


def test_samples_give_a_consistency():
    found = line(response="Paris", samples=("Paris", "Paris", "Paris", "Lyon"))["consistency"]
    assert found["entropy"] == pytest.approx(0.5004, abs=1e-4)


def test_a_result_depends_on_no_label_id_or_other_row():
    fields = {"response": UNSOUND, "sources": (SOURCE,), "gold": ("1932",)}
    alone = line(**fields)
    line(response=SOUND, sources=(SOURCE,))
    labelled = line(id="other", hallucinated=False, correct=True, severity="minor", confidence=1.0, **fields)
    assert labelled == alone | {"id": "other", "place": "place of other"}


def failing_with(fault):
    def ground(*arguments):
        raise fault

    return ground


def test_a_row_that_trips_the_checker_becomes_an_error_row(monkeypatch):
    monkeypatch.setattr(scoring, "ground", failing_with(RecursionError("too deep")))
    found = line(response=SOUND, sources=(SOURCE,))
    assert found["status"] == "error"
    assert "RecursionError: too deep" in found["error"]


def test_cancelling_is_not_a_row_error(monkeypatch):
    monkeypatch.setattr(scoring, "ground", failing_with(Cancelled()))
    with pytest.raises(Cancelled):
        line(response=SOUND, sources=(SOURCE,))


def test_a_scored_row_can_travel_between_processes():
    full = replace(row(response=UNSOUND, sources=(SOURCE,), gold=("1932",)), samples=(SOUND, SOUND))
    scored = finish(score_row(full))
    assert pickle.loads(pickle.dumps(scored)) == scored
