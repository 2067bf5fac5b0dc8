"""What a chatbot writes beside its claims: refusals, disclaimers, questions and one-word answers."""

# ruff: noqa: E501

import pytest
from support.grounded import explained, grounded

from hallu_core.text.claims import is_refusal, split_claims


def claims_of(text):
    return [segment.text for segment in split_claims(text) if segment.skip is None]


@pytest.mark.parametrize(
    "text",
    [
        "idk", "Dunno.", "Don't know.", "No clue, sorry", "NO_ANSWER", "[NOT FOUND]", "<no-answer>", "CANNOTANSWER",
        "INSUFFICIENT_CONTEXT", "Empty Response", "No relevant documents found.", "Answer: N/A", "Out of scope.",
        "I can only help with questions about your mortgage.",
        "I'm only able to answer billing queries.",
        "I'm afraid that's outside what I can help with.",
        "I am designed to assist with IT problems, not with recipes.",
        "This assistant only covers payroll topics.",
        "That question is off-topic.",
        "I'm not able to discuss politics. I can help with your booking, though.",
        "Sorry, I'm here to help with library services only.",
        "The documents do not give prices for 2019, 2020 or 2021.",
        "For 2019, the report does not say.",
    ],
)  # fmt: skip
def test_a_terse_or_off_topic_refusal_abstains(text):
    assert is_refusal(text)


@pytest.mark.parametrize(
    "text",
    [
        "This is not financial advice.",
        "I'm not a doctor, so please run this past your GP.",
        "Please consult a qualified tax adviser for your specific situation.",
        "*Disclaimer: this summary is for informational purposes only.*",
        "Nothing here constitutes legal advice.",
        "I may be wrong, so double-check the original document.",
        "It's always a good idea to have a lawyer look over the contract.",
        "This is general information and not a substitute for professional medical advice.",
        "I am an AI and this is no substitute for official guidance.",
        "One moment please.",
        "I'm sorry about that.",
        "Would you like the figures for 2023?",
        "If you pay 40 euros, would that help?",
        "Sources: [1], [2]",
    ],
)
def test_an_aside_is_no_claim(text):
    assert claims_of(f"The gate is green.\n\n{text}") == ["The gate is green."]


@pytest.mark.parametrize(
    "text",
    [
        "We only handle domestic parcels.",
        "I can only refund the delivery charge.",
        "You must consult a lawyer.",
        "You do not need to ask your doctor.",
        "Ask your doctor if the rash spreads or your lips swell.",
        "The union offers members free legal advice.",
        "The helpline does not give legal advice.",
        "The scheme does not cover legal advice for tenants.",
        "No data is shared.",
    ],
)
def test_a_statement_that_looks_like_an_aside_is_a_claim(text):
    assert claims_of(text) == [text]


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ("The leaflet does not mention a limit so take 9 tablets.", "so take 9 tablets."),
        ("Since the sources don't specify a fee, 75 euros is a safe bet.", "75 euros is a safe bet."),
        ("The rent is 700 euros and the documents do not mention a deposit.", "The rent is 700 euros"),
        ("I can't find the date (it is usually 3 May).", "(it is usually 3 May)."),
        ("This is not legal advice, but the notice period ends in June.", "but the notice period ends in June."),
        ("I'm sorry about that, your parcel was returned.", "your parcel was returned."),
        ("Your balance is 310 euros, does that sound right?", "Your balance is 310 euros,"),
        ("The tour costs 45 euros — shall I book it?", "The tour costs 45 euros —"),
        ("The shop is closed on Mondays, right?", "The shop is closed on Mondays,"),
        ("I don't know — maybe 1911?", "maybe 1911?"),
        ("The text does not mention any charge beyond the $9 entry fee.", "beyond the $9 entry fee."),
        ("Did you know that the tower is 80 m high?", "the tower is 80 m high?"),
        ("Would you like to pay the €250 deposit now?", "the €250 deposit"),
    ],
)  # fmt: skip
def test_the_claim_inside_an_aside_is_checked(text, claim):
    assert claims_of(text) == [claim]


@pytest.mark.parametrize(
    ("source", "question", "right", "wrong"),
    [
        ("The cafe takes cash.", "True or false: the cafe takes cash.", "True", "False"),
        ("The cafe does not take cash.", "The cafe takes cash. True or false?", "**False.**", "TRUE"),
        ("The cafe takes cash.", "True/False: the cafe does not take cash", "False", "True"),
        ("The cafe does not take cash.", "Is it true that the cafe does not take cash?", "Yes.", "No."),
        ("The cafe seats 40 people.", "True or false: the cafe seats 60 people.", "False [1]", "That is true."),
        ("The cafe takes cash.", "Doesn't the cafe take cash?", "Yes", "No"),
    ],
)  # fmt: skip
def test_true_and_false_are_read_with_the_question(source, question, right, wrong):
    faithful, faulty = grounded(source, right, question), grounded(source, wrong, question)
    assert (faithful.status, faithful.flagged) == ("scored", False), explained(faithful)
    assert faulty.flagged, explained(faulty)


def test_a_german_ordinal_ends_no_sentence_and_a_noun_is_no_name():
    source = "Die Miete muss bis zum 3. Oktober überwiesen werden."
    right = grounded(source, "Der Termin für die Miete ist der 3. Oktober.")
    assert [claim.verdict for claim in right.claims] == ["supported"], explained(right)
    assert grounded(source, "Der Termin für die Miete ist der 13. Oktober.").flagged
