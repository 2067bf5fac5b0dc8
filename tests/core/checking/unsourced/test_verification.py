import pytest
from support.replay import assert_replays

from hallu_core.checking.unsourced.prompts import Replies
from hallu_core.checking.unsourced.verification import verify
from hallu_core.errors import HalluError
from hallu_core.hosts.drivers import run

ENGINES = ["quick", pytest.param("deep", marks=pytest.mark.deep)]
DRAFT = (
    "The Tarn Bridge opened in 1932. Ida Brandt, a physician, designed it. "
    "It is 500 metres long and has no toll."
)
QUESTIONS = {
    "When did the Tarn Bridge open?": "1932",
    "Who designed the Tarn Bridge?": "Ida Brandt",
    "How long is the Tarn Bridge?": "500 metres",
    "Does the Tarn Bridge have a toll?": "no toll",
}
PLAIN = "\n".join(QUESTIONS)
QUOTING = "\n".join(f"{n}. {asked}\nDraft: {said}" for n, (asked, said) in enumerate(QUESTIONS.items(), 1))


def stage_of(engine="quick", **replies):
    stage = run(verify(DRAFT, "Tell me about the bridge.", Replies(**replies), engine), engine)
    if stage.report:
        assert_replays(stage.report.to_dict())
    return stage


def outcomes(stage):
    return [row[3].split()[0] for row in stage.report.table("questions").rows]


def test_the_chain_from_start_to_end():
    first = stage_of()
    assert (first.name, first.report) == ("plan", None)
    assert DRAFT in first.prompt
    second = stage_of(plan=QUOTING)
    assert second.name == "answers"
    assert all(asked in second.prompt and said not in second.prompt for asked, said in QUESTIONS.items())
    answers = "1. 1928\n2. Brandt\n3. 500 m\n4. No"
    third = stage_of(plan=QUOTING, answers=answers)
    assert (third.name, third.report.values) == ("revision", {"score": 0.25, "failed": 1, "questions": 4})
    assert "1928" in third.prompt
    last = stage_of(plan=QUOTING, answers=answers, revision="It opened in 1928.")
    assert (last.name, last.prompt, last.report.values) == ("done", None, third.report.values)
    assert last.report.table("revision").rows == (("It opened in 1928.",),)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("plan", [PLAIN, QUOTING], ids=["plain", "quoting"])
@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        (
            "It opened on 19 March 1932, after six years of work.\nIt was designed by Ida Brandt of Odense.\n"
            "About 0.5 km.\nThe bridge does not have a toll.",
            ["Confirms"] * 4,
        ),
        (
            "It opened in 1933.\nThe Tarn Bridge was designed by Carl Brandt.\n500 feet.\nYes, it does.",
            ["Differs"] * 4,
        ),
        (
            "It did not open in 1932.\nIda Brandt or Carl Holm.\nI don't know.\nIt has a toll.",
            ["Differs", "Differs", "The", "Differs"],
        ),
    ],
    ids=["confirming", "differing", "evading"],
)
def test_answers_are_compared_with_the_draft(engine, plan, answers, expected):
    assert outcomes(stage_of(engine, plan=plan, answers=answers)) == expected


def test_a_quotation_that_is_not_the_drafts_is_not_trusted():
    stage = stage_of(plan="1. When did the Tarn Bridge open?\nDraft: 1928", answers="1928")
    assert outcomes(stage) == ["Differs"]
    assert "closest sentence" in stage.report.warnings[0]


def test_a_narrower_place_confirms_and_a_neighbouring_one_does_not():
    draft = "Ann Holm was born in New York. Bo Lind was born in Lyon, France."
    plan, answers = "Where was Ann Holm born?\nWhere was Bo Lind born?", "Queens, New York\nNice, France"
    stage = run(verify(draft, None, Replies(plan, answers), "quick"), "quick")
    assert outcomes(stage) == ["Confirms", "Differs"]


def test_nothing_to_revise_ends_the_chain():
    assert stage_of(plan="Did the Tarn Bridge open in 1932?", answers="Yes.").name == "done"


@pytest.mark.deep
def test_the_deep_engine_accepts_other_words():
    replies = {"plan": "1. What was Ida Brandt's job?\nDraft: a physician", "answers": "A doctor."}
    assert outcomes(stage_of(**replies)) == ["Differs"]
    assert outcomes(stage_of("deep", **replies)) == ["Confirms"]


@pytest.mark.parametrize("replies", [{"answers": "1. 1932"}, {"plan": PLAIN, "revision": "Better."}])
def test_a_skipped_stage_is_refused(replies):
    with pytest.raises(HalluError) as raised:
        stage_of(**replies)
    assert raised.value.field == "verification"


RECEIPT = "Can you return items without a receipt?"


@pytest.mark.parametrize(
    ("draft", "question", "yes"),
    [
        ("You can return items without a receipt.", RECEIPT, True),
        ("You do not need a receipt to return items.", RECEIPT, True),
        ("You cannot return items without a receipt.", RECEIPT, False),
        ("You need a receipt to return items.", RECEIPT, False),
        ("Yes, you can return items without a receipt.", "Do you need a receipt to return items?", False),
        ("You can return items without a receipt.", "Can you return items?", True),
        ("You can return sale items but not food items.", "Can you return sale items?", True),
        ("You can return sale items but not food items.", "Can you return food items?", False),
        ("The drug is not approved but is safe.", "Is the drug safe?", True),
        ("Guests who have no ticket can enter.", "Can guests who have no ticket enter?", True),
        ("Smoking is not permitted.", "Is smoking allowed?", False),
        ("The shop is open on Sundays.", "Isn't the shop open on Sundays?", True),
        ("Sales fell in March.", "Did sales rise in March?", False),
        ("The ferry is unavailable in winter.", "Is the ferry available in winter?", False),
        ("No, the museum takes Mondays off.", "Does the museum open on Mondays?", False),
    ],
)
def test_a_closed_question_is_answered_by_what_the_draft_affirms_and_denies(draft, question, yes):
    def outcome(reply):
        return outcomes(run(verify(draft, None, Replies(question, reply), "quick"), "quick"))[0]

    assert (outcome("Yes"), outcome("No")) == (("Confirms", "Differs") if yes else ("Differs", "Confirms"))
    assert outcome(draft.removeprefix("Yes, ")) == "Confirms"


def test_a_quotation_cannot_drop_the_drafts_denial():
    replies = Replies(f"1. {RECEIPT}\nDraft: without a receipt", "Yes")
    stage = run(verify("You cannot return items without a receipt.", None, replies, "quick"), "quick")
    assert outcomes(stage) == ["Differs"]
