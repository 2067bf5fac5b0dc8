import pytest

import hallu_core

TRAINS = "| Train | Leaves | Days |\n|-|-|-|\n| T1 | 06:40 | Mon-Sat |\n| T3 | 09:15 | Daily |"


def last_claim(answer, source):
    return hallu_core.check(answer, sources=[source]).reports["grounding"].claims[-1]


@pytest.mark.parametrize(
    ("answer", "source"),
    [
        ("Invoice KL-204 comes to £80.", "Invoice no: KL-204\nIt comes to £80."),
        ("Towing has no excess.", "| Cover | Excess |\n|-|-|\n| Fire | £50 |\n| Towing | Nil |"),
        ("T3 leaves at 9:15 am every day.", TRAINS),
    ],
)
def test_the_shorthand_of_forms_and_tables_contradicts_nothing(answer, source):
    assert last_claim(answer, source).verdict != "contradicted"


def test_a_heading_does_not_let_another_subject_excuse_a_dropped_negation():
    source = "Subletting is not allowed.\n\nA pet is allowed in the garden flat."
    assert last_claim("## Garden flat\n- Subletting is allowed.", source).verdict == "contradicted"
