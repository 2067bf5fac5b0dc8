import pytest

from hallu_core.checking.unsourced.replies import Question, read_answers, read_questions
from hallu_core.errors import HalluError

WHEN, WHO = "When did it open?", "Who built it?"
ASKED = [Question(WHEN), Question(WHO)]


@pytest.mark.parametrize(
    "reply",
    [
        f"1. {WHEN}\n   Draft: 1932\n2. {WHO}\n   Draft: Ida Brandt",
        f"Sure! Here they are:\n\n1. **{WHEN}**\n\n   - *Draft:* “1932”\n\n2. **{WHO}**\n\n   - **Draft**: "
        "Ida Brandt\n\nShall I go on?",
        f"Q1: {WHEN} | Draft says: 1932\r\nQ2: {WHO} (Draft: Ida Brandt)\r\n",
        f"- {WHEN}\n- Draft: 1932\n- {WHO}\n- Draft: Ida Brandt",
        f"{WHEN}\nDraft: 1932\n\n{WHO}\nDraft: Ida Brandt",
        f"| # | Question | Draft |\n|---|---|---|\n| 1 | {WHEN} | 1932 |\n| 2 | {WHO} | Ida Brandt |",
        f'```json\n[{{"question": "{WHEN}", "draft": 1932}},'
        f'{{"question": "{WHO}", "draft": "Ida Brandt"}}]\n```',
        f"<think>1. What is asked?</think>\n### Question 1\n{WHEN}\nDraft: 1932\n---\n### Question "
        f"2\n{WHO}\nDraft: Ida Brandt",
    ],
)
def test_a_plan_with_the_drafts_answers(reply):
    assert read_questions(reply) == (Question(WHEN, "1932"), Question(WHO, "Ida Brandt"))


@pytest.mark.parametrize(
    "reply",
    [
        f"{WHEN}\n{WHO}",
        f"{WHEN} {WHO}",
        f"Ready?\n1) {WHEN}\n2) {WHO}\n\nWould you like more?",
        f"1. {WHEN}\n1. {WHO}",
        f"• {WHEN} (The draft has 1932.)\n• {WHO}",
        f"1. Dates\n   - {WHEN}\n2. People\n   - {WHO}",
        f"Dates:\n1. {WHEN}\n\nPeople:\n1. {WHO}",
        f'{{"questions": ["{WHEN}", "{WHO}"]}}',
    ],
)
def test_a_plan_of_questions_alone(reply):
    assert list(read_questions(reply)) == ASKED


@pytest.mark.parametrize(
    "reply",
    [
        "1. 1932.\n2. Ida Brandt",
        "1932.\nIda Brandt",
        "Here are the answers:\n\n1932.\n\nIda\nBrandt",
        "2) Ida Brandt\n1) 1932.",
        "Certainly.\n\n**1.** 1932.\n**2.** Ida Brandt\n\nThese come from memory.",
        f"1. **{WHEN}**\n\n   1932.\n\n2. **{WHO}**\n\n   Ida Brandt\n\nLet me know if you need more.",
        f"Q1: {WHEN}\nA1: 1932.\nQ2: {WHO}\nA2: Ida Brandt",
        f"Q: {WHEN}\nA: 1932.\nQ: {WHO}\nA: Ida Brandt",
        f"1. {WHEN} – 1932.\n2. {WHO} Answer: Ida Brandt",
        "- 1932.\n- Ida Brandt",
        f"| Question | Answer |\n|---|---|\n| {WHEN} | 1932. |\n| {WHO} | Ida Brandt |",
        '["1932.", "Ida Brandt"]',
        '{"1": "1932.", "2": "Ida Brandt"}',
        "1. 1932. 2. Ida Brandt",
        "1. 1932.\n2.\n```\nIda Brandt\n```",
    ],
)
def test_answers(reply):
    assert read_answers(reply, ASKED) == ("1932.", "Ida Brandt")


@pytest.mark.parametrize("answers", [("3.5 km", "-4 °C"), ("1:30 pm", "2"), ("12.", "40.")])
@pytest.mark.parametrize("layout", ["{}\n{}", "1. {}\n2. {}"])
def test_a_number_in_an_answer_is_no_list_mark(answers, layout):
    assert read_answers(layout.format(*answers), ASKED) == answers


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ("1. 1932", "2 questions, but the reply has 1 answer"),
        ("1. a\n2. b\n3. c", "the reply has 3 answers"),
        ("1. 1932\n3. Ida Brandt", "no item 2"),
        ("1. 1932\n2.", "Answer 2 is empty"),
        (f"1. {WHEN}\n2. {WHO}", "only repeats its question"),
    ],
)
def test_answers_that_do_not_pair_up_are_refused(reply, cause):
    with pytest.raises(HalluError, match=cause) as raised:
        read_answers(reply, ASKED)
    assert raised.value.field == "verification"


def test_a_plan_without_questions_is_refused():
    with pytest.raises(HalluError, match="No verification questions"):
        read_questions("The draft looks right to me.")
