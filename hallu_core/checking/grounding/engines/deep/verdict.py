"""One claim's verdict from the quick engine's reading and the models' opinion.

The fitted terms decide, within three rules of ours. A hard finding always flags, and the NLI model's plain
contradiction of a near copy is such a finding. A claim that plainly does not follow is flagged. A claim that
is entailed, with no hard finding, is not flagged.
"""

from dataclasses import replace

from hallu_core.checking.grounding.decide import floor, judge, lifted
from hallu_core.checking.grounding.engines.deep.opinion import Opinion
from hallu_core.checking.grounding.engines.deep.parties import exchanged_parties
from hallu_core.checking.grounding.engines.deep.signals import deep_terms
from hallu_core.checking.grounding.engines.quick.engine import LONE_NEW
from hallu_core.checking.grounding.findings.finding import Finding
from hallu_core.checking.grounding.reading import Reading
from hallu_core.checking.grounding.weights import Model, log_odds, logit
from hallu_core.claims import Claim, Term

#: From this probability up, the NLI model's reading is taken as plain.
SURE = 0.95
# Probabilities
_FOLLOWS, _LIKELY, _RULED_OUT = 0.7, 0.5, 0.02
# Cosines
_SAME_WORDS, _NEAR_COPY, _SAME_SUBJECT = 0.9, 0.75, 0.5
# In characters, and in claims
_SHORT_PREMISE, _SHORT_ANSWER = 250, 3
# The most risk that an entailed claim can have, as a share of the threshold.
_ENTAILED_CEILING = 0.8
# Findings that a paraphrase can set off. Plain entailment clears these, and no others.
_ABOUT_WORDING = ("negation", "opposite")


def with_opinion(reading: Reading, opinion: Opinion, citation: Finding | None = None) -> Reading:
    """The reading with what the models add to it: passages and findings."""
    exchanged = exchanged_parties(reading, entailed=opinion.nli.entailment >= _FOLLOWS)
    added = [finding for finding in (citation, exchanged) if finding]
    if opinion.nli.contradiction >= SURE and opinion.cosine >= _NEAR_COPY and not reading.hard:
        reason = "A passage has nearly the same words, and the NLI model reads it as saying otherwise."
        added.append(Finding("opposite", reason, (), True, opinion.nearest.evidence))
    findings = reading.findings
    if opinion.nli.entailment >= SURE and opinion.cosine < _SAME_WORDS and not added:
        findings = tuple(finding for finding in findings if finding.kind not in _ABOUT_WORDING)
    passages = {passage.id: passage for passage in (*opinion.premise.passages, *reading.passages)}
    return replace(
        reading,
        passages=tuple(passages.values()),
        findings=(*added, *findings),
        # A copy of the content words can still turn the sense with the small ones.
        copied=reading.copied and not added and is_entailed(opinion),
    )


def judge_deeply(reading: Reading, opinion: Opinion, model: Model, new: bool) -> Claim:
    """`reading` comes from `with_opinion`. `new` says that its words are mostly not in the sources."""
    nli = opinion.nli
    terms = deep_terms(reading, opinion, model.weights)
    excess = log_odds(terms) - logit(_ENTAILED_CEILING * model.threshold)
    if excess > 0 and nli.entailment >= _FOLLOWS and not reading.hard:
        terms += (Term("Rule: an entailed claim is not flagged", round(excess, 6), -1.0),)
    if lacks_support(reading, opinion, new) and not reading.hard:
        label = "Rule: a claim that plainly does not follow is not called supported"
        terms = lifted(terms, floor(model.threshold, reading.among, LONE_NEW), label)
    claim = judge(reading, terms, model.threshold, "deep", contradicted=_contradicted(reading, opinion))
    read = [passage.evidence for passage in opinion.premise.passages]
    return replace(
        claim,
        reasons=_reasons(claim, reading, opinion),
        evidence=tuple(dict.fromkeys([*(claim.evidence[:1] if reading.hard else ()), *read])),
        entailment=nli.entailment,
        contradiction=nli.contradiction,
        neutral=nli.neutral,
        cosine=opinion.cosine,
    )


def lacks_support(reading: Reading, opinion: Opinion, new: bool) -> bool:
    """Whether it is not entailed where that is telling: its words are mostly new, or the premise is short.

    Against a long premise or a record, the NLI model often fails to see that a true claim follows.
    """
    if new:
        return not is_entailed(opinion)
    premise, nli = opinion.premise, opinion.nli
    record = any(passage.structured for passage in premise.passages)
    if record or len(premise.text) > _SHORT_PREMISE or nli.entailment > _RULED_OUT:
        return False
    if nli.contradiction >= _LIKELY and opinion.cosine >= _SAME_SUBJECT:
        return True
    # A long answer gives the rule many chances to misfire, so there it takes a near copy.
    return bool(reading.missing) and (reading.among <= _SHORT_ANSWER or opinion.cosine >= _NEAR_COPY)


def is_entailed(opinion: Opinion) -> bool:
    return opinion.nli.entailment >= _LIKELY


def _contradicted(reading: Reading, opinion: Opinion) -> bool:
    """The model also "contradicts" claims on another subject, and those are only not found."""
    return opinion.nli.contradiction >= SURE and opinion.cosine >= _SAME_SUBJECT and not reading.hard


def _reasons(claim: Claim, reading: Reading, opinion: Opinion) -> tuple[str, ...]:
    entailed = is_entailed(opinion)
    if reading.hard or reading.copied:
        return claim.reasons
    if not claim.flagged:
        main = (
            "Read for meaning, the evidence bears this out."
            if entailed
            else "The evidence is close to this, though the NLI model does not find that it follows."
        )
        return (main, *claim.reasons[1:])
    if claim.verdict == "contradicted":
        main = "Read for meaning, the evidence says otherwise."
    elif entailed:
        main = "The evidence has the gist of this, but some detail seems to go beyond it."
    else:
        main = "Read for meaning, this does not follow from the closest passages."
    return (main, *claim.reasons[0 if reading.missing else 1 :])
