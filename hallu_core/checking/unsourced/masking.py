"""One step of constrained decoding: keeps the tokens that begin an allowed answer, and renormalises.

An API lists only its top alternatives, and only along the path that the model took. So an answer that is not
listed counts as 0, and answers that begin with the same token cannot be told apart.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from hallu_core.errors import HalluError
from hallu_core.readers.tokens import Token
from hallu_core.report import Column, Table
from hallu_core.trace import Trace, stable

_WRAPPING = "\"'`*_()[]{}.,:;!“”‘’"


@dataclass(frozen=True, slots=True)
class Masked:
    """The probability of each allowed answer, before renormalising, at the token where the model chose."""

    place: int
    masses: tuple[tuple[str, float], ...]
    warnings: tuple[str, ...]


def candidates(token: Token) -> list[tuple[str, float]]:
    """The listed alternatives with their probabilities, and the chosen token if it is not among them."""
    listed = list(token.alternatives)
    if token.logprob is not None and all(text != token.text for text, _ in listed):
        listed.append((token.text, token.logprob))
    return [(text, math.exp(logprob)) for text, logprob in listed]


def mask(tokens: Sequence[Token], allowed: Sequence[str]) -> Masked | None:
    """None if nothing is allowed in particular. Case, spaces and punctuation around an answer are ignored."""
    answers = {_bare(answer): answer.strip() for answer in allowed if answer.strip()}
    if not answers:
        return None
    place, written = _start(tokens, list(answers)), ""
    # What all the answers share, such as "Option", decides nothing.
    while place + 1 < len(tokens) and _shared_by_all(written + tokens[place].text, list(answers)):
        place, written = place + 1, written + tokens[place].text
    masses: dict[str, list[float]] = {answer: [] for answer in answers.values()}
    for text, share in candidates(tokens[place]):
        if begun := _begun(written + text, list(answers)):
            masses.setdefault(" or ".join(answers[answer] for answer in begun), []).append(share)
    return Masked(
        place,
        tuple((answer, stable(math.fsum(shares))) for answer, shares in masses.items()),
        _warnings(masses, len(answers)),
    )


def record_masking(trace: Trace, masked: Masked) -> tuple[str, ...]:
    """Records the renormalising, and returns the ids of its figures."""
    method = "Σ probability of the tokens that begin it"
    masses = [
        trace.named(
            f"mass_{n}", f"“{answer}” before masking", method, mass, unit="share", token=masked.place + 1
        )
        for n, (answer, mass) in enumerate(masked.masses, 1)
    ]
    inside = trace.add("inside", "Probability of all allowed answers", *masses, unit="share")
    best = trace.largest("best_mass", "The likeliest allowed answer, before masking", *masses, unit="share")
    none = "no allowed answer is among the listed tokens"
    trace.divide("best_allowed", "The likeliest allowed answer, after masking", best, inside, "share", none)
    rest = trace.subtract("rest", "The rest", trace.constant("one", "Certainty", 1, None), inside, "share")
    # An API's rounding can make the listed probabilities add up to a little more than 1.
    trace.clamp("outside", "Probability outside the allowed answers", rest, 0, 1, "share")
    return ("best_allowed", "outside")


def masking_table(masked: Masked) -> Table:
    inside = math.fsum(mass for _, mass in masked.masses)
    return Table(
        "allowed",
        "With only the allowed answers",
        (Column("Allowed answer"), Column("Before masking", "share"), Column("After masking", "share")),
        tuple((answer, mass, stable(mass / inside) if inside else None) for answer, mass in masked.masses),
        note=f"Read at token {masked.place + 1}. Masking secures the form of an answer, not its truth.",
    )


def _start(tokens: Sequence[Token], answers: list[str]) -> int:
    """Where the model wrote an allowed answer, or else the first place at which it weighed one."""
    text = "".join(token.text for token in tokens)
    offsets = list(accumulate((len(token.text) for token in tokens), initial=0))
    reach = 2 * max(map(len, answers)) + 20
    written = [
        place
        for place, token in enumerate(tokens)
        if _begun(token.text, answers)
        and _opens_word(text, offsets[place])
        and _opens_with_answer(text[offsets[place] : offsets[place] + reach], answers)
    ]
    # In "A good choice is B", the option is the place where other allowed answers were weighed too.
    places = written or range(len(tokens))
    best = max(places, key=lambda place: _answers_weighed(tokens[place], answers))
    if not written and not _answers_weighed(tokens[best], answers):
        raise HalluError(
            "None of the allowed answers is among the tokens or their alternatives. Check their spelling, or "
            "ask the API for more alternatives (top_logprobs).",
            "allowed",
        )
    return best


def _opens_word(text: str, offset: int) -> bool:
    pair = text[max(offset - 1, 0) : offset + 1]
    return not (offset and pair.isascii() and pair.isalnum())


def _opens_with_answer(text: str, answers: list[str]) -> bool:
    bare = _bare(text)
    return any(bare.startswith(answer) and _opens_word(bare + " ", len(answer)) for answer in answers)


def _answers_weighed(token: Token, answers: list[str]) -> int:
    return len({answer for text, _ in candidates(token) for answer in _begun(text, answers)})


def _shared_by_all(text: str, answers: list[str]) -> bool:
    return 1 < len(answers) == len(_begun(text, answers))


def _begun(text: str, answers: list[str]) -> list[str]:
    """The answer that the text is, or else those that it begins."""
    bare = _bare(text)
    if bare in answers:
        return [bare]
    return [answer for answer in answers if bare and answer.startswith(bare)]


def _bare(text: str) -> str:
    spaced = " ".join(text.casefold().split())
    return spaced.strip(_WRAPPING + " ") or spaced


def _warnings(masses: dict[str, list[float]], answers: int) -> tuple[str, ...]:
    warnings = []
    if len(masses) > answers:
        warnings.append(
            "Allowed answers that begin with the same token cannot be told apart, and share a row."
        )
    if unlisted := [f"“{answer}”" for answer, shares in masses.items() if not shares]:
        warnings.append(
            f"No listed token belongs to {' or '.join(unlisted)} alone. That counts as 0, and whatever the "
            "API did not list counts as outside."
        )
    return tuple(warnings)
