"""Finds the citation marks that chatbots write, so that they are neither read as figures nor join sentences.

A mark either numbers or names the sources that the user gave ("[2]", "[doc2]", "(report.pdf, p. 3)"), or
counts in the chatbot's own way ("[cite: 14]"), which says nothing that could be checked. The patterns here
know only the shapes. Which source a mark means is for the check against sources to say.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from hallu_core.text.markup import blanked
from hallu_core.text.sentences import Span

Stretch = tuple[int, int]

# The patterns are compiled on first use: most answers have no mark, and the page should start quickly.
#: Marks that count the chatbot's own search results, chunks or lines.
_OWN = "|".join(
    (
        # ChatGPT and OpenAI's API. The first is written with private-use characters, which a copy may lose.
        r"\ue200(?:file)?cite\ue202[^\ue200\ue201\n]{1,400}\ue201",
        r"(?:file)?cite(?: ?turn\d{1,3}[a-z]{1,12}\d{1,3}(?:L\d+(?:-L\d+)?)?)++",
        r"(?:&#8203;|\u200b)?:?contentReference\[oaicite:\d+\](?:\{index=\d+\})?",
        r"\[oai_citation:[^\[\]\n]{1,200}\](?:\([^()\s]*+\))?",
        r"[【\[]\d+(?::\d+)?†[^【】\[\]\n]{0,200}[】\]]|【\d+:\d+】",
        # Gemini.
        r"\[cite_(?:start|end)\]|\[span_\d+\]\((?:start|end)_span\)",
        # Copilot.
        r"\[\^\d+\^\](?:\[\d+\])?",
        # Gemini, Perplexity, DeepSeek and others name the tool whose results they count.
        r"\[\^?(?i:cite|citation|oaicite|web(?:page)?|post|search|news|tool|file|attached_file|attachment"
        r"|memory|conversation_history): ?\d+(?:[-–,; ]{1,3}(?:[a-z_]+: ?)?\d+)*+\]",
        r"\{\{?(?:cite|ref): ?\d+(?:, ?\d+)*+\}\}?",
        # RAGFlow.
        r"\[ID: ?\d+\]|##\d+\$\$",
        # Grok, Claude and Cohere write tags.
        r"<grok:render\b[^<>]*+>(?:\s*+<argument\b[^<>]*+>[^<>]*+</argument>)*+\s*+</grok:render>",
        r"</?(?:cite|co)(?:[: ][^<>\n]{0,120})?/?>",
    )
)

_NOUN = r"(?:passage|source|document|doc|context|excerpt|chunk|snippet|reference)"
_LABEL = rf"(?:(?:{_NOUN}|ref|src|result)s?(?:[ _-]?id)?[ _:=-]{{0,2}}#?|[SD#^])"
_AND = r"(?:[,;] ?| ?[-–&] ?|,? and |,? or )"
# "Source 2, 30 days" cites one source.
_NUMBERS = rf"\d{{1,3}}(?:{_AND}\d{{1,3}}\b(?![,.]\d|%| [a-z]+s\b(?<!states)(?<!says))){{0,20}}"
#: A place inside a source that nothing is checked against.
PLACE = (
    r"(?:,? (?:paragraph|para\.|step|point|item|part|fact|lines?|section|§) ?\d+(?:[-–.]\d+)*+"
    r"|:\d+(?:[-–]\d+)?)"
)
#: "[1, 2]", "[doc2]", "<sup>3</sup>", or "passage 2" in running text. Its only digits before a place are
#: the sources' numbers.
NUMBERED = (
    rf"(?i:(?:\[ref\]|[\[【]\[?|%\[|<sup>\[?|<source>)(?P<marked>{_LABEL}?\d{{1,3}}(?:{_AND}{_LABEL}?\d{{1,3}}){{0,20}})"
    rf"{PLACE}*+(?:[,;:]? *+(?![^\W\d]))?"
    rf"(?:\]?</sup>|</source>|\[/ref\]|\]%|\]\]|(?:: [^\[\]\n]{{1,60}})?[\]】])"
    rf"|\b{_NOUN}s?(?:[ _]?(?:#|no\. ?)?|(?<=\(source): |(?<=\(sources): )(?P<named>{_NUMBERS})\b"
    rf"(?![,.]\d|%|[-_]\w|\.[a-z]{{2}}){PLACE}*+)"
    # A raised number after a unit is a power: "m²".
    r"|(?:(?<=[a-z]{4})|(?<=[^\d][.,;:!?)”\"])|(?<=\d[.,;:!?)”\"])|(?<=\d{4}))"
    r"(?P<raised>[⁰¹²³⁴-⁹]++(?:[,˒⁻][⁰¹²³⁴-⁹]++)*+)"
)

_PAGE = r"(?:\d{1,4}|(?-i:[ivx]{1,6}))\b"
#: "p. 12", "pp. 3-4", "pages 3 and 7", "slide 4", or "#page=12" after a file's name.
PAGES = (
    r"(?i:(?:(?<![\w.'’/-])(?:(?-i:pp?|Pp)\. ?|pgs?\.? ?|(?<=[(\[ ])(?-i:pp?) ?(?=\d{1,4}[-–)\]])"
    r"|(?:page|slide)s?(?: (?:no\. |number |#)?|(?<=\[page): ?|(?<=\(page): ?))|#page=)"
    rf"(?P<pages>{_PAGE}(?:(?:, ?| ?[-–&] ?|,? and | to )(?:p\. ?)?{_PAGE}"
    r"(?![,.]\d|%| [a-z]+s\b(?<!states)(?<!says)(?<!shows))){0,20})(?![,.]\d|%))"
)

FILE = r"[\w-][\w.-]{0,80}\.(?i:pdf|docx?|pptx?|xlsx?|txt|md|html?|json|csv|eml)\b"
#: One word in square brackets, with a digit or a joint in it, as ids have: "[kb-17]", "[faq_refunds]".
ID = r"(?=[\w.:#/-]{0,80}?(?:\d|\w[_-]\w))\w[\w.:#/-]{1,80}"

_LINK = r"\((?:[^()\s]|\([^()\s]*+\)){1,600}+\)"
# What stands in brackets after a sentence's full stop belongs to that sentence.
_AFTER_A_STOP = (
    rf"(?<=[.!?。！？])[\"'”’*_)]{{0,3}}((?: {{0,400}}+(?:\[\[?[^\[\]\n]{{1,100}}\]\]?+(?!\()"
    rf"|【[^【】\n]{{1,100}}】|\({ID}\)"
    rf"|\[\[?\d{{1,3}}\]?\]{_LINK}|\((?:\[[^\[\]\n]{{1,100}}\]{_LINK}[,; ]*+)++\)"
    rf"|[*_]?\((?:(?i:see |{_NOUN}s?\b|{_NOUN}\d|pp?\. ?\d|pages? \d|slides? \d)|[^()\n]{{0,60}}?{FILE}"
    r"|[^()\n]{0,60}?, (?:pp?\. ?|pages? |slides? )\d)[^()\n]{0,100}\)[*_]?\.?))++)"
)
_CODE = re.compile(r"```(?:[^`]++|``?(?!`))*+```|`[^`\n]++`")
_MAYBE = re.compile(r"[\[{【<(\ue200⁰¹²³⁴-⁹]|cite ?turn|##\d")
_MAYBE_OWN = re.compile(r"[\[{【<\ue200]|cite ?turn|##\d")
_MAYBE_A_LIST = re.compile(rf"(?i:[*_]*+(?:\W|{_NOUN}|see|cit|filecite|pp?\.))")
_MAYBE_NUMBERED = re.compile(rf"[\[【<⁰¹²³⁴-⁹]|{_NOUN}")
_MAYBE_PAGE = re.compile(r"\W*+(?:[Ss]ource|[Ss]ee|[Pp]p?\.)")
_SOURCE_LIST = (
    r"(?i:[\W_]*+(?:(?:sources?|references?|citations?|see(?: also)?)[*_]*+:?)?"
    rf"(?:[\W_]|and\b|{PAGES})*+)"
)
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")


@dataclass(frozen=True, slots=True)
class Marks:
    """A text with its citation marks set aside, so that it can be split into sentences without them."""

    text: str
    #: With spaces in their place.
    cleared: str
    #: Each mark's end by its start, and its start by its end.
    ends: Mapping[int, int]
    starts: Mapping[int, int]

    @classmethod
    def of(cls, text: str) -> "Marks":
        found = [(end - len(text[start:end].lstrip(" ")), end) for start, end in find_marks(text)]
        return cls(text, blanked(text, found), dict(found), {end: start for start, end in found})

    def taken_in(self, sentences: Sequence[Span], block: Span) -> list[Span]:
        """Each sentence with the marks after it on its line, and those before it that no other has."""
        spans: list[Span] = []
        for start, end in sentences:
            floor = spans[-1].end if spans else block.start
            while (at := self._past_spaces(start, -1)) in self.starts and self.starts[at] >= floor:
                start = self.starts[at]
            while (at := self._past_spaces(end, 1)) in self.ends and self.ends[at] <= block.end:
                end = self.ends[at]
            spans.append(Span(start, end))
        return spans

    def _past_spaces(self, at: int, step: int) -> int:
        while self.ends and self.text.startswith(" ", at - (step < 0)) and at + step >= 0:
            at += step
        return at


def find_marks(text: str) -> list[Stretch]:
    """The marks that stand outside the grammar of their sentences, in order."""
    if not _MAYBE.search(text):
        return []
    prose = without_code(text)
    found = [mark.span() for mark in own_marks(prose)]
    found += [mark.span() for mark in numbered_marks(blanked(prose, found)) if _is_bare(mark)]
    found += [mark.span(1) for mark in re.finditer(_AFTER_A_STOP, blanked(prose, found))]
    return sorted(found)


def own_marks(text: str) -> list[re.Match[str]]:
    """The marks that count in the chatbot's own way."""
    return list(re.finditer(_OWN, text)) if _MAYBE_OWN.search(text) else []


