from dataclasses import replace

import hallu_core
from hallu_core.checking.grounding.check import ground_quickly
from hallu_core.checking.grounding.evidence.index import index_sources
from hallu_core.checking.grounding.report.wording import advice, summary
from hallu_core.documents import IN_MARGIN, Document, Part


def last_claim(answer, source):
    return hallu_core.check(answer, sources=[source]).reports["grounding"].claims[-1]


def test_the_evidence_of_a_copied_sentence_is_that_sentence_whatever_the_heading():
    said = "You may charge any price for each copy."
    source = f"{said}\n\nFor binaries on a disc, the price that you charge for a copy is capped at its cost."
    assert last_claim(f"## Binaries\n- {said}", source).evidence[0].text == said


def test_a_cell_that_is_worked_out_gives_only_its_sum():
    source = "| Unit | Sales 2024 | Sales 2023 |\n|-|-|-|\n| Rail | $250 | $200 |\n| Road | $90 | $81 |"
    [reason] = last_claim(
        "| Unit | 2024 | 2023 | Growth |\n|-|-|-|-|\n| Rail | $250 | $200 | 25% |", source
    ).reasons
    assert reason.startswith("It follows from the sources’ figures")


def test_a_close_call_of_the_deep_engine_is_not_taken_for_a_match_of_words():
    found = ground_quickly("The fee is $5.", index_sources([Document.from_text("The fee is $5.", "terms")]))
    for words_only in (True, False):
        claims = [replace(found.claims[0], words_only=words_only, worth_a_look=True)]
        assert any("deep engine" in line for line in advice(found, claims)) == words_only
        assert ("Meaning was not checked" in summary(found, claims, 0)) == words_only


def test_a_running_footer_is_no_further_evidence():
    pages = (Part("Dividends are paid in May.", "page 1", 1), Part("Orla plc", f"page 1{IN_MARGIN}", 1))
    found = ground_quickly("Orla pays dividends in May.", index_sources([Document("report.pdf", pages)]))
    assert [each.place for each in found.claims[0].evidence] == ["page 1"]


def test_the_evidence_from_a_table_is_the_row_that_has_the_claims_figures():
    rows = ("Shop | Actual | Plan", "-|-|-", "Quay | 900 | 800", "Whole retail chain | 2,410 | 2,620")
    source = "Orders (£ thousands)\n\n" + "\n".join(f"| {row} |" for row in rows)
    claim = last_claim("Actual orders were £2.4M, against a plan of £2.6M.", source)
    assert claim.evidence[0].text.startswith("Whole retail chain")
