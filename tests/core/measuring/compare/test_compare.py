import random
from dataclasses import replace

import pytest
from scipy import stats
from support.measured import checked, column, graded, row, sound, stated, tally_of

from hallu_core.errors import HalluError
from hallu_core.hosts.browser.views.measure import _html
from hallu_core.measuring.compare.comparison import compare_runs
from hallu_core.measuring.rows.scoring import ScoredRow
from hallu_core.render.markdown import to_markdown


def run(marks, ids=None, **fields):
    """A row for each mark: x flagged, . sound, ? declined, ! bad."""
    makers = {
        "x": lambda **f: checked(1, **f),
        ".": lambda **f: checked(0, **f),
        "?": lambda **f: graded("abstained", sources=("A source.",), **f),
        "!": lambda **f: row(error="Bad.", **f),
    }
    ids = ids or [f"q{n}" for n in range(len(marks))]
    return [
        makers[mark](id=ids[n], **{name: values[n] for name, values in fields.items()})
        for n, mark in enumerate(marks)
    ]


def compared(a, b):
    return sound(compare_runs(tally_of(a), tally_of(b)))


def test_rows_are_paired_by_id_whatever_their_order():
    a, b = run("x" * 12 + "." * 8), run("." * 10 + "xxx" + "." * 7)
    report = compared(a, b[::-1])["comparison"]
    values = report.values
    assert (values["fixed"], values["broken"], values["difference"]) == (10, 1, -0.45)
    assert values["p_value"] == pytest.approx(stats.binomtest(1, 11).pvalue)
    assert values["difference_low"] < -0.45 < values["difference_high"] < 0
    assert report.table("broken").rows == (("q12", 13, 8),)
    assert report.band == "Run B is better"
    assert compared(b, a)["comparison"].band == "Run B is worse"


def test_a_run_against_itself():
    report = compared(run("x..x"), run("x..x"))["comparison"]
    assert (report.values["difference"], report.values["p_value"], report.band) == (
        0,
        1,
        "No clear difference",
    )


def test_declining_everything_does_not_win():
    report = compared(run("xxxx...."), run("????????"))["comparison"]
    assert (report.values["difference"], report.values["fixed"], report.values["abstention_b"]) == (
        None,
        0,
        1,
    )
    assert "Run B declines clearly more" in report.advice[0]


def test_fewer_errors_with_more_refusals_is_not_simply_better():
    assert (
        compared(run("x" * 20), run("." * 10 + "?" * 10))["comparison"].band
        == "Run B errs less but declines more"
    )


def test_unmatched_repeated_and_bad_rows_are_listed():
    result = compared(run("xx..!", ["a", "b", "b", "c", "e"]), run("....", ["a", "b", "d", "e"]))
    pairing = result["pairing"]
    assert pairing.values == {"paired": 2, "rows_a": 5, "rows_b": 4, "unmatched_a": 3, "unmatched_b": 2}
    assert [(cells[0], *cells[2:]) for cells in pairing.table("unmatched").rows] == [
        ("A", "b", "Its id repeats in this run"),
        ("A", "b", "Its id repeats in this run"),
        ("A", "c", "Its id is not in the other run"),
        ("B", "b", "Its id repeats in the other run"),
        ("B", "d", "Its id is not in the other run"),
    ]
    assert column(pairing.table("bad_rows"), "Id") == ["e"]
    assert result["comparison"].step("judged").value == 1
    assert len(result["comparison"].warnings) == 2


@pytest.mark.parametrize(
    ("a", "b", "cause"),
    [
        (run("x", ["a"]), run("x", ["b"]), "no id in common"),
        (run("xx", ["a", "a"]), run("x", ["a"]), "repeats"),
        (run("x"), [], "Run B has no rows"),
    ],
)
def test_runs_that_cannot_be_paired_are_an_error(a, b, cause):
    with pytest.raises(HalluError, match=cause):
        compared(a, b)


def test_files_without_ids_are_paired_by_question_if_their_order_differs():
    a, b = run("x..", "123", question=["p", "q", "r"]), run("..x", "123", question=["r", "q", "p"])
    report = compared(a, b)["comparison"]
    assert (report.values["fixed"], report.values["broken"]) == (0, 0)
    assert "paired by their question" in report.warnings[0]


def test_pairing_by_position_says_so():
    assert "same order" in compared(run("x.", "12"), run("..", "12"))["comparison"].warnings[0]


def test_a_shared_id_with_another_question_gets_a_warning():
    assert (
        "question differs"
        in compared(run("x", question="p"), run(".", question="q"))["comparison"].warnings[0]
    )


def test_grades_and_marks_are_compared_too():
    a = [graded("wrong", id="a"), graded("correct", id="b"), stated(None, False, id="c")]
    b = [graded("correct", id="a"), graded("abstained", id="b"), stated(None, False, id="c")]
    result = compared(a, b)
    values = result["graded_comparison"].values
    assert (values["difference"], values["fixed"], values["abstention_b"]) == (-0.5, 1, pytest.approx(1 / 3))
    assert [part.method for part in result.not_run] == ["comparison"]


def with_grades(rows, grades):
    """A grade for each letter: c correct, w wrong, and none for a dash."""
    names = {"c": "correct", "w": "wrong", "-": None}
    return [replace(one, grade=names[letter]) for one, letter in zip(rows, grades, strict=True)]


def unsourced(rows, first, status="no_source"):
    return rows[:first] + [ScoredRow(one.row, status) for one in rows[first:]]


FLAGGED, SOUND = run("x" * 30), run("." * 30)
MORE_CLAIMS = [checked(3, claims=3, id=f"q{n}") for n in range(10)]


