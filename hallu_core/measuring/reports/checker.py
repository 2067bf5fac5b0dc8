"""What a report that counts flags must say of the checker that raised them."""

from hallu_core.checking.grounding.report.wording import track_record
from hallu_core.measuring.rows.tally import Tally

_WORDS_ONLY = "The checker compared words, not meaning, so an answer without a flag may still be wrong."


def unseen(tally: Tally) -> tuple[str, ...]:
    """A sentence to stand beside the finding, so that a low rate does not read as a clean bill of health."""
    return () if tally.reads_meaning else (_WORDS_ONLY,)


def checker_limits(tally: Tally) -> tuple[str, ...]:
    return (*unseen(tally), track_record(tally.engine))


def next_check(tally: Tally) -> str:
    """How to learn what the checker missed."""
    label = "label a random sample of the answers, for a rate that allows for the checker’s mistakes"
    advice = label if tally.reads_meaning else f"run the deep engine, which reads meaning, or {label}"
    return f"Before you quote this rate, {advice}."
