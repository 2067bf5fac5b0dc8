"""The report on an answer against its sources, with the user's own verdicts where they have given any.

Faithfulness is supported ÷ checked claims, as in RAGAS (Es et al. 2023). It says whether the answer keeps to
its sources, not whether the sources are right.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from types import MappingProxyType

from hallu_core.checking.grounding.decide import Grounding
from hallu_core.checking.grounding.engines import ENGINES
from hallu_core.checking.grounding.evidence.index import SourceIndex
from hallu_core.checking.grounding.report.coverage import reflected_passages
from hallu_core.checking.grounding.report.rulings import Overrule, count_overruled, ruled_claims
from hallu_core.checking.grounding.report.tables import grounding_tables
from hallu_core.checking.grounding.report.wording import advice, caveats, source_warnings, summary
from hallu_core.claims import Claim
from hallu_core.report import Report, Step, Tone
from hallu_core.trace import Trace

_NOTHING_TO_CHECK = {
    "abstained": "the answer makes no claim to check",
    "no_source": "there is no source to check against",
    "scored": "every claim is marked as no claim",
}


def grounding_report(
    grounding: Grounding, index: SourceIndex, overrules: Mapping[int, Overrule] = MappingProxyType({})
) -> Report:
    """`overrules` is keyed by position in `grounding.claims`."""
    claims = ruled_claims(grounding, index, overrules)
    readings = grounding.readings or (None,) * len(claims)
    checked = [
        (claim, each)
        for claim, each in zip(claims, readings, strict=True)
        if each and claim.verdict != "skipped"
    ]
    reflected = reflected_passages(checked, grounding.entailed)
    trace = Trace()
    faithfulness, score, density = _claim_figures(trace, grounding, claims)
    coverage = _coverage(trace, grounding, len(reflected), len(index.passages))
    figures = [faithfulness, _risk(trace, grounding), coverage, score, density]
    # A share of matching words would read as a mark for the answer, so the flags are the headline.
    by_words = faithfulness.value is not None and not ENGINES[grounding.engine].reads_meaning
    if by_words:
        figures.insert(0, trace.count("flags", "Claims flagged", sum(claim.flagged for claim in claims)))
    if grounding.cosine is not None:
        label = "Cosine with sources"
        figures.append(trace.named("cosine", label, "embedding cosine", grounding.cosine))
    changed = count_overruled(grounding, claims)
    if changed:
        figures.append(trace.count("overruled", "Claims on which you overruled the checker", changed))
    return Report(
        method="grounding",
        title=f"The {'conversation' if grounding.messages else 'answer'} against its sources",
        kind="judgement",
        summary=summary(grounding, claims, changed),
        steps=trace.steps,
        figures=tuple(step.id for step in figures),
        higher_is_worse=by_words,
        tone=_tone(claims),
        advice=advice(grounding, claims),
        warnings=(*source_warnings(grounding, index), *grounding.warnings),
        caveats=caveats(grounding),
        text=grounding.answer,
        claims=claims,
        messages=grounding.messages,
        tables=grounding_tables(grounding, checked, index, reflected),
        settings={"engine": grounding.engine, "flag_threshold": grounding.threshold, **grounding.settings},
    )


def _claim_figures(trace: Trace, grounding: Grounding, claims: Sequence[Claim]) -> list[Step]:
    """Faithfulness, the grounding score and span density."""
    why = _NOTHING_TO_CHECK[grounding.status]
    verdicts = Counter(claim.verdict for claim in claims)
    yours = ", with your verdicts" if any(claim.overruled_from for claim in claims) else ""
    supported = trace.count("supported", f"Supported claims{yours}", verdicts["supported"])
    contradicted = trace.count("contradicted", f"Contradicted claims{yours}", verdicts["contradicted"])
    not_found = trace.count("not_found", f"Claims not found{yours}", verdicts["not_found"])
    count = trace.add("checked", "Claims checked", supported, contradicted, not_found, unit="count")
    faithfulness = trace.divide("faithfulness", f"Faithfulness{yours}", supported, count, "share", why)
    method = "sum over the checked claims of 1 − risk" + (
        ", or of 1 or 0 for a verdict of yours" if yours else ""
    )
    support = trace.named("support", "Total support", method, math.fsum(map(_support, claims)))
    score = trace.divide("grounding_score", f"Grounding score{yours}", support, count, "share", why)
    flagged = trace.count(
        "flagged_characters",
        "Characters in flagged claims",
        sum(_printed(claim.text) for claim in claims if claim.flagged),
    )
    length = trace.count(
        "characters", "Characters checked, without spaces", _answered(grounding) if count.value else 0
    )
    return [
        faithfulness,
        score,
        trace.divide("span_density", f"Text flagged{yours}", flagged, length, "share", why),
    ]


def _answered(grounding: Grounding) -> int:
    own = [grounding.answer[said.start : said.end] for said in grounding.messages if said.role == "assistant"]
    return sum(map(_printed, own or [grounding.answer]))


def _printed(text: str) -> int:
    """Characters other than spaces, so that the way a file was saved does not change a figure."""
    return sum(map(len, text.split()))


def _support(claim: Claim) -> float:
    if claim.overruled_from or claim.risk is None:
        return float(claim.verdict == "supported")
    return 1 - claim.risk


def _coverage(trace: Trace, grounding: Grounding, reflected: int, statements: int) -> Step:
    label = "Source coverage"
    if grounding.status != "scored":
        return trace.named(
            "coverage", label, "not computed", None, unit="share", reason=_NOTHING_TO_CHECK[grounding.status]
        )
    top = trace.count("reflected", "Source statements that the answer reflects", reflected)
    return trace.divide(
        "coverage", label, top, trace.count("statements", "Source statements", statements), "share"
    )


def _risk(trace: Trace, grounding: Grounding) -> Step:
    """The logistic function of the answer's terms, spelled out. It stays the checker's own figure."""
    label = "Risk of an unsupported claim"
    if grounding.risk is None:
        return trace.named(
            "risk", label, "not computed", None, unit="share", reason=_NOTHING_TO_CHECK[grounding.status]
        )
    products = []
    for number, term in enumerate(grounding.terms):
        value = trace.named(
            f"signal_{number}", term.label, "from the claims’ risks" if number else "always 1", term.value
        )
        weight = trace.constant(f"weight_{number}", "Its weight", term.weight, "fitted")
        products.append(trace.multiply(f"term_{number}", "Its term", value, weight))
    odds = trace.exp("odds", "Odds", trace.add("log_odds", "Log-odds of an unsupported claim", *products))
    total = trace.add("odds_plus_one", "Odds plus one", odds, trace.constant("one", "One", 1, None))
    return trace.divide("risk", label, odds, total, "share")


def _tone(claims: Sequence[Claim]) -> Tone:
    verdicts = {claim.verdict for claim in claims}
    if "contradicted" in verdicts:
        return "severe" if any(claim.severity == "critical" for claim in claims) else "bad"
    if "not_found" in verdicts:
        return "caution"
    return "good" if "supported" in verdicts and not any(claim.unconfirmed for claim in claims) else "neutral"
