"""Puts the claims that the engine could not settle to the user's model, as a judge.

A claim that the judge gave no verdict on is flagged: it was in doubt, and nothing has removed the doubt.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from hallu_core.checking.asked.verdict import Hearing, Ruling
from hallu_core.checking.grounding.engines import ENGINES
from hallu_core.checking.grounding.evidence.index import SourceIndex, index_sources
from hallu_core.claims import Claim, Evidence, Verdict
from hallu_core.documents import Document
from hallu_core.inference import Failed, Job, Progress, announce, ask
from hallu_core.report import Column, Report, Table
from hallu_core.text.words import terms
from hallu_core.trace import Trace

#: Sources up to this long, about 1,500 tokens, are shown whole: a paraphrase shares no words to search by.
_WHOLE = 6_000
_FOUND_PASSAGES = 6
_WORDS: dict[Verdict, str] = {
    "supported": "supported",
    "contradicted": "contradicted",
    "not_found": "not found",
}


def judge_claims(
    claims: Sequence[Claim], sources: Sequence[Document], question: str | None
) -> Job[tuple[Claim, ...]]:
    """All the claims, with the judge's verdict in place of each doubtful one."""
    judged = list(claims)
    doubtful = [at for at, claim in enumerate(claims) if _is_doubtful(claim)]
    index = cache(lambda: index_sources(sources))
    for done, at in enumerate(doubtful):
        yield from announce(Progress("Putting doubtful claims to your model", done, len(doubtful)))
        claim = claims[at]
        shown = {
            "passages": _passages(claim, sources, index),
            "question that the answer replies to": question,
            "text before the claim (not to be judged)": claims[at - 1].text if at else None,
            "context of the claim": claim.context,
            "claim": claim.text,
        }
        hearing = Hearing.of({name: value for name, value in shown.items() if value})
        judged[at] = _ruled(claim, (yield from ask(hearing.prompt, hearing.read)))
    return tuple(judged)


def _is_doubtful(claim: Claim) -> bool:
    if claim.verdict == "skipped" or claim.overruled_from:
        return False
    if claim.worth_a_look or claim.verdict == "not_found":
        return True
    # To an engine that only matches words, any claim that is not a quotation may be a subtle error.
    quoted = any(_bare(claim.text) == _bare(passage.text) for passage in claim.evidence)
    return claim.verdict == "supported" and not (ENGINES[claim.engine].reads_meaning or quoted)


def _bare(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".")


def _passages(
    claim: Claim, sources: Sequence[Document], index: Callable[[], SourceIndex]
) -> list[dict[str, str]]:
    if sum(len(part.text) for source in sources for part in source.parts) <= _WHOLE:
        return [
            {"source": f"[{number}] {source.name}", "text": source.text}
            for number, source in enumerate(sources, 1)
            if not source.blank
        ]
    found = index().search(terms(f"{claim.context or ''} {claim.text}"), _FOUND_PASSAGES)
    near = {each.id: each.evidence for passage in found for each in index().around(passage)}
    return [_shown(each) for each in dict.fromkeys([*(near[at] for at in sorted(near)), *claim.evidence])]


def _shown(passage: Evidence) -> dict[str, str]:
    under = {"under": passage.context} if passage.context else {}
    return {"source": f"[{passage.source}] {passage.name}", **under, "text": passage.text}


def _ruled(claim: Claim, ruling: Ruling | Failed) -> Claim:
    if isinstance(ruling, Failed):
        why = f"The judge gave no verdict, so the claim stays in doubt. {ruling.cause}"
        verdict = claim.verdict if claim.flagged else "not_found"
        reasons = (why, *claim.reasons) if claim.flagged else (why,)
        return replace(claim, verdict=verdict, reasons=reasons, judged_from=claim.verdict, error=ruling.cause)
    why = f"The judge says {_WORDS[ruling.verdict]}" + (f": “{ruling.reason}”" if ruling.reason else ".")
    judged = replace(
        claim,
        verdict=ruling.verdict,
        reasons=(why, *claim.reasons),
        judged_from=claim.verdict,
        words_only=False,
        worth_a_look=False,
    )
    if judged.flagged == claim.flagged:
        return judged
    return replace(judged, reasons=(why,), cues=(), error_type=None, severity=None)


def judge_report(answer: str, claims: Sequence[Claim]) -> Report:
    """The answer's claims as they stand after `judge_claims`."""
    heard = {number: claim for number, claim in enumerate(claims, 1) if claim.judged_from}
    ruled = [claim for claim in heard.values() if not claim.error]
    flagged = sum(claim.flagged for claim in claims)
    cleared = sum(claim.judged_from != "supported" and not claim.flagged for claim in ruled)
    added = sum(claim.judged_from == "supported" and claim.flagged for claim in ruled)
    trace = Trace()
    trace.count("flagged", "Claims flagged in the end", flagged)
    trace.count("asked", "Doubtful claims put to the judge", len(heard))
    trace.count("cleared", "Flags that it cleared", cleared)
    trace.count("added", "Flags that it added", added)
    trace.count("errors", "Claims that got no verdict", len(heard) - len(ruled))
    rows = tuple(
        (
            number,
            claim.text,
            _WORDS[claim.judged_from],
            "no verdict" if claim.error else _WORDS[claim.verdict],
        )
        for number, claim in heard.items()
        if claim.judged_from
    )
    columns = (Column("No.", "count"), Column("Claim"), Column("The engine"), Column("The judge"))
    return Report(
        method="judge",
        title="Your model as a judge",
        kind="judgement",
        summary=_summary(len(heard), len(ruled), flagged),
        steps=trace.steps,
        figures=tuple(step.id for step in trace.steps),
        higher_is_worse=True,
        tone="caution" if flagged else "neutral",
        caveats=(
            "The judge is your own model, and Hallu has not measured how often it is right.",
            "A clear contradiction is not put to it. Of long sources it sees only the closest passages.",
        ),
        text=answer,
        # The terms behind each risk are the engine's, and its own report proves them.
        claims=tuple(replace(claim, terms=()) for claim in claims),
        tables=(Table("judged", "Each claim that was put to the judge", columns, rows),),
        settings={"verdicts_from": "the engine, then your model"},
    )


def _summary(heard: int, ruled: int, flagged: int) -> str:
    left = f"{flagged or 'No'} {'claims are' if flagged > 1 else 'claim is'} flagged"
    if not heard:
        return f"No claim was in doubt, so your model was not asked. {left}."
    doubtful = f"{heard} doubtful claim{'s' * (heard > 1)}"
    return f"Your model gave a verdict on {ruled} of {doubtful}. {left} in the end."
