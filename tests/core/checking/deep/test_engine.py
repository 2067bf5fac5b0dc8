"""The deep engine with the real models."""

import math

import pytest
from support.grounded import indexed
from support.replay import assert_replays

from hallu_core.checking.grounding.check import ground
from hallu_core.checking.grounding.evidence.premise import SEARCHED_WHOLE
from hallu_core.checking.grounding.report.figures import grounding_report
from hallu_core.errors import HalluError
from hallu_core.hosts.drivers import Backend, run
from hallu_core.hosts.models import native
from hallu_core.inference import MODEL_HASH

pytestmark = pytest.mark.deep

OTHER_FACTS = (
    "The canteen serves lunch from noon. Visitors must sign in at the front desk. "
    "The company was started in a garage. Its logo is a blue heron."
)


def check(answer, *sources, question=None, **options):
    index = indexed(sources)
    report = grounding_report(run(ground(answer, index, question, "deep", **options), "deep"), index)
    assert_replays(report.to_dict())
    return report


def calls_made(answer, *sources):
    calls = []
    backend = Backend(lambda call: calls.append(call) or native.infer(call))
    return run(ground(answer, indexed(sources), None, "deep"), "deep", backend=backend), calls


@pytest.mark.parametrize("around", ["", OTHER_FACTS], ids=["alone", "among others"])
@pytest.mark.parametrize(
    ("source", "answer"),
    [
        (
            "Staff may work from home on two days of each week.",
            "Employees can work remotely two days a week.",
        ),
        ("The physician told him to stop smoking.", "His doctor advised him to give up cigarettes."),
        ("Admission costs nothing for children.", "Kids get in for free."),
        (
            "The flight was called off because of heavy snow.",
            "Bad weather caused the flight to be cancelled.",
        ),
        ("Dogs are not permitted inside the building.", "You cannot bring a dog indoors."),
        ("Ostrava Mills bought Kestrel Dyes in 2016.", "Kestrel Dyes was acquired by Ostrava Mills in 2016."),
        ("The firm dismissed a large part of its workforce.", "Many employees lost their jobs."),
    ],
)
def test_a_paraphrase_is_supported(source, answer, around):
    [claim] = check(answer, f"{around} {source}").claims
    assert claim.verdict == "supported"
    assert claim.evidence[0].text == source


@pytest.mark.parametrize("around", ["", OTHER_FACTS], ids=["alone", "among others"])
@pytest.mark.parametrize(
    ("source", "answer"),
    [
        ("Ostrava Mills bought Kestrel Dyes in 2016.", "Kestrel Dyes bought Ostrava Mills in 2016."),
        ("Ostrava Mills bought Kestrel Dyes in 2016.", "Ostrava Mills was bought by Kestrel Dyes in 2016."),
        ("The tenant sued the landlord last spring.", "The landlord sued the tenant last spring."),
        ("Portugal beat Wales in the final.", "Wales beat Portugal in the final."),
        ("The supplier must pay the customer a penalty.", "The customer must pay the supplier a penalty."),
        ("Ostrava Mills bought Kestrel Dyes last year.", "Kestrel Dyes acquired Ostrava Mills last year."),
        ("The night bus goes from Oslo to Bergen.", "The night bus goes from Bergen to Oslo."),
        (
            "The jury acquitted the driver after a short trial.",
            "The jury convicted the driver after a short trial.",
        ),
        ("Demand for copper soared during the winter.", "Demand for copper collapsed during the winter."),
        ("Take the tablets before meals.", "Take the tablets after meals."),
        (
            "The council approved the plan for a new bridge.",
            "The council rejected the plan for a new bridge.",
        ),
    ],
)
def test_exchanged_parties_and_opposites_are_contradicted(source, answer, around):
    [claim] = check(answer, f"{around} {source}").claims
    assert claim.verdict == "contradicted"
    assert claim.evidence[0].text == source


