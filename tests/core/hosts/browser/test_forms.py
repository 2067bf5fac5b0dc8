import asyncio

import pytest

from hallu_core.errors import HalluError
from hallu_core.hosts.browser.views.forms import parse_number
from hallu_core.hosts.browser.views.measure import lab, measure


@pytest.mark.parametrize(
    ("typed", "percent", "value"),
    [
        (" 85 ", None, 85),
        ("1,200", None, 1200),
        ("0,050", None, 0.05),
        ("87,5", None, 87.5),
        ("85 %", 100, 85),
        ("5%", 1, 0.05),
        (".5", None, 0.5),
        ("−3", None, -3),
    ],
)
def test_numbers_as_people_type_them(typed, percent, value):
    assert parse_number(typed, "field", percent) == value


@pytest.mark.parametrize("typed", ["", "nan", "inf", "1e999", "5%", "1,2,3", "1_000", "ten", "9" * 400])
def test_anything_else_is_refused_by_its_field(typed):
    with pytest.raises(HalluError) as raised:
        parse_number(typed, "words")
    assert raised.value.field == "words"


@pytest.mark.parametrize("view", [measure, lab])
def test_measure_names_every_bad_option_at_once(view):
    form = {
        "wrong_cost": "-1",
        "target_error": "5%",
        "delta": "soon",
        "critical": "",
        "major": "3",
        "minor": "x",
    }
    reply = asyncio.run(view(form, None))
    assert [error["field"] for error in reply["errors"]] == ["wrong_cost", "delta", "critical", "minor"]