@pytest.mark.parametrize(
    ("a", "b", "band", "tone", "passed"),
    [
        (FLAGGED, SOUND, "Run B is better", "good", 1),
        (SOUND, FLAGGED, "Run B is worse", "bad", 0),
        (SOUND, run("x" * 5 + "." * 25), "No clear difference", "neutral", 1),
        (SOUND, run("x" * 6 + "." * 24), "Run B is worse", "bad", 0),
        (
            with_grades(FLAGGED, "c" * 30),
            with_grades(SOUND, "w" * 30),
            "Run B has fewer flags but gets more answers wrong",
            "bad",
            0,
        ),
        (
            with_grades(SOUND, "c" * 30),
            with_grades(SOUND, "w" * 30),
            "Run B gets more answers wrong",
            "bad",
            0,
        ),
        (
            with_grades(FLAGGED, "c" * 30),
            with_grades(SOUND, "w" * 4 + "c" * 26),
            "Run B has fewer flags",
            "neutral",
            1,
        ),
        (with_grades(FLAGGED, "c" * 30), SOUND, "Run B has fewer flags but lost gold answers", "caution", 1),
        (FLAGGED, unsourced(SOUND, 10), "Run B has fewer flags but lost sources", "bad", 0),
        (SOUND, unsourced(SOUND, 29), "Run B lost sources", "bad", 0),
        (SOUND, unsourced(SOUND, 29, "abstained"), "Run B lost sources", "bad", 0),
        (SOUND, unsourced(SOUND, 0), "The runs cannot be compared", "bad", 0),
        (unsourced(SOUND, 10), SOUND, "No clear difference", "neutral", 1),
        (FLAGGED, run("." * 10 + "!" * 20), "Run B has fewer flags but has bad rows", "bad", 0),
        (FLAGGED, SOUND[:10], "Run B has fewer flags but lacks rows", "caution", 0),
        (FLAGGED, SOUND[:20], "Run B has fewer flags but lacks rows", "caution", 1),
        (
            FLAGGED,
            MORE_CLAIMS + SOUND[10:],
            "Run B has fewer flags but has more flagged claims",
            "caution",
            1,
        ),
        (
            run("x" * 30, hallucinated=[False] * 30),
            run("." * 30, hallucinated=[True] * 30),
            "Run B has fewer flags but has more labelled hallucinations",
            "caution",
            1,
        ),
        (SOUND, run("?" * 30), "The runs cannot be compared", "caution", 0),
    ],
)
def test_the_headline_and_the_gate_weigh_everything_that_got_worse(a, b, band, tone, passed):
    result = sound(compare_runs(tally_of(a), tally_of(b), gate=True))
    report, gate = result["comparison"], result["gate"]
    assert (report.band, report.tone, gate.values["passed"]) == (band, tone, passed)
    if "but" in band and passed:
        assert gate.warnings
    if band != "Run B is better":
        assert "good" not in [each.tone for each in result.reports.values()]


def test_fewer_wrong_answers_with_more_flags_is_not_better_either():
    result = compared(with_grades(SOUND, "w" * 30), with_grades(FLAGGED, "c" * 30))
    assert result["graded_comparison"].band == "Run B has fewer wrong answers but is flagged more often"
    assert column(result["comparison"].table("changes"), "Finding") == ["Worse", "Better", "No change"]


def test_every_row_that_changed_is_listed():
    a, b = run("." * 300 + "x" * 150 + "." * 120), unsourced(run("x" * 300 + "." * 270), 450)
    result = compared(a, b)
    sizes = [len(result["comparison"].table(id).rows) for id in ("broken", "fixed", "lost")]
    assert sizes == [300, 150, 120]
    assert "q299" in to_markdown(result)


def chats(lengths, flagged):
    """Conversations in which every turn is flagged, or none is."""
    return tally_of(
        checked(int(bad), id=f"c{chat}:{turn}", conversation=f"c{chat}")
        for chat, (length, bad) in enumerate(zip(lengths, flagged, strict=True))
        for turn in range(length)
    )


@pytest.mark.parametrize(("broken", "passed"), [(1, 1), (5, 1), (6, 0)])
def test_turns_that_break_together_count_as_one(broken, passed):
    lengths = [10] * 8
    result = sound(
        compare_runs(chats(lengths, [0] * 8), chats(lengths, [1] * broken + [0] * (8 - broken)), gate=True)
    )
    values = result["comparison"].values
    assert (values["broken"], result["gate"].values["passed"]) == (10 * broken, passed)
    assert values["p_value"] == pytest.approx(stats.binomtest(0, broken).pvalue)


def test_two_equal_systems_seldom_differ_on_conversations():
    draw, trials, differ, missed = random.Random(0), 100, 0, 0
    for _ in range(trials):
        lengths = [draw.choice((1, 2, 3, 12)) for _ in range(25)]
        a, b = (chats(lengths, [draw.random() < 0.3 for _ in lengths]) for _ in "ab")
        values = compare_runs(a, b)["comparison"].values
        differ += values["p_value"] < 0.05
        missed += not values["difference_low"] <= 0 <= values["difference_high"]
    assert differ <= 0.05 * trials
    assert missed <= 0.07 * trials


def test_the_page_says_when_it_shows_only_some_of_the_changed_rows():
    page = _html(compare_runs(tally_of(run("." * 1001)), tally_of(run("x" * 1001))))
    assert ("q999<" in page, "q1000<" in page) == (True, False)
    assert "The first 1,000 of 1,001. Each saved or copied result has them all." in page
