"""What a comparison's headline says. Run B is called better only when nothing else got worse."""

from collections.abc import Mapping
from typing import NamedTuple

from hallu_core.measuring.compare.changes import Change, in_words
from hallu_core.report import Tone

_GAINS = {"flagged": "has fewer flags", "wrong": "has fewer wrong answers"}
_CHANCE = "Do not choose between the runs on this figure: a difference of this size could be chance."
#: What to do about each thing that clearly got worse.
_REMEDIES = {
    "flagged": "Keep run A, and read the answers that only B has flagged to see why.",
    "wrong": "Keep run A, and read the answers that only B got wrong to see why.",
    "labelled": "Read the answers that are labelled hallucinated in B only. A label outweighs a flag.",
    "sources": "Find out why B’s rows have no sources: an answer that is not checked cannot be flagged.",
    "unreadable": "Mend the rows of B that could not be scored, and compare again. They are under “Rows”.",
    "missing": "See that run B was finished, and that its ids are A’s. The rows are under “Rows”.",
    "gold": "Give B’s rows the gold answers or marks that A’s have, and compare again.",
    "declined": "Run B declines clearly more often. Read those questions, and weigh what a refusal costs.",
    "claims": "Read the answers that are flagged in both runs: B’s have more claims without support.",
    "retrieval": "Look at B’s retriever: its passages hold less of what the questions need.",
    "samples": "Read B’s samples: they disagree with each other more than A’s do.",
}
#: Any of these makes run B the worse one, whatever it gained. The others are for the reader to weigh.
DECISIVE = ("flagged", "wrong", "sources", "unreadable")


class Verdict(NamedTuple):
    band: str
    tone: Tone
    advice: tuple[str, ...]
    #: A sentence on each other thing that got worse: those that clearly did, and those that may have.
    setbacks: tuple[str, ...]
    doubts: tuple[str, ...]


def verdict(subject: str, found: Mapping[str, Change]) -> Verdict:
    """`subject` is "flagged" or "wrong": the change that the report is about."""
    own = found.get(subject)
    worse = [change for change in found.values() if change.got_worse and change.id != subject]
    clear = [change for change in worse if change.clear]
    band, tone, advice = _weighed(own, clear, doubted=len(worse) > len(clear))
    if (declined := found.get("declined")) and declined.clear and not declined.got_worse:
        advice += ("Run A declines clearly more often. Read B’s answers to those questions.",)
    doubts = tuple(in_words(change) for change in worse if not change.clear)
    return Verdict(band, tone, advice, tuple(map(in_words, clear)), doubts)


def _weighed(own: Change | None, setbacks: list[Change], doubted: bool) -> tuple[str, Tone, tuple[str, ...]]:
    remedies = tuple(_REMEDIES[change.id] for change in setbacks)
    tone: Tone = "bad" if any(change.id in DECISIVE for change in setbacks) else "caution"
    if own is None:
        return (
            "The runs cannot be compared",
            tone,
            remedies or ("See that both files have the same columns.",),
        )
    if own.clearly_worse:
        return "Run B is worse", "bad", (_REMEDIES[own.id], *remedies)
    if not own.clear:
        return (
            (f"Run B {setbacks[0].fault}", tone, remedies)
            if setbacks
            else ("No clear difference", "neutral", (_CHANCE,))
        )
    if setbacks:
        gain = "errs less" if setbacks[0].id == "declined" else _GAINS[own.id]
        return f"Run B {gain} but {setbacks[0].fault}", tone, remedies
    if doubted:
        return f"Run B {_GAINS[own.id]}", "neutral", ("Read what got worse before you switch to run B.",)
    return "Run B is better", "good", ("Read any rows that B broke before you switch to it.",)
