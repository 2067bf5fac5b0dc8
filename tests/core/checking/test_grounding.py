import json
import math

import pytest
from support.grounded import flagged_texts, grounded, indexed
from support.replay import assert_replays

from hallu_core.checking.grounding.check import ground_quickly
from hallu_core.checking.grounding.evidence.index import index_sources
from hallu_core.checking.grounding.report.figures import grounding_report
from hallu_core.checking.grounding.report.rulings import Overrule
from hallu_core.checking.grounding.report.supported import supported_only
from hallu_core.documents import Document, Part
from hallu_core.errors import HalluError

SOURCES = [
    "The Orla ferry carries 300 passengers. It sails twice a day. Dogs are not allowed on deck.",
    "A return ticket costs $18. The café on board opened in 2015.",
]
ANSWER = (
    "Good question!\n\n"
    "1. The Orla ferry carries 300 passengers.\n"
    "2. A return ticket costs $28.\n"
    "3. The café on board opened in 2015. Live jazz bands entertain travellers in the casino.\n\n"
    "Hope that helps!"
)


def reported(answer, sources=SOURCES, overrules=None):
    index = indexed(sources)
    report = grounding_report(ground_quickly(answer, index), index, overrules or {})
    assert_replays(json.loads(json.dumps(report.to_dict(), allow_nan=False)))
    return report


def test_the_figures_follow_from_the_verdicts():
    report = reported(ANSWER)
    verdicts = ["skipped", "supported", "contradicted", "supported", "not_found", "skipped"]
    assert [claim.verdict for claim in report.claims] == verdicts
    assert next(iter(report.values.items())) == ("flags", 2), "matching words earn no share as a headline"
    assert (report.values["faithfulness"], report.values["coverage"]) == (2 / 4, 2 / 5)
    risks = [claim.risk for claim in report.claims if claim.risk is not None]
    assert report.values["grounding_score"] == pytest.approx(1 - sum(risks) / 4)
    assert report.values["risk"] == pytest.approx(grounded(SOURCES, ANSWER).risk)
    assert (
        report.summary == "Of 4 claims, 1 is contradicted by the sources and 1 is not found in the sources."
    )


def test_span_density_ignores_how_the_file_was_saved():
    answer = "It sails twice a day. A return ticket costs $28."
    assert (
        reported(answer).values["span_density"]
        == reported(f"\n{answer}  \n").values["span_density"]
        == 22 / 39
    )


def test_a_claims_risk_is_the_logistic_function_of_its_terms():
    for claim in reported(ANSWER).claims[1:5]:
        log_odds = sum(term.weight * term.value for term in claim.terms)
        assert claim.risk == pytest.approx(1 / (1 + math.exp(-log_odds)))


def test_a_flag_shows_its_words_its_reason_and_its_evidence():
    claim = reported(ANSWER).claims[2]
    assert [ANSWER[cue.start : cue.end] for cue in claim.cues] == ["$28"]
    assert claim.reasons == ("The answer says “$28” where the source says “$18”.",)
    assert (claim.evidence[0].source, claim.evidence[0].text) == (2, "A return ticket costs $18.")
    assert claim.risk > reported(ANSWER).claims[1].risk + 0.4


@pytest.mark.parametrize(
    ("answer", "sources", "status", "flagged"),
    [
        ("I can't find that in the documents.", SOURCES, "abstained", False),
        ("I can't find that in the documents.", [], "abstained", False),
        ("", SOURCES, "abstained", False),
        ("It sails at noon.", ["\n\t", "\u00a0"], "no_source", None),
        ("It sails at noon.", [], "no_source", None),
    ],
)
def test_with_nothing_to_check_every_figure_is_none(answer, sources, status, flagged):
    grounding = grounded(sources, answer)
    assert (grounding.status, grounding.flagged, grounding.risk) == (status, flagged, None)
    assert set(reported(answer, sources).values.values()) == {None}


def test_a_blank_source_keeps_its_number():
    report = reported("A return ticket costs $18 [2].", [" ", SOURCES[1]])
    assert report.claims[0].verdict == "supported"
    assert report.warnings == ("source 1 has no text, so nothing was checked against it.",)


def test_evidence_names_its_place_and_keeps_the_sources_own_text():
    pages = (Part("Welcome aboard.", "page 1"), Part("The ﬁrst sail-\ning is at 07:15.", "page 2"))
    record = Document.from_text('{"deck": {"heated": true}}', "ship.json")
    index = index_sources([Document("guide.pdf", pages), record])
    answer = "The first sailing is at 7:15 am (guide.pdf, p. 2). The deck is heated."
    claims = ground_quickly(answer, index).claims
    assert [claim.verdict for claim in claims] == ["supported", "supported"]
    assert [(each.name, each.place, each.text) for each in (claim.evidence[0] for claim in claims)] == [
        ("guide.pdf", "page 2", "The ﬁrst sail-\ning is at 07:15."),
        ("ship.json", "deck › heated", '"heated": true'),
    ]


def test_the_end_of_a_long_source_counts_like_its_start():
    filler = " ".join(f"Crate {number} of the cargo weighs {number % 90 + 1} kg." for number in range(3000))
    index = indexed(f"{filler} The lighthouse keeper earns $900 a week.")
    answer = "The lighthouse keeper earns $900 a week. Crate 2990 of the cargo weighs 21 kilograms."
    assert not ground_quickly(answer, index).flagged
    assert ground_quickly("The lighthouse keeper earns $90 a week.", index).flagged
    assert ground_quickly("Crate 2990 of the cargo weighs 22 kg.", index).flagged


