import pytest
from support.files import pdf
from support.printing import annotated, rule, square, text, widget

from hallu_core.readers.documents import read_document

ON, OFF = {"FT": "/Btn", "AS": "/Yes"}, {"FT": "/Btn", "AS": "/Off"}


def blocks(page, *annotations):
    return read_document(annotated(pdf(page), *annotations), "form.pdf").text.split("\n\n")


def test_a_field_with_no_label_on_the_page_goes_by_its_name_which_it_may_inherit():
    own = widget(50, 300, 100, FT="/Tx", T="Amount", V="$420")
    inherited = widget(50, 340, 100, Parent={"T": "Berth", "Parent": {"FT": "/Tx", "V": "12"}})
    choice = widget(50, 380, 100, FT="/Ch", T="Boat", V="k", Opt=[["k", "Ketch"], ["s", "Sloop"]])
    hidden = widget(50, 420, 100, FT="/Tx", T="Code", V="7", F=2)
    assert blocks("Claim form", own, inherited, choice, hidden)[1:] == [
        "Amount: $420",
        "Berth: 12",
        "Boat: Ketch",
    ]


def test_a_field_is_read_in_the_line_of_its_label():
    page = text(50, 100, "Owner") + text(50, 130, "The berth costs __________ euros a week.")
    fields = (
        widget(150, 102, 100, FT="/Tx", T="f1", V="Ada Lund"),
        widget(122, 132, 54, FT="/Tx", T="f2", V="85"),
    )
    assert blocks(page, *fields) == ["Owner: Ada Lund", "The berth costs 85 euros a week."]


@pytest.mark.parametrize("x", [50, 300], ids=["before", "after"])
def test_a_check_box_says_whether_it_is_ticked(x):
    page = text(70, 100, "The boat has a mast") + text(70, 120, "The boat has an engine")
    assert blocks(page, widget(x, 102, T="a", **OFF), widget(x, 122, T="b", **ON)) == [
        "The boat has a mast: no",
        "The boat has an engine: yes",
    ]


def test_of_radio_buttons_the_chosen_one_is_the_answer():
    page = text(50, 100, "Insured?") + text(165, 100, "Yes") + text(235, 100, "No")
    group = {"FT": "/Btn", "T": "insured", "V": "/b"}
    buttons = (widget(x, 102, Parent=group, AP={"N": {state: 0}}) for x, state in ((150, "a"), (220, "b")))
    assert blocks(page, *buttons) == ["Insured: No"]


@pytest.mark.parametrize("tick", [rule(51, 119, 58, 112), text(51, 119, "X", 9)], ids=["drawn", "typed"])
def test_boxes_that_are_only_printed_are_read_too(tick):
    page = square(50, 100) + text(66, 100, "Has a mast") + square(50, 120) + text(66, 120, "Has an engine")
    assert blocks(page + tick) == ["Has a mast: no", "Has an engine: yes"]


def test_text_that_an_annotation_strikes_out_is_left_out():
    struck = widget(49, 123, 66, Subtype="/StrikeOut")
    assert blocks(text(50, 100, "Cats are fine.") + text(50, 120, "Dogs are fine."), struck) == [
        "Cats are fine."
    ]
