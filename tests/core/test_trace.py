import json
import pickle

import pytest
from support.replay import assert_replays

from hallu_core.errors import HalluError
from hallu_core.render.numbers import show
from hallu_core.render.wording import proof_lines
from hallu_core.report import Report, Result
from hallu_core.trace import Trace


def report_of(trace):
    return Report("test", "Test", "measured", "A test.", trace.steps, (trace.steps[-1].id,))


def test_formulas_are_generated_from_the_steps():
    trace = Trace()
    product = trace.multiply("p", "Product", trace.given("a", "A", 45), trace.constant("b", "B", 0.7, "ours"))
    trace.round("r", "Rounded", trace.clamp("c", "Capped", product, 0, 100))
    assert [line[1:] for line in proof_lines(report_of(trace))] == [
        ("given", "45"),
        ("constant, Hallu’s own default", "0.7"),
        ("45 × 0.7", "31.5"),
        ("31.5 held between 0 and 100", "31.5"),
        ("31.5 rounded half up to a whole number", "32"),
    ]


def test_zero_over_zero_is_none_and_passes_its_reason_on():
    trace = Trace()
    zero = trace.count("zero", "Claims", 0)
    trace.add("later", "Later", trace.divide("share", "Share", zero, zero, if_zero="no claims"), zero)
    printed = json.loads(Result.of(report_of(trace)).to_json())["reports"]["test"]
    assert printed["values"] == {"later": None}
    assert printed["steps"][-1]["reason"] == "no claims"
    assert_replays(printed)


def test_replay_notices_a_number_that_does_not_follow():
    trace = Trace()
    two = trace.given("two", "Two", 2)
    trace.exp("back", "Back", trace.ln("log", "Log", trace.power("four", "Four", two, two)))
    printed = report_of(trace).to_dict()
    assert_replays(printed)
    printed["steps"][1]["value"] = 5
    with pytest.raises(AssertionError):
        assert_replays(printed)


@pytest.mark.parametrize("value", [float("nan"), float("inf")])
def test_a_trace_refuses_what_json_cannot_hold(value):
    with pytest.raises(ValueError):
        Trace().named("x", "X", "a fit", value)


@pytest.mark.parametrize(
    ("value", "unit", "shown"),
    [
        (0.5, "share", "50%"),
        (0.0001, "share", "<0.1%"),
        (0.9999, "share", ">99.9%"),
        (-0.125, "share", "−12.5%"),
        (1200, "count", "1,200"),
        (0, "count", "0"),
        (0.00001234, "number", "1.2e-05"),
        (None, "share", "none"),
    ],
)
def test_numbers_are_shown_without_misleading_rounding(value, unit, shown):
    assert show(value, unit) == shown


def test_an_error_keeps_its_field_between_processes():
    assert pickle.loads(pickle.dumps(HalluError("No words.", "words"))).field == "words"
