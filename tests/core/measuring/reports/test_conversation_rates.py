"""Rates by turn and by conversation, whose intervals allow for the turns of one being alike."""

import random

import pytest
from scipy.stats import binomtest
from support.chats import assistant, refund_chat, system, user
from support.command import json_lines, run_here
from support.replay import assert_replays

import hallu_core
from hallu_core.hosts.parallel import _batches
from hallu_core.readers.tables import rows_from_records
from hallu_core.stats.clustered import corrected_wilson, design_effect

FACT, ERROR = "The fee is 30 euros.", "The fee is 90 euros."


def chat(*answers):
    return {
        "messages": [
            system(FACT),
            *(each for answer in answers for each in (user("Fee?"), assistant(answer))),
        ]
    }


def test_rates_by_turn_and_by_conversation():
    unsourced = {"messages": [user("Fee?"), assistant(FACT)]}
    single = {"response": ERROR, "sources": [FACT]}
    result = hallu_core.measure([chat(FACT, ERROR, ERROR), chat(FACT), chat(FACT, FACT), unsourced, single])
    report = result["conversations"]
    assert_replays(report.to_dict())
    assert (report.values["rate"], report.values["turn_rate"]) == pytest.approx((1 / 3, 2 / 6))
    assert result["hallucination"].values["rate"] == pytest.approx(3 / 7)
    assert report.table("worst").rows == ((2, "1", 3, 2, 2),)
    assert [row[:3] for row in report.table("by_turn").rows] == [
        ("Turn 1", 3, 0),
        ("Turn 2", 2, 1),
        ("Turn 3", 1, 1),
    ]
    assert "1 conversation in which no turn was checked and 1 answer" in report.warnings[0]


def test_turns_that_are_all_alike_count_as_one_whether_logged_whole_or_row_by_row():
    answers = [ERROR] * 3 + [FACT] * 9
    flat = [{"session_id": n, "response": answer, "sources": [FACT]} for n, answer in enumerate(answers)] * 4
    expected = binomtest(3, 12).proportion_ci(method="wilsoncc")
    for rows in ([chat(*[answer] * 4) for answer in answers], flat):
        result = hallu_core.measure(rows, max_rate=0.5)
        for report in (result["hallucination"], result["gate"]):
            assert_replays(report.to_dict())
            assert (report.step("rate_low").value, report.step("rate_high").value) == pytest.approx(expected)


@pytest.mark.parametrize(("count", "rate", "alike"), [(8, 0.3, 0.8), (40, 0.05, 0.5), (40, 0.2, 0.05)])
def test_the_interval_by_turn_covers_the_true_rate(count, rate, alike):
    generator, weight, covered, trials = random.Random(0), 1 / alike - 1, 0, 500
    for _ in range(trials):
        own = [generator.betavariate(rate * weight, (1 - rate) * weight) for _ in range(count)]
        sizes = [generator.randint(1, 12) for _ in own]
        hits = [
            sum(generator.random() < share for _ in range(size))
            for share, size in zip(own, sizes, strict=True)
        ]
        effect = design_effect(zip(hits, sizes, strict=True))
        low, high = corrected_wilson(sum(hits) / effect, sum(sizes) / effect)
        covered += low <= rate <= high
    assert covered / trials >= 0.93


def test_many_independent_turns_are_not_taken_for_alike():
    generator = random.Random(0)
    assert design_effect((sum(generator.random() < 0.2 for _ in range(10)), 10) for _ in range(400)) < 1.2


def test_a_conversation_goes_to_one_worker_whole():
    rows = rows_from_records([chat(*[FACT] * 150)] * 3).rows()
    assert [len(batch) for batch in _batches(rows, "quick")] == [300, 150]


def test_saved_rows_measure_as_the_log_did(tmp_path, capfd):
    log, saved = tmp_path / "log.jsonl", tmp_path / "saved.csv"
    log.write_text(json_lines([{"messages": refund_chat(declined)} for declined in (True, False, False)]))
    assert run_here(capfd, "measure", str(log), "--rows", str(saved)).status == 0
    first, again = ([], [])
    values = [
        hallu_core.measure(path, on_row=lines.append)["conversations"].values
        for path, lines in ((log, first), (saved, again))
    ]
    assert values[0] == values[1]
    assert [line | {"place": ""} for line in first] == [line | {"place": ""} for line in again]
