"""What the readers write, as the check takes it: boxes, clause numbers, marks and sentences across pages."""

import pytest
from support.files import pdf

from hallu_core.checking.grounding.evidence.index import index_sources
from hallu_core.checking.grounding.reading import read_claims
from hallu_core.readers.documents import pasted_document, read_document
from hallu_core.text.claims import split_claims
from hallu_core.text.quantities import find_quantities

FORM = (
    "The boat has a mast: no\n\nThe boat is insured: yes\n\nRadio: No\n\nThe owner does not live aboard: yes"
)
LEASE = """\
# 1. Rent

1.1 Rent is due on the first day of each month.

1.2 Late rent under clause 1.1 bears interest.

# 2. Use

2.1 The tenant shall keep:

    (a) the yard free of rubbish

    (b) the drains clear of leaves
"""


def objections(answer, source):
    document = pasted_document(source, "source 1") if isinstance(source, str) else source
    [reading] = filter(None, read_claims(split_claims(answer), index_sources([document]), None))
    return [finding.reason for finding in reading.findings if finding.hard]


@pytest.mark.parametrize(
    ("source", "right", "wrong"),
    [
        (FORM, "The boat has no mast.", "The boat has a mast."),
        (FORM, "The boat is insured.", "The boat is not insured."),
        (FORM, "The boat has no radio.", "The boat has a radio."),
        (FORM, "The owner does not live aboard.", "The owner lives aboard."),
        ("☐ Dogs are welcome.\n☒ Cats are welcome.", "Cats are welcome.", "Dogs are welcome."),
        (
            "The owner agrees to yearly checks of the hull and the engine: no",
            "The owner does not agree to yearly checks of the hull.",
            "The owner agrees to yearly checks of the hull.",
        ),
    ],
)
def test_the_label_of_a_box_holds_only_as_it_is_answered(source, right, wrong):
    assert not objections(right, source)
    assert objections(wrong, source)


def test_a_speakers_no_is_no_field():
    assert not objections(
        "Ada will bring the keys.", "Bo: Are you late?\nAda: no\nAda: I will bring the keys"
    )


@pytest.mark.parametrize(
    "answer",
    [
        "Clause 1.1 says rent is due on the first day of each month.",
        "Under section 1, rent is due on the first day of each month.",
        "Late rent under clause 1.1 bears interest.",
        "The tenant shall keep the drains clear of leaves (clause 2.1(b)).",
    ],
)
def test_a_clause_is_cited_by_its_number(answer):
    assert not objections(answer, LEASE)


def test_another_clauses_number_is_flagged_with_the_right_one():
    assert objections("Rent is due on the first day of each month (clause 2.1).", LEASE) == [
        "It cites “clause 2.1”, but this is under number 1.1."
    ]


def test_a_quotation_passes_over_a_footnotes_mark():
    assert not objections('It says "the old pier remains shut".', "In winter the old pier² remains shut.")


def test_a_footnotes_mark_does_not_part_a_figure_from_its_unit():
    fee, sales = find_quantities("The fee is 45¹ euros, and sales were $4.2² million.")
    assert (fee.amount, fee.unit, sales.amount) == (45, find_quantities("45 euros")[0].unit, 4_200_000)


def test_a_sentence_that_has_barely_begun_at_a_pages_end_is_one_passage():
    document = read_document(pdf("Boats pay a fee.\n\nNo boat may", "stay past noon."), "a.pdf")
    assert [each.sentence for each in index_sources([document]).passages][-1] == "No boat may stay past noon."
