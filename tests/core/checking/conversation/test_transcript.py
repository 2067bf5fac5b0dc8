"""A conversation given as the answer is checked turn by turn, and reported as one."""

import json

import pytest
from support.chats import assistant, refund_chat, system, user
from support.command import run_here
from support.replay import assert_replays

import hallu_core
from hallu_core.errors import HalluError


def checked(messages, **options):
    return hallu_core.check(json.dumps(messages), **options)


@pytest.mark.parametrize("write", [json.dumps, repr, lambda chat: json.dumps({"messages": chat}, indent=1)])
def test_its_claims_are_those_of_its_rows_and_point_into_the_transcript(write):
    chat, rows = refund_chat(declined=True), []
    hallu_core.measure([{"messages": chat}], on_row=rows.append)
    result = hallu_core.check(write(chat))
    report = result["grounding"]
    assert_replays(report.to_dict())
    assert [(claim.verdict, claim.risk) for claim in report.claims] == [
        (claim["verdict"], claim["risk"]) for row in rows for claim in row["claims"]
    ]
    assert all(report.text[claim.start : claim.end] == claim.text for claim in report.claims)
    assert [claim.context for claim in report.claims if claim.flagged] == ["Assistant, turn 2"]
    assert [said.speaker for said in report.messages if said.failed] == ["Failed call to issue_refund"]
    assert (result.passed, checked(refund_chat(declined=False)).passed) == (False, True)


def test_sources_given_beside_it_serve_every_turn():
    chat = [user("When?"), assistant("The shop opens at 9 am [1].")]
    assert checked(chat, sources=["The shop opens at 9 am."]).passed
    assert not checked(chat, sources=["The shop opens at 7 am."]).passed


def test_a_turn_with_nothing_to_rest_on_keeps_it_from_passing():
    claim = assistant("The shop opens at 9 am.")
    result = checked([user("When?"), claim, system("The shop opens at 9 am."), claim])
    assert [claim.verdict for claim in result["grounding"].claims] == ["skipped", "supported"]
    assert "Not checked: 1 turn" in result.failure


def test_other_json_is_an_answer_like_any_other():
    answer = '[{"role": "manager", "name": "Ann"}]'
    assert hallu_core.check(answer, sources=["Ann is the manager."])["grounding"].text == answer


def test_what_is_for_one_answer_or_for_many_conversations_is_refused():
    with pytest.raises(HalluError, match="holds 2 conversations"):
        checked([{"messages": refund_chat(declined)} for declined in (True, False)])
    with pytest.raises(HalluError, match="This is a conversation"):
        checked(refund_chat(declined=True), samples=["No."])


@pytest.mark.parametrize("declined", [False, True])
def test_the_guard_needs_no_other_source(tmp_path, capfd, declined):
    (tmp_path / "chat.json").write_text(json.dumps(refund_chat(declined)))
    outcome = run_here(capfd, "check", "--answer", str(tmp_path / "chat.json"), "--fail-on-flag")
    assert (outcome.status, "issue_refund" in outcome.out) == (int(declined), declined)
