"""Where the file itself shows that a certified threshold's assumptions may not hold."""

from hallu_core.measuring.reports.shares import counted, percent
from hallu_core.measuring.rows.records import UNKNOWN
from hallu_core.measuring.rows.tally import Tally

_ONE_EACH = (
    "Answers to one question are not independent, so the promise may be too strong: certify on one row for "
    "each question."
)
#: In a larger file, repeats are counted among about this many rows, chosen by their question.
_QUESTIONS_COMPARED = 20_000
#: A smaller share of repeats changes little, and may be only a clash of checksums.
_MANY_REPEATS = 0.01


def breaches(tally: Tally) -> tuple[str, ...]:
    return tuple(filter(None, (_repeats(tally), _graded_by_rule(tally), _left_out(tally))))


def _repeats(tally: Tally) -> str | None:
    conversations = (
        tally.conversations.sums((row.number, 0, 1) for row in tally.outcomes) if tally.conversations else []
    )
    if turns := sum(size for _, size in conversations if size > 1):
        return (
            f"{turns:,} of the rows share their conversation with another. Turns of one conversation are not "
            "independent, so the promise may be too strong: certify on one turn of each."
        )
    if repeats := tally.ids.repeats():
        return f"An earlier row has the same id in {counted(repeats, 'case')}. {_ONE_EACH}"
    every = len(tally.outcomes) // _QUESTIONS_COMPARED + 1
    questions = (tally.questions[row.number - 1] for row in tally.outcomes)
    asked = [question for question in questions if question and question % every == 0]
    repeated = 1 - len(set(asked)) / len(asked) if asked else 0
    if repeated < _MANY_REPEATS:
        return None
    return f"About {percent(repeated)} of the rows repeat an earlier row’s question. {_ONE_EACH}"


def _graded_by_rule(tally: Tally) -> str | None:
    unmarked = bytearray(len(tally) + 1)
    for graded in tally.graded:
        unmarked[graded.number] = graded.label == UNKNOWN
    count = sum(unmarked[row.number] for row in tally.outcomes)
    if not count:
        return None
    return (
        f"{count:,} of the {len(tally.outcomes):,} outcomes are Hallu’s grades against gold answers, and not "
        "a person’s. The promise is about what that grader calls wrong: to sign it off, mark the answers in "
        "a column “correct”."
    )


def _left_out(tally: Tally) -> str | None:
    if len(tally.outcomes) == len(tally):
        return None
    return (
        f"The promise rests on {len(tally.outcomes):,} of the file’s {len(tally):,} rows. The others were "
        "declined, or lack a confidence or an outcome, and it does not cover questions like them."
    )
