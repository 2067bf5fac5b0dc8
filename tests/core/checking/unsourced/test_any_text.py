"""Whatever is pasted gives a result that replays, or a clear error."""

import json
import random
from contextlib import suppress

import pytest
from support.replay import assert_replays

from hallu_core.checking.unsourced.consistency_report import consistency_report
from hallu_core.checking.unsourced.critic import critic_report
from hallu_core.checking.unsourced.ensemble import ensemble_report
from hallu_core.checking.unsourced.prompts import Replies
from hallu_core.checking.unsourced.verification import verify
from hallu_core.errors import HalluError
from hallu_core.inference import finish
from hallu_core.measuring.rows.grading import grade
from hallu_core.readers.vectors import read_vectors
from hallu_core.readers.verdicts import read_verdicts

PIECES = [
    *"[]{}(),;:|?.-*\"'`%…🙂北京İ½²",
    *(
        "\n",
        "\n\n",
        "\t",
        " ",
        " ",
        "1. ",
        "2. ",
        "Q1: ",
        "Draft: ",
        "|---|\n",
        "[0.5, 0.5]",
        "null",
        "1e999",
    ),
    *("0", "1", "0.5", "1932", "March 3", "VIII", "A", "yes", "No", "not ", " or ", "Paris", "is ", "New "),
    *("claim", "verdict", "supported", '{"verdict": ', '"risk": ', "I don't know", "claim,verdict\n"),
]


def text(rng):
    return "".join(rng.choices(PIECES, k=rng.randint(0, 9)))


REPORTS = {
    "critic": lambda rng: critic_report(read_verdicts(text(rng)), text(rng)),
    "ensemble": lambda rng: ensemble_report(read_vectors(text(rng))),
    "consistency": lambda rng: finish(
        consistency_report(text(rng), [text(rng), text(rng)], text(rng), "quick")
    ),
    "verification": lambda rng: (
        finish(verify(text(rng), None, Replies(text(rng) + "?", text(rng)), "quick")).report
    ),
}


@pytest.mark.parametrize("method", REPORTS)
def test_a_report_or_a_clear_error(method):
    rng = random.Random(0)
    for _ in range(300):
        with suppress(HalluError):
            if report := REPORTS[method](rng):
                assert_replays(json.loads(json.dumps(report.to_dict(), allow_nan=False)))
                assert all(report.text[claim.start : claim.end] == claim.text for claim in report.claims)


def test_any_text_is_graded_and_is_correct_against_itself():
    rng = random.Random(0)
    for _ in range(300):
        response, gold, question = text(rng), text(rng), text(rng)
        assert finish(grade(response, [gold], question, None, "quick")) in ("correct", "wrong", "abstained")
        assert finish(grade(gold, [gold], question, None, "quick")) == (
            "correct" if gold.strip() else "abstained"
        )
