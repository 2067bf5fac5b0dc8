"""Wording that faithful answers use, each beside the fault that must still be found."""

import pytest

from hallu_core.checking.grounding.check import ground_quickly
from hallu_core.checking.grounding.evidence.index import index_sources
from hallu_core.documents import Document


def read(answer, source, question=None):
    index = index_sources([Document.from_text(source, "source 1")])
    return ground_quickly(answer, index, question).readings[-1]


def kinds(answer, source, question=None):
    return {finding.kind for finding in read(answer, source, question).findings}


def new_words(answer, source, question=None):
    return [word.form for word in read(answer, source, question).missing]


@pytest.mark.parametrize(
    "opening",
    [
        "That said,",
        "On the plus side,",
        "Importantly, bear in mind that",
        "The main takeaway is that",
        "According to the handbook,",
        "**Parking:** The policy also warns that",
    ],
)
def test_words_that_steer_the_reader_are_not_new(opening):
    reading = read(f"{opening} visitors park in the crypt.", "Visitors park in the yard.")
    assert [word.form for word in reading.missing] == ["crypt"]
    assert opening.split()[-2] in reading.hypothesis


def test_the_same_words_count_where_they_assert_something():
    assert "side" in new_words("On the north side, visitors park in the yard.", "Visitors park in the yard.")


def test_a_name_after_steering_words_is_still_a_name():
    source = "Okoro says that the pump leaks."
    assert "name_missing" in kinds("According to Williams, the pump leaks.", source)
    assert new_words("Interestingly, Okoro says that the pump leaks.", source) == []


@pytest.mark.parametrize(
    ("short", "other", "source"),
    [
        ("CEO Ilse Roth", "CFO Ilse Roth", "Chief Executive Officer Ilse Roth"),
        ("the CEO", "the CTO", "the chief executive"),
        ("the RM", "the VP", "the regional manager"),
        ("Cllr Dunn", "Sgt Dunn", "Councillor Dunn"),
    ],
)
def test_a_short_form_of_the_sources_words_is_no_new_name(short, other, source):
    text = "The lease was signed by {}.".format
    assert kinds(text(short), text(source)) == set()
    assert "name_missing" in kinds(text(other), text(source))


def test_an_order_that_opens_with_a_rare_verb_names_nobody():
    assert kinds("Lubricate the ring with grease.", "Coat the ring with grease.") == set()


def test_what_users_tell_of_themselves_is_known_and_what_they_ask_is_not():
    answer, source = "You can claim the dinner in Munich.", "Staff can claim meals."
    assert new_words(answer, source, "I had dinner in Munich. Can I claim it?") == []
    assert "munich" in new_words(answer, source, "Can I claim the dinner in Munich?")
    assert "munich" in new_words(answer, source, "I think the dinner was in Munich. Can I claim it?")


def test_must_opposes_only_a_may_that_is_said_of_the_same_deed():
    source = "The trustee sends accounts to the guardian and may charge a fee."
    assert "opposite" not in kinds("The trustee must send accounts to the guardian.", source)
    assert "opposite" in kinds("The trustee must charge a fee.", source)


def test_free_is_no_opposite_of_another_party_paying():
    assert kinds("Return shipping is free.", "The maker pays for return shipping.") == set()
    assert "opposite" in kinds("Return shipping is free.", "Return shipping is paid.")


def test_a_word_with_un_says_not():
    assert "negation" not in kinds("Booking a seat is not needed.", "Booking a seat is unnecessary.")
    assert "negation" in kinds("Booking a seat is not needed.", "Booking a seat is needed.")


def test_only_a_list_has_new_items():
    source = "It causes fever and pain."
    assert read("It causes fever, nausea and pain.", source).signals["new_item"] > 0
    assert read("In toddlers, fever is caused by it.", source).signals["new_item"] == 0


def test_a_dropped_negation_counts_for_more_than_an_added_one():
    dropped = read("The grant covers travel by ferry, tram or taxi.", "The grant does not cover travel.")
    added = read("The grant never covers travel.", "The grant covers travel.")
    assert dropped.findings[0].strength > 1 > added.findings[0].strength
