"""Finds DOIs, links, court cases and other identifiers in a claim, and whether the sources hold them.

Nothing is looked up outside the sources, so a reference is never called verified or invented.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from hallu_core.checking.grounding.evidence.index import SourceIndex
from hallu_core.checking.grounding.findings.finding import Finding, quoted
from hallu_core.claims import Cue
from hallu_core.text.words import normalise

_PARTY = r"[A-Z][\w'’&-]{0,30}"
_PATTERNS = {
    "DOI": r"(?:https?://(?:dx\.)?doi\.org/|\b(?i:doi): ?)?\b10\.\d{4,9}/[^\s\"<>\]]++",
    "link": r"\b(?:https?://|www\.)[^\s\"<>\]]++|(?<![\w.@/-])[a-z\d-]{2,60}\.(?:com|org|net|gov|edu|io)/[^\s\"<>\]]++",
    "email address": r"(?<![\w.+-])[\w.+-]{1,64}+@[\w-]{1,63}+(?:\.[\w-]{1,63}+)++",
    "identifier": r"\b(?:arXiv: ?\d{4}\.\d{4,5}|ISBN:? ?\d[\d-]{8,15}[\dX]"
    r"|PMID:? ?\d{5,9}|CVE-\d{4}-\d{4,7})",
    "court case": rf"\b(?!(?:See|In|The|Under|Per|Following) )"
    rf"{_PARTY}(?: {_PARTY}){{0,2}} v\.? {_PARTY}(?: {_PARTY}){{0,2}}",
}
_REFERENCE = re.compile("|".join(f"({pattern})" for pattern in _PATTERNS.values()))
_MAYBE = re.compile(r"[/@]|www\.| v\.? |arXiv|ISBN|PMID|CVE")
_DRESSING = re.compile(r"^(?:https?://)?(?:www\.|(?:dx\.)?doi\.org/|doi: ?)?|/$")


@dataclass(frozen=True, slots=True)
class Reference:
    start: int
    end: int
    kind: str
    text: str
    in_sources: bool


def find_references(text: str, index: SourceIndex) -> list[Reference]:
    found = []
    for match in _REFERENCE.finditer(text) if _MAYBE.search(text) else ():
        written = match[0].rstrip(".,;:!?)*_`'’”")
        kind = list(_PATTERNS)[(match.lastindex or 1) - 1]
        held = any(_holds(source, kind, normalise(written)) for source in index.plain_texts)
        found.append(Reference(match.start(), match.start() + len(written), kind, written, held))
    return found


def reference_findings(references: Sequence[Reference]) -> Iterator[Finding]:
    for reference in references:
        if not reference.in_sources:
            reason = f"The {reference.kind} {quoted(reference.text)} is not in the sources. Look it up."
            yield Finding("reference", reason, (Cue(reference.start, reference.end),), True)


def _holds(source: str, kind: str, written: str) -> bool:
    if kind == "court case":
        # The capitals may have taken in a word such as "In", so only the words beside the "v" must match.
        first, second = re.split(r" v\.? ", written, maxsplit=1)
        return any(f"{first.split()[-1]} {v} {second.split()[0]}" in source for v in ("v", "v.", "vs", "vs."))
    return re.search(re.escape(_DRESSING.sub("", written)) + r"(?![\w-])", source) is not None