def numbered_marks(text: str) -> list[re.Match[str]]:
    return list(re.finditer(NUMBERED, text)) if _MAYBE_NUMBERED.search(text.lower()) else []


def only_cites(text: str) -> bool:
    """Whether it holds nothing but marks and pages, as "Sources: [1], p. 3" does."""
    if not _MAYBE_A_LIST.match(text):
        return False
    if re.fullmatch(rf"(?i:{_NOUN})s? ?{_NUMBERS}", text):
        return True
    if not (found := find_marks(text)) and not _MAYBE_PAGE.match(text):
        return False
    return re.fullmatch(_SOURCE_LIST, blanked(text, found)) is not None


def without_code(text: str) -> str:
    """With spaces for its code, where "rows[2]" cites nothing."""
    return blanked(text, [code.span() for code in _CODE.finditer(text)]) if "`" in text else text


def numbers_in(written: str) -> Iterator[int]:
    """The numbers of a list such as "1, 3-5", with its ranges spelled out."""
    last = None
    for dash, digits in re.findall(r"(?:(?<=\d) ?([-–]|to) ?)?(\d+)", written.translate(_RAISED)):
        first = last + 1 if dash and last is not None and last < int(digits) else int(digits)
        last = int(digits)
        yield from range(first, last + 1)


def _is_bare(mark: re.Match[str]) -> bool:
    """A mark that is a link keeps its address, so the two are found together after a full stop."""
    return not mark["named"] and not mark.string.startswith("(", mark.end())