def test_copied_sentences_are_never_flagged_however_many():
    sentences = [f"Locker {n} is {'not ' * (n % 2)}free and costs ${n % 7 + 1}." for n in range(1, 150)]
    text = " ".join(sentences)
    assert flagged_texts(grounded(text, text)) == []
    assert flagged_texts(grounded(text, f"{text} Locker 8 costs $400.")) == ["Locker 8 costs $400."]


def test_a_citation_says_where_the_claim_really_is():
    report = reported("A return ticket costs $18 [1]. It sails twice a day [3].")
    assert [claim.reasons[0] for claim in report.claims] == [
        "This is in source 2, not in the cited source 1.",
        "It cites “[3]”, but there are only 2 sources.",
    ]
    assert [row[0] for row in report.table("citations").rows] == ["[1]", "[3]"]


def test_quotations_show_the_closest_passage_and_what_they_skip():
    report = reported('It says "The Orla ferry … 300 passengers". It says "Dogs are not welcome on deck".')
    skipping, near = report.claims
    assert (skipping.verdict, skipping.reasons[1]) == ("supported", "The quotation skips “carries”.")
    assert near.flagged
    assert "“Dogs are not allowed on deck.”" in near.reasons[0]
    assert [row[1] for row in report.table("quotes").rows] == ["source 1", "Not found in the sources"]


def test_references_outside_the_sources_are_to_be_looked_up():
    report = reported(
        "It sails twice a day (https://ferry.example/times). See Hale v. Orton, doi:10.1000/x1."
    )
    assert report.table("look_up").rows == (
        ("https://ferry.example/times", "link"),
        ("Hale v. Orton", "court case"),
        ("doi:10.1000/x1", "DOI"),
    )
    assert {claim.error_type for claim in report.claims} == {"fabricated_entity"}
    assert "verified" not in json.dumps(report.to_dict())


@pytest.mark.parametrize(
    ("answer", "error_type", "severity"),
    [
        ("A return ticket costs $28.", "unfaithful", "critical"),
        ("The Orla ferry carries 900 passengers.", "unfaithful", "major"),
        ("The café on board was opened by Greta Holm.", "fabricated_entity", "major"),
        (
            "The Orla ferry carries 300 passengers. The Orla ferry carries 500 passengers.",
            "incoherent",
            "major",
        ),
        ("Dogs are not allowed on deck. Dogs are allowed on deck.", "incoherent", "major"),
    ],
)
def test_a_fault_has_a_type_and_a_severity(answer, error_type, severity):
    report = reported(answer)
    assert [(claim.error_type, claim.severity) for claim in report.claims if claim.flagged] == [
        (error_type, severity)
    ]
    assert ("contradictions" in [table.id for table in report.tables]) == (error_type == "incoherent")


def test_each_source_has_its_own_score():
    first, second = reported("The Orla ferry carries 300 passengers.").table("by_source").rows
    assert (first[:2], second[1:]) == (("1. source 1", 1), (0, 0, 0))
    assert first[2] > 0.9


def test_an_overrule_shows_as_the_users():
    before = reported(ANSWER)
    report = reported(ANSWER, overrules={2: Overrule("supported"), 4: Overrule(severity="minor")})
    assert report.values["faithfulness"] == 3 / 4
    assert report.values["risk"] == before.values["risk"]
    assert report.step("faithfulness").label == "Faithfulness, with your verdicts"
    assert report.summary.endswith("You overruled the checker on 2 claims.")
    assert (report.claims[2].overruled_from, report.claims[2].severity) == ("contradicted", None)
    assert report.claims[4].severity == "minor"


def test_a_skipped_stretch_can_be_flagged_by_the_user():
    report = reported("I don't know.", overrules={0: Overrule("not_found")})
    assert (report.values["faithfulness"], report.claims[0].severity) == (0, "major")


@pytest.mark.parametrize("overrules", [{9: Overrule("supported")}, {1: Overrule("true")}])
def test_a_bad_overrule_is_refused(overrules):
    with pytest.raises(HalluError) as error:
        reported(ANSWER, overrules=overrules)
    assert error.value.field == "overrules"


@pytest.mark.parametrize(
    ("answer", "kept"),
    [
        (ANSWER, "1. The Orla ferry carries 300 passengers.\n3. The café on board opened in 2015."),
        ("A return ticket costs $28. It sails twice a day.", "It sails twice a day."),
        ("Hello! A return ticket costs $28.", ""),
    ],
)
def test_the_answer_can_be_cut_to_its_supported_claims(answer, kept):
    assert supported_only(reported(answer)) == kept


def test_the_caveats_give_the_measured_accuracy_and_the_limits():
    caveats = " ".join(reported(ANSWER).caveats)
    assert "agreed with them on" in caveats
    assert "tuned on English" in caveats


def test_words_strewn_over_a_long_source_do_not_support_a_claim():
    topics = ["hotel invoices", "rooftop aerials", "heated debates", "pool cars"]
    source = " ".join(f"Memo {number} concerns {topics[number // 100]}." for number in range(400))
    assert grounded(source, "The hotel has a heated rooftop pool.").flagged
    assert not grounded(source, "Memo 250 is about heated debates.").flagged
