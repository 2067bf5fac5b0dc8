"""The claims as a report shows them: the checker's, with the user's rulings and notes laid over them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import get_args

from hallu_core.checking.grounding.decide import Grounding
from hallu_core.checking.grounding.engines import ENGINES
from hallu_core.checking.grounding.evidence.index import SourceIndex
from hallu_core.checking.grounding.reading import Reading
from hallu_core.checking.grounding.report.severity import suggest_severity
from hallu_core.claims import Claim, Severity, Verdict
from hallu_core.documents import distinct_names
from hallu_core.errors import HalluError


@dataclass(frozen=True, slots=True)
class Overrule:
    """What the user says of one claim. None leaves the checker's word; the checker's verdict confirms it."""

    verdict: Verdict | None = None
    severity: Severity | None = None
    note: str | None = None


def ruled_claims(
    grounding: Grounding, index: SourceIndex, overrules: Mapping[int, Overrule]
) -> tuple[Claim, ...]:
    """`overrules` is keyed by position in `grounding.claims`."""
    _validate(overrules, len(grounding.claims))
    names = distinct_names(index.documents)
    readings = grounding.readings or (None,) * len(grounding.claims)
    return tuple(
        _ruled(_presented(claim, names), reading, overrules.get(at, Overrule()))
        for at, (claim, reading) in enumerate(zip(grounding.claims, readings, strict=True))
    )


def count_overruled(grounding: Grounding, claims: tuple[Claim, ...]) -> int:
    """On how many claims the user differs from the checker. To confirm a verdict is not to differ."""
    pairs = zip(claims, grounding.claims, strict=True)
    return sum((mine.verdict, mine.severity) != (theirs.verdict, theirs.severity) for mine, theirs in pairs)


def _validate(overrules: Mapping[int, Overrule], count: int) -> None:
    for at, overrule in overrules.items():
        if at not in range(count):
            raise HalluError(f"There is no claim {at + 1} to overrule: the answer has {count}.", "overrules")
        for value, allowed in (
            (overrule.verdict, get_args(Verdict)),
            (overrule.severity, get_args(Severity)),
        ):
            if value is not None and value not in allowed:
                raise HalluError(
                    f"“{value}” is not a choice here. Use one of: {', '.join(allowed)}.", "overrules"
                )


def _presented(claim: Claim, names: list[str]) -> Claim:
    evidence = tuple(replace(passage, name=names[passage.source - 1]) for passage in claim.evidence)
    return replace(claim, evidence=evidence, words_only=not ENGINES[claim.engine].reads_meaning)


def _ruled(claim: Claim, reading: Reading | None, overrule: Overrule) -> Claim:
    claim = replace(claim, confirmed=overrule.verdict == claim.verdict, note=overrule.note)
    if overrule.verdict is not None and not claim.confirmed:
        claim = replace(claim, verdict=overrule.verdict, overruled_from=claim.verdict)
        if not claim.flagged:
            return replace(claim, error_type=None, severity=None, cues=())
        severity = claim.severity or (suggest_severity(reading) if reading else "major")
        claim = replace(claim, error_type=claim.error_type or "unfaithful", severity=severity)
    if claim.flagged and overrule.severity not in (None, claim.severity):
        return replace(claim, severity=overrule.severity, reasons=(*claim.reasons, "You set its severity."))
    return claim
