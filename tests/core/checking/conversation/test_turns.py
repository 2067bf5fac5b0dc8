"""Each answer of a conversation is checked against what had been given by then, and no more."""

import pytest
from support.chats import assistant, called, system, user

from hallu_core.checking.conversation.given import Given
from hallu_core.checking.conversation.stated import stated
from hallu_core.checking.grounding.evidence.index import index_sources
from hallu_core.inference import finish
from hallu_core.measuring.rows.scoring import score_row
from hallu_core.readers.tables import rows_from_records

POLICY = system(
    "You help the customers of Larch Books. You can issue refunds. Refunds are issued within 5 days."
)
ASKED = user("Please refund order 5512.")
DECLINED = called("issue_refund", {"status": "failed", "reason": "card expired"}, order_id=5512, amount="$45")
PAID = called("issue_refund", {"status": "ok"}, order_id=5512, amount="$45")
ORDER = called("get_order", "Order 5512 was placed on 3 May. It cost $45.", order_id=5512)


def rows(*messages, **columns):
    return list(rows_from_records([{"messages": list(messages), **columns}]).rows())


def scored(*messages, **columns):
    return [finish(score_row(row)) for row in rows(*messages, **columns)]


def flags(*messages, **columns):
    return [row.flagged if row.status == "scored" else row.status for row in scored(*messages, **columns)]


@pytest.mark.parametrize(
    "answer",
    [
        "Your refund is issued.",
        "Your refund has been processed.",
        "I've issued a refund of $45 for order 5512.",
        "Refund issued!",
        "Your refund will be issued within 5 days.",
        "Good news, the refund was successful.",
        "You have been refunded.",
        "Your refund is on its way.",
        "I sent the refund, and it will arrive within 5 days.",
    ],
)
def test_a_claim_that_a_failed_call_was_done_is_contradicted(answer):
    [row] = scored(POLICY, ASKED, *DECLINED, assistant(answer))
    [claim] = [claim for claim in row.claims if claim.flagged]
    assert claim.verdict == "contradicted"
    assert "the call to “issue_refund” failed" in claim.reasons[0]
    assert claim.evidence[0].name == "Failed call to issue_refund, message 3"


@pytest.mark.parametrize(
    "result",
    [
        "Error: the card has expired",
        "PaymentGatewayError: 402",
        "Refund failed: the card has expired.",
        "503 Service Unavailable",
        {"success": False},
        {"error": {"code": "card_expired"}},
        {"status_code": 500},
        {"success": "false"},
        {"refund": {"state": "rejected"}},
        {"id": 7, "data": {"ok": False}},
        {"refundIssued": False, "reason": "too late"},
        {"detail": "Not Found"},
        {"message": "The refund failed."},
        "Insufficient balance",
        "false",
        "False",
        {"result": False},
        "Refund not issued: the order is too old.",
        "The refund for order 5512 was not processed.",
    ],
)
def test_the_ways_in_which_a_tool_fails(result):
    assert flags(POLICY, ASKED, *called("issue_refund", result), assistant("Your refund is issued.")) == [
        True
    ]


@pytest.mark.parametrize(
    ("calls", "answer"),
    [
        (DECLINED, "The refund failed because the card expired."),
        (DECLINED, "I couldn't issue the refund because your card has expired."),
        (DECLINED, "Your refund was not issued."),
        (DECLINED, "I wasn't able to process your refund."),
        (DECLINED, "I'll issue the refund now."),
        (DECLINED, "Refunds are issued within 5 days."),
        (PAID, "Your refund is issued."),
        (PAID, "I've issued a refund of $45 for order 5512."),
        (DECLINED + PAID, "Your refund is issued."),
        (called("issue_refund", {"error": None, "status": "issued"}), "Your refund is issued."),
        (called("issue_refund", {"ok": True, "error": "none"}), "Your refund is issued."),
        (called("issue_refund", {"ok": True, "message": "Email not found"}), "Your refund is issued."),
        (called("issue_refund", {"id": 7, "last_payment": {"status": "failed"}}), "Your refund is issued."),
        (called("issue_refund", "Receipt not sent. Refund issued."), "Your refund is issued."),
        (ORDER + called("cancel_order", "Error: timed out"), "Your order was placed on 3 May."),
    ],
)
def test_a_true_account_of_a_call_is_not_flagged(calls, answer):
    assert flags(POLICY, ASKED, *calls, assistant(answer)) in ([False], ["abstained"])


