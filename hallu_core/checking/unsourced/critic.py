"""The verdicts of an outside critic (an LLM judge, another classifier), added up like the built-in ones.

Nothing is checked here: the figures are as good as the critic.
"""

import re
from collections import Counter
from collections.abc import Sequence

from hallu_core.claims import FLAGGED, Claim
from hallu_core.readers.verdicts import RISK_THRESHOLD, CriticVerdict
from hallu_core.report import Column, Report, Table
from hallu_core.trace import Trace

_COUNTED = {
    "supported": "Supported, says the critic",
    "contradicted": "Contradicted, says the critic",
    "not_found": "Not supported, says the critic",
}
_SHOWN = {
    "supported": "Supported",
    "contradicted": "Contradicted",
    "not_found": "Not supported",
    "skipped": "Not a claim",
}


def critic_report(verdicts: Sequence[CriticVerdict], answer: str | None = None) -> Report:
    """Faithfulness by the critic's verdicts. Claims that quote `answer` are marked in it."""
    claims = _marked(verdicts, answer) if answer else ()
    checked = [item for item in verdicts if item.verdict != "skipped"]
    flagged = sum(item.verdict in FLAGGED for item in checked)
    trace = Trace()
    figures = _record_counts(trace, checked) + _record_support(trace, checked)
    if answer and len(claims) == len(verdicts):
        figures += _record_density(trace, claims, answer)
    return Report(
        method="critic",
        title="The critic’s verdicts",
        kind="judgement",
        summary=_summary(len(checked), flagged),
        steps=trace.steps,
        figures=figures,
        higher_is_worse=False,
        tone="caution" if flagged else "neutral",
        advice=("Check each claim that the critic flagged against a source.",) if flagged else (),
        warnings=_warnings(verdicts, len(verdicts) - len(claims) if answer else 0),
        caveats=(
            "These are your critic’s verdicts. Hallu adds them up and has not checked them.",
            "A model that judges can make the same mistakes as the model that it judges, and a claim that it "
            "left out is not counted.",
        ),
        text=answer if claims else None,
        claims=claims,
        tables=(_table(verdicts),),
        settings={"verdicts_from": "your critic"},
    )


def _record_counts(trace: Trace, checked: Sequence[CriticVerdict]) -> tuple[str, ...]:
    tally = Counter(str(item.verdict) for item in checked)
    counts = [trace.count(verdict, label, tally[verdict]) for verdict, label in _COUNTED.items()]
    total = trace.add("checked", "Claims judged", *counts, unit="count")
    label = "Faithfulness, by the critic"
    trace.divide("faithfulness", label, counts[0], total, "share", if_zero="the critic judged no claim")
    return ("faithfulness", *_COUNTED)


def _record_support(trace: Trace, checked: Sequence[CriticVerdict]) -> tuple[str, ...]:
    risks = [item.risk for item in checked if item.risk is not None]
    if not risks or len(risks) < len(checked):
        return ()
    steps = [
        trace.given(f"risk_{n}", f"Risk of judged claim {n}", risk, "share")
        for n, risk in enumerate(risks, 1)
    ]
    mean = trace.mean("mean_risk", "Mean risk", *steps, unit="share")
    one = trace.constant("one", "Certainty", 1, None)
    return (trace.subtract("grounding_score", "Mean support, by the critic", one, mean, "share").id,)


def _record_density(trace: Trace, claims: Sequence[Claim], answer: str) -> tuple[str, ...]:
    length = sum(claim.end - claim.start for claim in claims if claim.flagged)
    flagged = trace.count("flagged_characters", "Characters in flagged claims", length)
    whole = trace.count("characters", "Characters in the answer", len(answer))
    return (trace.divide("span_density", "Share of the answer flagged", flagged, whole, "share").id,)


def _marked(verdicts: Sequence[CriticVerdict], answer: str) -> tuple[Claim, ...]:
    """Each quoted claim at its first place in the answer that no other claim has taken."""
    claims: list[Claim] = []
    for item in verdicts:
        words = (item.claim or "").rstrip(".").split()
        if not words:
            continue
        quoted = r"(?<!\w)" + r"\s+".join(map(re.escape, words)) + r"(?!\w)\.?"
        for found in re.finditer(quoted, answer, re.IGNORECASE):
            if all(found.end() <= claim.start or claim.end <= found.start() for claim in claims):
                reason = f"The critic says: {item.reason or item.word or _SHOWN[item.verdict].lower()}"
                risk = None if item.verdict == "skipped" else item.risk
                claims.append(Claim(*found.span(), found[0], item.verdict, risk, (reason,)))
                break
    return tuple(sorted(claims, key=lambda claim: claim.start))


def _summary(checked: int, flagged: int) -> str:
    if not checked:
        return "The critic found no claim to judge."
    if checked == 1:
        return f"The critic {'flagged' if flagged else 'accepted'} the one claim that it judged."
    return f"The critic flagged {flagged or 'none'} of the {checked} claims that it judged."


def _warnings(verdicts: Sequence[CriticVerdict], unmarked: int) -> tuple[str, ...]:
    warnings = []
    if any(item.word is None for item in verdicts):
        warnings.append(
            f"Where the critic gave a risk and no verdict, a risk of {RISK_THRESHOLD} or more counts as not "
            "supported (Hallu’s own default)."
        )
    if unmarked:
        warnings.append(
            f"Claims that do not quote the answer word for word are counted but not marked in it: {unmarked} "
            f"of {len(verdicts)}."
        )
    return tuple(warnings)


def _table(verdicts: Sequence[CriticVerdict]) -> Table:
    columns = (
        Column("Claim"),
        Column("Counted as"),
        Column("The critic’s word"),
        Column("Risk", "share"),
        Column("Reason"),
    )
    rows = [
        (item.claim or f"Claim {number}", _SHOWN[item.verdict], item.word, item.risk, item.reason)
        for number, item in enumerate(verdicts, 1)
    ]
    given = [n for n in range(len(columns)) if n < 2 or any(row[n] is not None for row in rows)]
    return Table(
        "verdicts",
        "Each verdict",
        tuple(columns[n] for n in given),
        tuple(tuple(row[n] for n in given) for row in rows),
    )
