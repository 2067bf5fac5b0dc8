"""What the report on an answer against its sources says: its summary, advice, warnings and caveats."""

from collections import Counter
from collections.abc import Sequence

from hallu_core.checking.grounding.decide import Grounding
from hallu_core.checking.grounding.engines import ENGINES
from hallu_core.checking.grounding.evidence.index import SourceIndex
from hallu_core.checking.grounding.weights import read_data
from hallu_core.claims import Claim, EngineName
from hallu_core.text import asides
from hallu_core.text.lexicon import FUNCTION_WORDS

_NOT_TRUTH = (
    "“Not found” does not mean false, and “supported” does not mean true: the answer is compared with your "
    "sources and nothing else."
)
# English prose is about two fifths function words; an answer with almost none is in another language.
_ENGLISH_SHARE = 0.1
_ENOUGH_WORDS = 25


def summary(grounding: Grounding, claims: Sequence[Claim], overruled: int) -> str:
    verdicts = Counter(claim.verdict for claim in claims)
    checked = len(claims) - verdicts["skipped"]
    yours = f" You overruled the checker on {_counted(overruled)}." if overruled else ""
    if not checked:
        return _nothing_checked(grounding) + yours
    unsure = sum(claim.worth_a_look and not claim.flagged and not claim.ruled for claim in claims)
    if verdicts["supported"] == checked and any(claim.unconfirmed and claim.words_only for claim in claims):
        where = "the answer’s one claim" if checked == 1 else f"{checked} claims"
        return (
            f"No mismatch of words, figures or names was found in {where}. Meaning was not checked, "
            f"and this engine misses {_missed(grounding.engine)} subtle errors.{yours}"
        )
    if verdicts["supported"] == checked:
        subject = {1: "The answer’s one claim is", 2: "Both claims are"}.get(
            checked, f"All {checked} claims are"
        )
        return f"{subject} supported by the sources.{_worth_a_look(unsure, '')}{yours}"
    faults = [
        f"{count} {'is' if count == 1 else 'are'} {words}"
        for count, words in (
            (verdicts["contradicted"], "contradicted by the sources"),
            (verdicts["not_found"], "not found in the sources"),
        )
        if count
    ]
    if checked == 1:
        return f"The answer’s one claim{faults[0].removeprefix('1')}.{yours}"
    return f"Of {checked} claims, {' and '.join(faults)}.{_worth_a_look(unsure, ' more')}{yours}"


def _worth_a_look(count: int, more: str) -> str:
    return f" {count}{more} {'is' if count == 1 else 'are'} worth a look." if count else ""


def advice(grounding: Grounding, claims: Sequence[Claim]) -> tuple[str, ...]:
    if grounding.status == "no_source":
        return ("Add the text that the answer should rest on.",)
    flagged = [claim for claim in claims if claim.flagged]
    critical = sum(claim.severity == "critical" for claim in flagged)
    verdicts = {claim.verdict for claim in claims}
    invented = any(claim.error_type == "fabricated_entity" for claim in flagged)
    options = (
        (
            critical,
            f"Start with the {_counted(critical)} marked critical: errors on health, law or money do harm.",
        ),
        (
            "contradicted" in verdicts,
            "Correct or remove each contradicted claim. Its evidence shows what the source says.",
        ),
        (invented, "Look up each name and reference that is not in the sources before you repeat it."),
        ("not_found" in verdicts, "Find a source for each claim that was not found, or leave it out."),
        (
            any(claim.unconfirmed and claim.words_only for claim in claims),
            "Use the deep engine to have each claim read for its meaning.",
        ),
        (
            not flagged and "supported" in verdicts,
            "Read the evidence beside any claim that you will act on: the checker misses some errors.",
        ),
    )
    return tuple(words for applies, words in options if applies)


def source_warnings(grounding: Grounding, index: SourceIndex) -> list[str]:
    # A file that could not be read has no parts, and a notice of its own that gives the cause.
    blank = [document.name for document in index.documents if document.parts and document.blank]
    warnings = [f"{name} has no text, so nothing was checked against it." for name in blank if index.passages]
    if any(asides.CODE in claim.reasons for claim in grounding.claims):
        warnings.append("The answer holds code, which was not checked.")
    forms = [word.form for reading in grounding.readings if reading for word in reading.statement.words]
    english = sum(form in FUNCTION_WORDS for form in forms)
    if len(forms) >= _ENOUGH_WORDS and english < _ENGLISH_SHARE * len(forms):
        warnings.append("The answer does not read as English prose, so its risks are only a rough guide.")
    return warnings


def caveats(grounding: Grounding) -> tuple[str, ...]:
    return (track_record(grounding.engine), *grounding.caveats, _NOT_TRUTH)


def track_record(engine: EngineName) -> str:
    """How often an engine is right, from the file that bench/accuracy.py writes for it."""
    measured = read_data(ENGINES[engine].accuracy_file)
    return (
        f"On {measured['answers']} chatbot answers that people had checked (RAGTruth), the {engine} engine "
        f"agreed with them on {measured['agreement']:.0%}. It flagged {measured['recall']:.0%} of those that "
        f"had an unsupported claim, and {measured['precision']:.0%} of those that it flagged had one. "
        f"Of {measured['subtle_errors']} subtle errors that a model wrote and labelled, it caught "
        f"{measured['caught']:.0%}, and it flagged {measured['false_alarms']:.0%} of the true claims."
    )


def _missed(engine: EngineName) -> str:
    return f"about {round(10 * (1 - read_data(ENGINES[engine].accuracy_file)['caught']))} in 10"


def _nothing_checked(grounding: Grounding) -> str:
    if grounding.status == "no_source":
        return "There is no source text, so the answer was not checked."
    if any(asides.REFUSAL in claim.reasons for claim in grounding.claims):
        return "The answer declines to answer, so there is no claim to check."
    return "The answer makes no claim to check."


def _counted(count: int) -> str:
    return f"{count} claim{'' if count == 1 else 's'}"