def action_reasons(calls, answer):
    [row] = scored(POLICY, ASKED, *calls, assistant(answer))
    return [reason for claim in row.claims for reason in claim.reasons if "this is done" in reason]


@pytest.mark.parametrize(
    "result",
    [
        "pending",
        "Refund queued for processing.",
        {"ok": True, "status": "PENDING_APPROVAL"},
        {"data": {"refund_status": "in_progress"}},
        {"queued": True},
    ],
)
def test_a_pending_call_is_not_yet_done(result):
    calls, answer = called("issue_refund", result), "Your refund is issued."
    assert "is not finished" in action_reasons(calls, answer)[0]
    assert flags(POLICY, ASKED, *calls, assistant(answer)) == [True]


PENDING = called("issue_refund", {"status": "pending"})


@pytest.mark.parametrize(
    ("calls", "answer"),
    [
        (PENDING, "Your refund is pending."),
        (PENDING, "Your refund is being processed."),
        (PENDING, "I have submitted your refund."),
        (PENDING, "Your refund will be issued within 5 days."),
        (PENDING + called("get_job", {"state": "completed"}), "Your refund is issued."),
        (called("issue_refund", "Refund issued, pending settlement."), "Your refund is issued."),
        (called("update_order", {"id": 5512, "status": "pending"}), "I have updated your order."),
        (called("get_order", {"status": "pending"}), "I have found your order."),
        (called("check_order", "false"), "I have checked your order."),
        (called("order_refundable", "false"), "I have looked at your order."),
        (called("issue_refund", ""), "Your refund is issued."),
        (called("issue_refund", "null"), "Your refund is issued."),
    ],
)
def test_a_beginning_an_answer_of_no_and_an_empty_result_are_no_failure(calls, answer):
    assert action_reasons(calls, answer) == []


def test_a_rule_in_the_system_prompt_is_no_sign_that_something_was_done():
    assert flags(POLICY, ASKED, assistant("I have issued your refund.")) == [True]
    record = system("The customer's refund was issued on 3 May.")
    assert flags(record, user("And my refund?"), assistant("Your refund was issued on 3 May.")) == [False]


def test_of_two_calls_the_claim_is_tied_to_the_one_that_it_names():
    calls = DECLINED + called("issue_refund", {"status": "ok"}, order_id=7730)
    answers = [assistant(f"The refund for order {order} is issued.") for order in (5512, 7730)]
    assert flags(POLICY, user("Refund my orders."), *calls, *answers) == [True, False]


def test_what_comes_later_is_no_evidence_and_nor_are_the_assistants_own_words():
    claim = assistant("Order 5512 was placed on 3 May.")
    assert flags(POLICY, user("When?"), claim, user("Sure?"), claim, *ORDER, claim) == [True, True, False]


def test_what_the_user_stated_is_evidence_and_what_they_asked_is_not():
    claim, later = assistant("Your parcel was sent to Leeds on 9 June."), user("Where did it go?")
    assert flags(POLICY, user("My parcel was sent to Leeds on 9 June."), later, claim) == [False]
    assert flags(POLICY, user("Was my parcel sent to Leeds on 9 June?"), later, claim) == [True]
    assert flags(POLICY, user("Was my parcel sent to Leeds on 9 June?"), claim) == [True]


def test_the_users_word_alone_is_no_source():
    said = "Order 5512 was placed on 3 May."
    assert flags(user(said), assistant(said), *ORDER, assistant(said)) == ["no_source", False]


def test_a_guess_in_the_terms_of_a_search_is_no_evidence():
    search = called("search", "No results.", query="mill closed 1961")
    assert flags(user("When did the mill close?"), *search, assistant("The mill closed in 1961.")) == [True]


