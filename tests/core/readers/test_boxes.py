import pytest

from hallu_core.readers.documents.boxes import spell_boxes
from hallu_core.readers.documents.markdown import printed_table


@pytest.mark.parametrize(
    ("line", "options"),
    [
        ("☐ The van is insured.", ["The van is insured: no"]),
        ("The van is insured ☑", ["The van is insured: yes"]),
        ("Insured? ☐ Yes ☒ No", ["Insured: No"]),
        ("The van is insured Yes ☒ No ☐", ["The van is insured: Yes"]),
        ("Insured: ☐ Yes ☐ No", ["Insured: not answered"]),
        ("Fuel: ☒ diesel, ☐ petrol", ["Fuel: diesel: yes", "Fuel: petrol: no"]),
        ("Fuel: diesel ☐ petrol ☒", ["Fuel: diesel: no", "Fuel: petrol: yes"]),
        ("☐", ["no"]),
        ("No box here.", ["No box here."]),
    ],
)
def test_each_box_is_read_with_its_own_label(line, options):
    assert spell_boxes(line).split("\n\n") == options


@pytest.mark.parametrize(("on", "off"), [("☒", "☐"), ("X", ""), ("✓", " ")])
def test_columns_for_yes_and_no_give_each_row_one_answer(on, off):
    rows = [
        ["History", "Yes", "No", "Since"],
        ["Gout?", on, off, "2019"],
        ["Ulcer", off, on],
        ["Flu", off, off],
    ]
    assert printed_table(rows).split("\n\n") == [
        *("History", "Gout: Yes", "Gout: Since: 2019", "Ulcer: No", "Flu: not answered")
    ]


def test_counts_of_yes_and_no_stay_a_table():
    assert printed_table([["Vote", "Yes", "No"], ["Budget", "7", "2"]]).endswith("| Budget | 7 | 2 |")
