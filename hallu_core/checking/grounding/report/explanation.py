"""Says why a claim got its verdict: the reasons in words, the words that caused a flag, and the evidence."""

from hallu_core.checking.grounding.findings.finding import Finding, quoted
from hallu_core.checking.grounding.reading import Reading
from hallu_core.claims import Cue, ErrorType, Evidence

_MOST_EVIDENCE = 3
_MOST_WORDS_LISTED = 8


def why_supported(reading: Reading) -> tuple[str, ...]:
    if reading.copied:
        main = "A source says this in the same words."
    elif reading.missing:
        main = f"Much of its wording is in {_searched(reading)}, though not {_listed(reading)}."
    else:
        main = "The sources have its words, or words like them."
    skips = [f"The quotation skips {quoted(words)}." for quote in reading.quotes for words in quote.skipped]
    return (main, *skips)


def why_flagged(reading: Reading) -> tuple[str, ...]:
    reasons = [finding.reason for finding in _telling(reading)]
    if reading.missing and not reading.hard:
        reasons.insert(0, f"These words were not found in {_searched(reading)}: {_listed(reading)}.")
    elif not reading.hard:
        reasons.insert(0, "Its words are in the sources, but no passage was found that says this.")
    return tuple(dict.fromkeys(reasons))


def error_type(reading: Reading) -> ErrorType:
    """A citation with no passage to show names a source that does not exist."""
    kinds = {
        each.kind
        for each in reading.findings
        if each.hard and not (each.kind == "citation" and each.evidence)
    }
    return "fabricated_entity" if kinds & {"name_missing", "reference", "citation"} else "unfaithful"


def cues(reading: Reading) -> tuple[Cue, ...]:
    """As offsets into the answer, in order, with those that touch joined."""
    spans = [(cue.start, cue.end) for finding in _telling(reading) for cue in finding.cues]
    if not reading.hard:
        spans += [
            (cue.start, cue.end)
            for word in reading.missing
            for cue in reading.in_segment(word.start, word.end)
        ]
    joined: list[Cue] = []
    for start, end in sorted(
        (reading.segment.start + start, reading.segment.start + end) for start, end in spans
    ):
        if joined and start <= joined[-1].end + 1:
            joined[-1] = Cue(joined[-1].start, max(end, joined[-1].end))
        else:
            joined.append(Cue(start, end))
    return tuple(joined)


def evidence(reading: Reading) -> tuple[Evidence, ...]:
    """The passages that show a hard finding, then those that each add some of the claim's words."""
    chosen = [finding.evidence for finding in reading.findings if finding.hard and finding.evidence]
    wanted, cited = reading.statement.terms, reading.cited
    for passage in sorted(reading.passages, key=lambda each: bool(cited) and each.source not in cited):
        # One more word in common is chance, unless little else is left to find.
        if not chosen or passage.evidence in chosen or len(wanted & passage.terms) > (len(wanted) > 2):
            chosen.append(passage.evidence)
            wanted -= passage.terms
    return tuple(dict.fromkeys(chosen))[:_MOST_EVIDENCE]


def _telling(reading: Reading) -> list[Finding]:
    """The hard findings or, if there are none, the soft ones."""
    return [finding for finding in reading.findings if finding.hard == reading.hard]


def _searched(reading: Reading) -> str:
    return "the parts of the sources that match it best" if reading.local else "the sources"


def _listed(reading: Reading) -> str:
    text = reading.statement.text
    words = list(dict.fromkeys(text[word.start : word.end] for word in reading.missing))
    more = len(words) - _MOST_WORDS_LISTED
    return ", ".join(map(quoted, words[:_MOST_WORDS_LISTED])) + (f" and {more} more" if more > 0 else "")