@pytest.mark.parametrize(
    ("source", "answer"),
    [
        ("Ines married Pavel in June.", "Pavel married Ines in June."),
        ("Peru borders Chile.", "Chile borders Peru."),
        ("Ines and Pavel wrote the report.", "Pavel and Ines wrote the report."),
        ("The stall sells apples, pears, plums and figs.", "The stall sells plums, pears, apples and figs."),
        ("The shop sells chairs carved by monks.", "The shop's chairs were carved by monks."),
        ("A new report from Arden Bank warns of floods.", "A new report by Arden Bank warns of floods."),
        ("The waste is broken down by bacteria.", "Bacteria break down the waste."),
    ],
)
def test_another_order_of_the_same_parties_is_supported(source, answer):
    assert check(answer, source).claims[0].verdict == "supported"


@pytest.mark.parametrize(
    "answer",
    [
        "The company has an office on the coast.",
        "The canteen serves lunch from noon and has won several awards.",
    ],
)
def test_what_the_sources_do_not_say_is_not_found(answer):
    assert "not_found" in [claim.verdict for claim in check(answer, OTHER_FACTS).claims]


def test_two_sources_support_one_claim_together():
    sources = ("Tomas Berg designed the Halden Tower.", OTHER_FACTS, "The Halden Tower stands in Malmö.")
    report = check("Tomas Berg designed a tower in Malmö.", *sources)
    assert [claim.verdict for claim in report.claims] == ["supported"]
    assert {evidence.source for evidence in report.claims[0].evidence} >= {1, 3}
    assert check("Tomas Berg designed a tower in Oslo.", *sources).claims[0].flagged


@pytest.mark.parametrize(
    ("source", "answer"),
    [
        ("The ferry crossing takes 150 minutes.", "The ferry crossing takes 2.5 hours."),
        ("Each sack weighs 2 kg.", "Each sack weighs 2,000 g."),
        ("The last tram leaves at 23:15.", "The last tram leaves at 11:15 pm."),
        ("The clinic opens at 8 am.", "It opens at 8 am."),
    ],
)
def test_what_the_nli_model_cannot_see_to_be_the_same_stays_supported(source, answer):
    assert not check(answer, source).claims[0].flagged


def test_a_wrong_number_stays_caught():
    source = "After a long debate the board set aside $4,150,000 for repairs to the harbour wall."
    [claim] = check(source.replace("4,150", "4,105"), source).claims
    assert (claim.verdict, claim.engine) == ("contradicted", "deep")


def test_a_paraphrase_must_cite_the_source_that_bears_it_out():
    sources = ("Admission costs nothing for children.", "The museum has a gift shop.")
    assert not check("Kids get in for free [1].", *sources).claims[0].flagged
    [claim] = check("Kids get in for free [2].", *sources).claims
    assert claim.flagged
    assert "source 1, not on the cited source 2" in claim.reasons[0]


def test_an_answer_that_contradicts_itself_in_other_words():
    source = "Entry to the museum is free."
    report = check("Entry to the museum is free. Visitors have to pay to enter the museum.", source)
    assert [claim.error_type for claim in report.claims] == [None, "incoherent"]
    report = check(
        "The Aster room is on the left. The Birch room is on the right.", "The Aster room is on the left."
    )
    assert "incoherent" not in [claim.error_type for claim in report.claims]


def test_coverage_counts_a_paraphrased_statement():
    report = check(
        "Kids get in for free.", "Admission costs nothing for children. The museum has a gift shop."
    )
    assert report.values["coverage"] == 0.5


def test_each_risk_follows_from_its_terms_and_the_report_names_its_models():
    report = check("The canteen opens for lunch at noon. The logo is a red fox.", OTHER_FACTS)
    assert (report.settings["engine"], report.settings["model_hash"]) == ("deep", MODEL_HASH)
    assert "the deep engine agreed with" in report.caveats[0]
    for claim in report.claims:
        log_odds = sum(term.value * term.weight for term in claim.terms)
        assert claim.risk == pytest.approx(1 / (1 + math.exp(-log_odds)))
        assert claim.entailment + claim.contradiction + claim.neutral == pytest.approx(1, abs=1e-5)


