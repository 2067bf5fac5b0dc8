"""Figures whose place is told by another record, or by what they are compared with."""

import pytest
from support.grounded import grounded

JOINED = [
    '[{"id":"P-11","name":"Mara Quill","age":54},{"id":"P-13","name":"Ivy Chen","age":47}]',
    '[{"patient":"P-13","balance":88.2,"visits":14},{"patient":"P-11","balance":120.5,"visits":19}]',
]


def figure_reasons(sources, claim):
    (found,) = grounded(sources, claim).readings
    return [each.reason for each in found.findings if each.kind.startswith("figure")]


def test_a_figure_is_placed_by_the_id_that_joins_two_records():
    assert figure_reasons(JOINED, "Ivy Chen owes 88.20.") == []
    (reason,) = figure_reasons(JOINED, "Ivy Chen's balance is 120.50.")
    assert "“88.2”" in reason


@pytest.mark.parametrize(
    "claim", ["Loans of 81,900 were lower than last year.", "Loans were down 10% on last year at 81,900."]
)
def test_a_column_that_is_the_yardstick_is_not_the_figures_own(claim):
    header = "| Measure | This year | Last year |\n|---|---|---|\n"
    table = header + "| Visits | 46,000 | 40,000 |\n| Loans | 81,900 | 91,000 |"
    assert figure_reasons(table, claim) == []


def test_a_joined_record_is_not_said_to_be_another_owners():
    (found,) = grounded(JOINED, "Ivy Chen has a balance of 88.20 after 14 visits.").readings
    assert found.findings == ()