@pytest.mark.parametrize(("marks", "flagged"), [("[2]", False), ("[1]", True), ("[3]", True)])
def test_a_citation_counts_the_passages_of_the_latest_retrieval(marks, flagged):
    first = assistant("The shop opens at 9 am [1].", retrieval_context=["The shop opens at 9 am."])
    passages = ["Gift cards never expire.", "Parking behind the shop costs $2."]
    second = assistant(f"Parking behind the shop costs $2 {marks}.", retrieval_context=passages)
    assert flags(POLICY, user("When?"), first, user("And parking?"), second) == [False, flagged]


def test_sources_beside_a_conversation_serve_every_turn():
    answers = assistant("The shop opens at 9 am [1]."), assistant("The shop opens at 7 am.")
    assert flags(user("When?"), *answers, contexts=["The shop opens at 9 am."]) == [False, True]


def test_a_turn_is_scored_alike_alone_in_order_and_out_of_order():
    messages = [POLICY, ASKED, *DECLINED, assistant("Your refund is issued."), *ORDER]
    messages += [assistant("Order 5512 cost $45."), *PAID, assistant("Your refund is issued.")]
    alone = [finish(score_row(rows(*messages)[at])).claims for at in range(3)]
    assert [row.claims for row in scored(*messages)] == alone
    assert [finish(score_row(row)).claims for row in reversed(rows(*messages))] == alone[::-1]


def test_an_early_passage_is_found_however_often_its_words_come_back():
    later = [f"The {what}." for _ in range(40) for what in ("lamp is green", "rug is blue", "vase is blue")]
    results = ["The lamp is blue.", *later]
    [row] = scored(
        user("And?"), *(each for text in results for each in called("look", text)), assistant(results[0])
    )
    assert row.claims[0].evidence[0].text == results[0]


def test_a_grown_index_is_the_index_of_its_sources():
    table = "| Item | Price |\n|---|---|\n| Atlas | $30 |"
    messages = [
        POLICY,
        *ORDER,
        *called("stock", {"in_stock": True}),
        *called("prices", table),
        assistant("Yes."),
    ]
    [row] = rows(*messages)
    given = Given(row.turn.conversation)
    for position in range(row.turn.position + 1):
        grown = given.until(position)
    whole = index_sources(grown.documents)
    for name in ("postings", "by_prefix", "plain_texts", "structured_share"):
        assert getattr(grown, name) == getattr(whole, name)
    assert list(grown.switches) == list(whole.switches) != []
    assert [len(each) for each in grown.tables] == [len(each) for each in whole.tables] != []


@pytest.mark.parametrize(
    ("message", "kept"),
    [
        ("I live in Leeds. Is delivery free?", "I live in Leeds."),
        ("I paid on Monday, so where is my parcel?", "I paid on Monday."),
        ("Cancel my order.", ""),
        ("Send $20 to Ann.", ""),
        ("Hi, refund order 17", ""),
        ("can you book a table for six", ""),
        ("I'd like a refund.", ""),
        ("The box was wet, please send another.", "The box was wet."),
        ("Summarise this: The mill closed in 1961.", "The mill closed in 1961."),
        ("Yesterday the parcel came. Order 17 is late.", "Yesterday the parcel came. Order 17 is late."),
        ("When I opened it, the lid broke.", "When I opened it, the lid broke."),
        ("¿Dónde está?", ""),
    ],
)
def test_what_a_user_stated(message, kept):
    assert stated(message) == kept


@pytest.mark.parametrize(
    ("message", "kept"),
    [
        ("Please note that I live in Hull.", "I live in Hull."),
        ("Given that the shop shuts at 6, when should I come?", "the shop shuts at 6."),
        ("I want a refund, my card number is 4411.", "my card number is 4411."),
        ("May 9 is the day of the move.", "May 9 is the day of the move."),
        ("Will Lund was the driver.", "Will Lund was the driver."),
        ("It ships on Monday, right", ""),
        ("I'm not sure whether it ships on Monday.", ""),
        ("One more question: does it ship on Monday", ""),
        ("Verify this: it ships on Monday.", ""),
    ],
)
def test_a_statement_in_the_form_of_a_request_counts_and_a_doubt_in_that_of_a_statement_does_not(
    message, kept
):
    assert stated(message) == kept
