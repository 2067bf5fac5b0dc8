"""The deep engine's words in a report: how often it is right, its limits, and cosine warnings."""

from collections.abc import Sequence

from hallu_core.checking.grounding.evidence.index import SourceIndex
from hallu_core.checking.grounding.evidence.premise import SEARCHED_WHOLE
from hallu_core.checking.grounding.report.wording import track_record
from hallu_core.claims import Claim

_LIMITS = (
    "The deep engine reads each claim against a few passages with a small NLI model. It can miss a subtle "
    "change of meaning, and can flag a correct sum or a conclusion drawn from many passages. Its models know "
    "English only.",
    "Cosine compares the claims with their nearest passages. It measures likeness of topic and wording, "
    "and cannot see a reversed meaning: “rose” and “fell” are very alike by it.",
)
_LONG_SOURCES = (
    "In sources this long, the search by meaning starts from passages that share a word or a synonym with "
    "the claim. A paraphrase that shares none may not be found."
)


def caveats(index: SourceIndex) -> tuple[str, ...]:
    long = [_LONG_SOURCES] if len(index.passages) > SEARCHED_WHOLE else []
    return (track_record("deep"), *_LIMITS, *long)


def cosine_warnings(whole: float, claims: Sequence[Claim], threshold: float) -> tuple[str, ...]:
    cosines = [claim.cosine for claim in claims if claim.cosine is not None]
    low = sum(value < threshold for value in cosines)
    subjects = [f"the whole answer ({whole:.2f})"] if whole < threshold else []
    if low and len(cosines) > 1:
        subjects.append(f"{low} of the {len(cosines)} claims")
    if not subjects:
        return ()
    return (
        f"Cosine with the nearest passages is below the threshold of {threshold:g} for "
        f"{' and '.join(subjects)}. That means different wording or topic, which need not be an error.",
    )