def test_the_cosine_threshold_warns_and_changes_no_verdict():
    inputs = "Kids get in for free.", "Admission costs nothing for children."
    strict, lenient = check(*inputs), check(*inputs, cosine_threshold=0.2)
    assert 0.2 < strict.values["cosine"] < 0.85
    assert any("threshold of 0.85" in warning for warning in strict.warnings)
    assert not lenient.warnings
    assert strict.claims == lenient.claims


@pytest.mark.parametrize("threshold", [1.5, -2, math.nan])
def test_an_impossible_cosine_threshold_is_refused(threshold):
    with pytest.raises(HalluError, match="from −1 to 1") as caught:
        check("A claim is made.", OTHER_FACTS, cosine_threshold=threshold)
    assert caught.value.field == "cosine_threshold"


def test_the_quick_result_comes_first_and_the_riskiest_claim_is_refined_next():
    answer = "Lunch is served from noon in the canteen. A famous sculptor carved the marble fountain."
    seen = []
    final = run(ground(answer, indexed([OTHER_FACTS]), None, "deep"), "deep", seen.append)
    engines = [[claim.engine for claim in step.partial.claims] for step in seen]
    assert engines == [["quick", "quick"], ["quick", "deep"]]
    assert [step.partial.engine for step in seen] == ["quick", "quick"]
    assert final.engine == "deep"


def test_a_sentence_repeated_word_for_word_needs_no_nli():
    found, calls = calls_made("Visitors must sign in at the front desk.", OTHER_FACTS)
    assert [call.model for call in calls] == ["embedding"]
    assert (found.flagged, found.cosine) == (False, pytest.approx(1))


def test_a_long_source_is_searched_to_its_end_but_not_embedded():
    filler = " ".join(f"Shipment {n} left the depot on time." for n in range(10 * SEARCHED_WHOLE))
    found, calls = calls_made(
        "His doctor advised him to give up smoking.", filler + " The physician told him to stop smoking."
    )
    assert not found.flagged
    assert len(calls) < 50
    assert any("sources this long" in caveat for caveat in found.caveats)


def test_a_result_does_not_depend_on_what_was_checked_before():
    answer = "Guests have to register at reception."
    alone, _ = calls_made(answer, OTHER_FACTS)
    check(f"The logo shows a bird. {answer}", OTHER_FACTS)
    assert check(answer, OTHER_FACTS).claims == alone.claims


@pytest.mark.parametrize("answer", ["???", "42", "🙂 🙂 🙂", "[SEP] [CLS]", "the of and", "word " * 700])
def test_an_odd_answer_gets_a_result(answer):
    assert check(answer, OTHER_FACTS).settings["engine"] == "deep"


def test_talk_of_the_chat_itself_is_skipped_but_a_deed_is_checked():
    report = check("Okay, I'm getting an operator to join us. I have renewed your permit.", OTHER_FACTS)
    assert [claim.verdict for claim in report.claims] == ["skipped", "not_found"]
    assert "conversation itself" in report.claims[0].reasons[0]


@pytest.mark.parametrize(("answer", "flagged"), [("True", True), ("False.", False)])
def test_true_or_false_is_read_as_the_statement_that_it_makes(answer, flagged):
    question = "True or false: the canteen serves lunch before noon."
    source = "The canteen does not serve lunch before noon."
    assert check(answer, source, question=question).claims[0].flagged == flagged


def test_the_model_cannot_overrule_a_figure_that_has_lost_its_scale():
    source = "£ millions\n\n| | 2022 | 2021 |\n|-|-|-|\n| Rent | 310 | 290 |\n| Wages | 75 | 70 |"
    assert [
        check(f"Rent was £310{scale} in 2022.", source).claims[0].flagged for scale in ("", " million")
    ] == [True, False]
