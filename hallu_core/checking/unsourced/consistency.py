"""An answer against other samples from the same model: self-consistency and semantic entropy.

A claim's risk is its mean lack of support in the samples (SelfCheckGPT, Manakul et al. 2023). Entropy is over
groups of one meaning, the answer among them (Farquhar et al. 2024). A model can be consistently wrong.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

from hallu_core.checking.grounding.engines import ENGINES
from hallu_core.checking.unsourced.entropy import entropy
from hallu_core.checking.unsourced.meaning import group_by_meaning
from hallu_core.checking.unsourced.support import Support, read_supports
from hallu_core.claims import Claim, Cue, EngineName, Evidence, Verdict
from hallu_core.errors import HalluError
from hallu_core.inference import Job, Progress, announce
from hallu_core.limits import MAX_SAMPLES
from hallu_core.text.claims import Segment, count_words, is_refusal, split_claims
from hallu_core.trace import stable

#: A claim is flagged when its mean lack of support is above this.
THRESHOLD = 0.5
_QUOTED_SAMPLES = 3
#: Of two answers this short, one that does not bear the other out says something else.
_BARE_WORDS = 4


@dataclass(frozen=True, slots=True)
class Consistency:
    """Positions count the answer as 0 and the samples from 1. Blank samples are in no group."""

    claims: tuple[Claim, ...]
    #: For each claim, its support in each sample; empty for a skipped one.
    supports: tuple[tuple[float, ...], ...]
    #: The positions in each group of one meaning, the answer's group first.
    meanings: tuple[tuple[int, ...], ...]
    #: Each group's size, or its sequence probabilities relative to the likeliest sample's.
    weights: tuple[float, ...]

    @property
    def groups(self) -> int:
        return len(self.meanings)

    @property
    def shares(self) -> tuple[float, ...]:
        return tuple(weight / math.fsum(self.weights) for weight in self.weights)

    @property
    def entropy(self) -> float:
        return stable(entropy(self.shares))

    def to_dict(self) -> dict[str, Any]:
        """The `consistency` object of a scored row."""
        claims = [
            {"start": claim.start, "end": claim.end, "risk": claim.risk}
            for claim in self.claims
            if claim.risk is not None
        ]
        return {"entropy": self.entropy, "groups": self.groups, "claims": claims}


def check_consistency(
    answer: str,
    samples: Sequence[str],
    question: str | None,
    engine: EngineName,
    sample_logprobs: Sequence[float] | None = None,
) -> Job[Consistency]:
    """`sample_logprobs` has the log-probability of the whole answer, and then of each sample."""
    _require_samples(samples, sample_logprobs)
    texts = {0: answer} | {n: sample for n, sample in enumerate(samples, 1) if sample.strip()}
    positions = list(texts)
    groups = yield from group_by_meaning(list(texts.values()), question, engine)
    meanings = tuple(tuple(positions[n] for n in group) for group in groups)
    segments = split_claims(answer)
    checked = [segment for segment in segments if segment.skip is None]
    supports: dict[Segment, dict[int, Support]] = {segment: {} for segment in segments}
    for done, n in enumerate(positions[1:]):
        yield from announce(Progress("Comparing the claims with the samples", done, len(positions) - 1))
        found = yield from read_supports(checked, texts[n], question, engine)
        for segment, support in zip(checked, found, strict=True):
            supports[segment][n] = (
                _of_whole(support, segment.text, texts[n], n in meanings[0]) if len(checked) == 1 else support
            )
    return Consistency(
        tuple(_claim(segment, supports[segment], engine) for segment in segments),
        tuple(tuple(support.share for support in supports[segment].values()) for segment in segments),
        meanings,
        _weights(meanings, sample_logprobs),
    )


def _of_whole(support: Support, claim: str, sample: str, same_meaning: bool) -> Support:
    """Where the claim is the whole answer, a sample that means the same bears it out, in whatever words."""
    if same_meaning:
        return Support(1.0, False, support.closest)
    bare = max(count_words(claim), count_words(sample)) <= _BARE_WORDS and not is_refusal(sample)
    return replace(support, differs=support.differs or bare)


def _claim(segment: Segment, supports: dict[int, Support], engine: EngineName) -> Claim:
    if segment.skip:
        return Claim(
            segment.start, segment.end, segment.text, "skipped", None, (segment.skip,), engine=engine
        )
    risk = stable(1 - fmean(support.share for support in supports.values()))
    agree = sum(support.share >= THRESHOLD for support in supports.values())
    differ = sum(support.share < THRESHOLD and support.differs for support in supports.values())
    silent = len(supports) - agree - differ
    verdict: Verdict = (
        "supported" if risk <= THRESHOLD else "contradicted" if differ >= max(silent, 1) else "not_found"
    )
    flagged = verdict != "supported"
    # A flagged claim is shown beside the samples that differ, and any other beside those that agree.
    ranked = sorted(supports.items(), key=lambda item: (flagged and not item[1].differs, -item[1].share))
    evidence = [Evidence(n, f"sample {n}", None, support.closest) for n, support in ranked if support.closest]
    return Claim(
        segment.start,
        segment.end,
        segment.text,
        verdict,
        risk,
        (_tally(agree, differ, silent),),
        tuple(evidence[:_QUOTED_SAMPLES]),
        _common_cues(list(supports.values()), segment.start) if flagged else (),
        engine=engine,
        words_only=not ENGINES[engine].reads_meaning,
    )


def _common_cues(supports: Sequence[Support], offset: int) -> tuple[Cue, ...]:
    """The names and values that most samples lack or change."""
    counts = Counter(span for support in supports for span in {(cue.start, cue.end) for cue in support.cues})
    return tuple(
        Cue(offset + start, offset + end)
        for (start, end), count in sorted(counts.items())
        if 2 * count > len(supports)
    )


def _tally(agree: int, differ: int, silent: int) -> str:
    total = agree + differ + silent
    if total == 1:
        return (
            f"The other sample {'agrees' if agree else 'says otherwise' if differ else 'does not say this'}."
        )
    if silent == total:
        return f"None of the {total} other samples says this."
    if total in (agree, differ):
        every = "Both" if total == 2 else f"All {total}"
        return f"{every} other samples {'agree' if agree else 'say otherwise'}."
    counts = (
        (agree, "agrees", "agree"),
        (differ, "says otherwise", "say otherwise"),
        (silent, "does not say this", "do not say this"),
    )
    said = ", ".join(f"{count} {one if count == 1 else many}" for count, one, many in counts if count)
    return f"Of the {total} other samples, {said}."


def _weights(meanings: Sequence[Sequence[int]], logprobs: Sequence[float] | None) -> tuple[float, ...]:
    if logprobs is None:
        return tuple(len(group) for group in meanings)
    # Relative to the likeliest, since the probability of a long text is too small for a float.
    top = max(logprobs[n] for group in meanings for n in group)
    return tuple(
        stable(math.fsum(math.exp(max(logprobs[n] - top, -700)) for n in group)) for group in meanings
    )


def _require_samples(samples: Sequence[str], logprobs: Sequence[float] | None) -> None:
    if not any(sample.strip() for sample in samples):
        raise HalluError(
            "The samples are empty. Give at least one other answer to the same question.", "samples"
        )
    if len(samples) > MAX_SAMPLES:
        raise HalluError(
            f"There are {len(samples):,} samples, and the limit is {MAX_SAMPLES}. Five to twenty are enough.",
            "samples",
        )
    if logprobs is not None and len(logprobs) != len(samples) + 1:
        raise HalluError(
            f"Give {len(samples) + 1} log-probabilities, one for the answer and then one for each sample, "
            f"not {len(logprobs)}.",
            "samples",
        )
    if logprobs is not None and not all(-math.inf < value <= 0 for value in logprobs):
        raise HalluError(
            "A log-probability must be a number that is 0 or less. Give logarithms, not probabilities.",
            "samples",
        )
