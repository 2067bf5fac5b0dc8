"""Finds a claim's links, hosts, command options and other identifiers, and whether the sources hold them.

Nothing is looked up outside the sources, so a reference is never called verified or invented.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import takewhile

from hallu_core.checking.grounding.evidence.index import SourceIndex
from hallu_core.checking.grounding.findings.finding import Finding, quoted
from hallu_core.claims import Cue
from hallu_core.text.words import OPAQUE, normalise

_PARTY = r"[A-Z][\w'’&-]{0,30}"
_REST = r"[^\s\"<>\[\]`【\ue200]++"
_DOMAIN = (
    r"(?:com|org|net|gov|edu|io|dev|app|ai|co|info|biz|cloud|uk|de|fr|eu|ru|cn|xyz"
    r"|example|test|invalid|internal|local|corp|lan)"
)
_HOST = rf"(?<![\w.@/-])(?:[a-z\d][a-z\d-]{{0,62}}+(?:\.|\[\.\])){{1,8}}{_DOMAIN}(?![\w-]|\.\w)"
#: What can be looked up elsewhere. Its words are no part of what the claim says.
_ADDRESSES = {
    "DOI": rf"(?:https?://(?:dx\.)?doi\.org/|\b(?i:doi): ?)?\b10\.\d{{4,9}}/{_REST}",
    "link": rf"\b(?:https?://|www\.){_REST}|{_HOST}/{_REST}",
    "email address": r"(?<![\w.+-])[\w.+-]{1,64}+@[\w-]{1,63}+(?:\.[\w-]{1,63}+)++",
    "identifier": r"\b(?:arXiv: ?\d{4}\.\d{4,5}|ISBN:? ?\d[\d-]{8,15}[\dX]"
    r"|PMID:? ?\d{5,9}|CVE-\d{4}-\d{4,7})",
    "court case": rf"\b(?!(?:See|In|The|Under|Per|Following) )"
    rf"{_PARTY}(?: {_PARTY}){{0,2}} v\.? {_PARTY}(?: {_PARTY}){{0,2}}",
}
#: What must be spelled exactly to be of use, and is still a word of its sentence.
_SPELLINGS = {
    "host name": _HOST,
    "IP address": r"(?<![\w.])\d{1,3}(?:\.\d{1,3}){3}(?![\w]|\.\d)",
    "option": r"(?<![^\s`(\[\"'“*])--[a-zA-Z][\w-]++",
    "path": r"(?<![^\s`(\"'“])(?:~|\.{1,2})?(?:/[\w.-]++){2,}+(?![/{<])",
    "file name": r"(?<![\w./-])[\w-][\w.-]{0,80}\.(?:pdf|docx?|xlsx?|pptx|txt|md|html?|json|csv"
    r"|ya?ml|toml|ini|conf|cfg|log|xml|sh|py|exe|dll|zip)\b(?![\w/-])",
    "code": rf"(?<![\w-]){OPAQUE}"
    rf"|(?<![\w/-])[A-Z]{{2,8}}(?:-[A-Z\d]{{1,8}}){{0,3}}?-[A-Z]?\d{{3,}}[A-Z]?(?![\w-])",
    "name": r"(?<![\w.])[A-Za-z][A-Za-z\d]*+(?:_[A-Za-z\d]++)++",
}
_KINDS = (*_ADDRESSES, *_SPELLINGS)
_MAYBE = re.compile(r"[/@`_]|--|\.[a-z\d]|\[\.|[A-Za-z]-?\d| v\.? |arXiv|ISBN|PMID")
_CODE = re.compile(r"`([^`\n]++)`")
# In code: a short option, or a name with a capital or a dot inside it. A plain word may be a placeholder.
_IN_CODE = re.compile(
    r"(?<![^\s`])(?P<option>-[A-Za-z]{1,12})(?![\w-])"
    r"|(?<![\w.<{$/-])(?:[a-z]++[A-Z]\w++|[A-Za-z]\w++(?:\.[A-Za-z]\w++)++|[A-Za-z]\w++(?=\())"
)
_DRESSING = re.compile(r"^(?:https?://)?(?:www\.|(?:dx\.)?doi\.org/|doi: ?)?|/?(?:[?&]utm_.*|#.*)?$")
_PLACEHOLDER = re.compile(r"(?i:^(?:your|my)[_.-]|/path/to/|^example\.(?:com|org|net)$|xxx)")


@dataclass(frozen=True, slots=True)
class Reference:
    start: int
    end: int
    kind: str
    text: str
    #: The question counts too, since an answer may repeat what it was asked about.
    in_sources: bool

    @property
    def is_address(self) -> bool:
        """Whether it only points somewhere, so that the claim is read without it."""
        return self.kind in _ADDRESSES


def find_references(text: str, index: SourceIndex, question: str = "") -> list[Reference]:
    if not _MAYBE.search(text):
        return []
    files = takewhile(lambda document: document.message is None, index.documents)
    # In a conversation, what an answer refers to is mostly in the latest source.
    texts = [*reversed(index.plain_texts), normalise(question), *(each.name.lower() for each in files)]
    return [
        Reference(start, start + len(written), kind, written, _is_held(kind, written, texts))
        for start, kind, written in _written(text)
        if not _PLACEHOLDER.search(written)
    ]


def reference_findings(references: Sequence[Reference]) -> Iterator[Finding]:
    for reference in references:
        if not reference.in_sources:
            reason = f"The {reference.kind} {quoted(reference.text)} is not in the sources. Look it up."
            yield Finding("reference", reason, (Cue(reference.start, reference.end),), True)


@cache
def _reference() -> re.Pattern[str]:
    return re.compile("|".join(f"({pattern})" for pattern in (*_ADDRESSES.values(), *_SPELLINGS.values())))


def _written(text: str) -> list[tuple[int, str, str]]:
    """Where each reference starts, its kind and its text."""
    found = [
        (match.start(), _KINDS[(match.lastindex or 1) - 1], match[0].rstrip(".,;:!?)*_`'’”"))
        for match in _reference().finditer(text)
    ]
    taken = {at for start, _, written in found for at in range(start, start + len(written))}
    for code in _CODE.finditer(text):
        for match in _IN_CODE.finditer(text, *code.span(1)):
            if taken.isdisjoint(range(*match.span())):
                found.append((match.start(), "option" if match["option"] else "name", match[0]))
    return sorted(found)


def _is_held(kind: str, written: str, texts: Sequence[str]) -> bool:
    plain = normalise(written)
    if kind == "court case":
        # The capitals may have taken in a word such as "In", so only the words beside the "v" must match.
        first, second = re.split(r" v\.? ", plain, maxsplit=1)
        forms = [f"{first.split()[-1]} {v} {second.split()[0]}" for v in ("v", "v.", "vs", "vs.")]
        return any(form in text for form in forms for text in texts)
    if kind == "option" and not plain.startswith("--") and not _stands_in(plain, texts):
        # "-rf" is "-r" and "-f".
        return all(_stands_in(f"-{letter}", texts) for letter in plain[1:])
    if kind == "name" and "." in plain:
        # A path into a record, such as "retry.limit", is written nowhere whole.
        return all(_stands_in(part, texts) for part in plain.split("."))
    if kind == "code" and not _stands_in(plain, texts):
        # "ISO-9001" is "ISO 9001", and a long hash is often given by its start.
        forms = [plain.replace("-", joint) for joint in (" ", "", " #", "_")]
        return any(form in text for form in forms for text in texts)
    # Reports of attacks write "evil[.]example", so that nobody follows the link.
    bare = _DRESSING.sub("", plain).replace("[.]", ".")
    return _stands_in(bare, texts) or _stands_in(bare, [text.replace("[.]", ".") for text in texts])


def _stands_in(wanted: str, texts: Sequence[str]) -> bool:
    """Whether a text has it, and not only as a part of something longer."""
    for text in texts:
        at = text.find(wanted)
        while at >= 0:
            before, after = text[max(at - 1, 0) : at], text[at + len(wanted) : at + len(wanted) + 1]
            if not before.isalnum() and not (after.isalnum() or after in ("_", "-")):
                return True
            at = text.find(wanted, at + max(len(wanted), 1))
    return False
