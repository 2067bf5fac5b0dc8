import pytest

from hallu_core.readers.documents.boxes import spell_boxes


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
