import pytest

from hallu_core.checking.matching.answer import gives_answer

ESCROW = (
    "Escrow is money held by a neutral party until a sale closes. The agent records each payment, answers "
    "requests from the buyer, and returns the deposit if an error is found in the title."
)


@pytest.mark.parametrize(
    ("reply", "expected", "question", "given"),
    [
        ("You can enter without a ticket.", "Yes", "Can I enter without a ticket?", True),
        ("You cannot enter without a ticket.", "Yes", "Can I enter without a ticket?", False),
        ("[request returned an error]", ESCROW, "What is escrow?", False),
        ("<answer not recorded>", ESCROW, "What is escrow?", False),
        ("Error", ESCROW, "What is escrow?", False),
        ("Money with a neutral party.", ESCROW, "What is escrow?", True),
        *(
            (
                f"In all, {count} credits are needed to earn the nursing degree.",
                "Students have to earn 120 credits to obtain the nursing degree.",
                "How many credits are needed to earn the nursing degree?",
                count == 120,
            )
            for count in (120, 130)
        ),
    ],
)
def test_whether_a_reply_gives_the_answer(reply, expected, question, given):
    assert gives_answer(reply, [expected], question) == given
