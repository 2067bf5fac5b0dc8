"""Each row is a source, a faithful claim, and a faulty one whose figure is in the source but wrong there."""

# ruff: noqa: E501

import pytest
from support.grounded import grounded

ACCOUNTS = """Results (£ millions)

| | 2023 | 2022 | Change |
|---|---|---|---|
| Turnover | 84.0 | 80.0 | +5% |
| Cost of sales | (51.2) | (47.9) | +7% |
| Net profit | (2.4) | 3.1 | n/a |
| Employees | 612 | 655 | -7% |
"""
ROOMS = "Hotel,Room,Rate\nAlba,Single,70\nAlba,Suite,190\nBrae,Single,85\n"
TIERS = "| Tier | Price | Users | Projects |\n|---|---|---|---|\n| Lite | 5 | 3 | 10 |\n| Max | 40 |  | 500 |"
PUMPS = (
    "| | PX-10 | PX-20 | PX-30 |\n|---|---|---|---|\n| Weight (kg) | 4 | 6 | 9 |\n| Head (m) | 5 | 8 | 12 |"
)
VANS = '[{"name": "Ox", "payload_kg": 900, "range_km": 310}, {"name": "Elk", "payload_kg": 1400, "range_km": 240}]'

PAIRS = [
    (ACCOUNTS, "Turnover was £84 million in 2023.", "Turnover was £80 million in 2023.", "£84.0 million"),
    (ACCOUNTS, "Cost of sales was £51.2m in 2023.", "Cost of sales was £84m in 2023.", "£51.2 million"),
    (ACCOUNTS, "Net profit was a loss of £2.4 million in 2023.", "Net profit was £2.4 million in 2023.", "-£2.4 million"),
    (ACCOUNTS, "Net profit was £3.1 million in 2022.", "2022 ended with a net loss of £3.1 million.", "is positive"),
    (ACCOUNTS, "Turnover rose 5%.", "Turnover fell 5%.", "is positive"),
    (ACCOUNTS, "There were 612 employees in 2023.", "There were 655 employees in 2023.", "612"),
    (ROOMS, "A suite at Alba has a rate of 190.", "A suite at Brae has a rate of 190.", "190"),
    (TIERS, "The Max tier has 500 projects.", "The Max tier has 500 users.", "no figure under “Users”"),
    (PUMPS, "## PX-20\n- It weighs 6 kg.", "## PX-20\n- It weighs 9 kg.", "6 kg"),
    (VANS, "The Elk has a range of 240 km.", "The Elk has a range of 310 km.", "240"),
    ("Kayaks cost $18 an hour. Canoes cost $26 an hour.", "## Canoes\n- Cost $26 an hour", "## Canoes\n- Cost $18 an hour", "$26 an hour"),
    ("The hull is covered for ten years and the sails for three.", "The sails are covered for three years.", "The sails are covered for ten years.", "three"),
    ("Margin was 14%, up from 11%.", "Margin was 14%.", "Margin was 11%.", "14%"),
    ("Parking costs £4 per car.", "Parking costs £4 per vehicle.", "Parking costs £4 per day.", "£4 per car"),
    ("The hall seats 300 people.", "The hall seats at least 300 people.", "The hall seats more than 300 people.", "“300”"),
    ("Bring at least 2 litres of water.", "Bring 2 litres of water or more.", "Bring no more than 2 litres of water.", "at least 2 litres"),
    ("Applicants need at least 5 years of practice.", "Applicants need 5 years of practice.", "Applicants need more than 5 years of practice.", "at least 5 years"),
    ("The queue fell from 90 to 35 callers.", "The queue went from 90 to 35 callers.", "The queue went from 35 to 90 callers.", "90"),
]  # fmt: skip


def figure_findings(source, answer):
    found = [
        finding for reading in grounded(source, answer).readings if reading for finding in reading.findings
    ]
    return [finding for finding in found if finding.kind.startswith("figure")]


@pytest.mark.parametrize(("source", "faithful", "faulty", "named"), PAIRS, ids=[row[2] for row in PAIRS])
def test_only_the_faulty_claim_has_a_strict_finding(source, faithful, faulty, named):
    assert [each.reason for each in figure_findings(source, faithful) if each.hard] == []
    strict = [each for each in figure_findings(source, faulty) if each.hard]
    assert strict and all(each.kind in ("figure_differs", "figure_changed") for each in strict)
    assert any(named in each.reason for each in strict), strict


def test_the_evidence_is_the_right_cell_with_its_labels():
    (finding,) = figure_findings(ACCOUNTS, "Turnover was £80 million in 2023.")
    assert finding.evidence.text == "Turnover — 2023: 84.0"
    assert ACCOUNTS[finding.evidence.start : finding.evidence.end] == "84.0"


@pytest.mark.parametrize(
    ("source", "claim"),
    [
        ("Bags up to 20 kg are free.", "Bags over 20 kg cost extra."),
        ("Reports are sent quarterly.", "Reports are sent every three months."),
        ("Service the pump every six months.", "Service the pump twice a year."),
        ("The swap is on 14 June.", "The swap is on the 14th."),
        ("Ridership reached 9.4m journeys.", "Ridership reached 9.4 million journeys."),
        ("Budget (in thousands)\n\n- Spent: $1,710", "So far $1.71 million is spent."),
        ("Fit the lid. Tighten the nuts.", "Repeat step 2."),
        ("Exports fell 4% in the year.", "Exports changed by -4% in the year."),
        (["Simmer the stock for 5 minutes.", "Let it cook on a low heat for 15 minutes."], "Simmer the stock on a low heat for 15 minutes."),
    ],
)  # fmt: skip
def test_another_way_to_say_a_figure_is_no_strict_finding(source, claim):
    assert [each.reason for each in figure_findings(source, claim) if each.hard] == []
