import hallu_core

SALES = """# Report 2024

Profit was €81 million in 2023.

| Unit | Sales 2024 | Sales 2023 |
|-|-|-|
| Rail | €252 million | €244 million |
| Road haulage | €90 million | €81 million |"""


def claims_of(answer, source):
    claims = hallu_core.check(answer, sources=[source]).reports["grounding"].claims
    return [claim for claim in claims if claim.verdict != "skipped"]


def test_cells_that_have_changed_columns_are_contradicted():
    answer = "| Unit | 2024 | 2023 |\n|-|-|-|\n| Rail | €252M | €244M |\n| Road haulage | €81M | €90M |"
    assert [claim.flagged for claim in claims_of(answer, SALES)] == [False, False, True, True]


def test_a_bare_number_elsewhere_is_not_said_to_be_the_figure():
    source = "Copies fall under sections 4 and 5. The written offer must be valid for three years."
    [claim] = claims_of("The written offer must be valid for five years.", source)
    assert claim.reasons == ("The answer says “five years” where the source says “three years”.",)


def test_a_small_count_in_words_is_held_to_its_own_subject():
    source = "Letters take four working days.\n\nParcels take two working days."
    answers = ("Letters take two working days.", "Letters take four working days.")
    assert [claims_of(answer, source)[0].verdict for answer in answers] == ["contradicted", "supported"]


def test_a_cell_beside_nothing_but_its_citation_is_a_claim():
    [claim] = claims_of("| Fact | Source |\n|-|-|\n| Built by Orla Ltd | [1] |", "Kestrel plc built it.")
    assert (claim.text, claim.flagged) == ("Built by Orla Ltd", True)


def test_a_claim_that_names_a_column_is_held_to_its_cell():
    plans = "| | Basic | Pro |\n|-|-|-|\n| Price | $10 a month | $40 a month |\n| Seats | 3 | 25 |"
    for right, wrong in (
        ("Pro costs $40 a month.", "Pro costs $10 a month."),
        ("Pro has 25 seats.", "Pro has 3 seats."),
    ):
        assert [claims_of(each, plans)[0].verdict for each in (right, wrong)] == ["supported", "contradicted"]


def test_a_failure_to_do_is_as_negative_as_failing_to():
    [claim] = claims_of("He was fined for failing to report it.", "He was fined for failure to report it.")
    assert not claim.flagged


def test_a_title_that_the_source_shortens_is_no_failed_quotation():
    source = "She directed the film Winter Road, which opened in Oslo."
    [claim] = claims_of('She directed the film "Winter Road: The Long Way", which opened in Oslo.', source)
    assert claim.risk < claims_of('She said "the road was long and cold" in Oslo.', source)[0].risk - 0.3
