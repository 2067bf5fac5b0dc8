"""A critic's verdicts, from JSON, JSON Lines, CSV or a Markdown table: one record for each claim.

The words and field names are those that LLM judges, NLI classifiers, RAGAS and DeepEval use. A verdict whose
direction cannot be told, such as a `label` of 1, is refused and never guessed.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from hallu_core.claims import Verdict
from hallu_core.errors import HalluError
from hallu_core.readers.pasted import json_values, pasted_number, table_cells, unfence

#: A risk that comes with no verdict flags its claim from here up.
RISK_THRESHOLD = 0.5

_CLAIM = ("claim", "statement", "sentence", "text", "span", "fact")
_REASON = ("reason", "reasoning", "explanation", "rationale", "justification")
_RISK = ("risk", "hallucination probability", "hallucination score")
_SUPPORT = ("support", "support probability", "entailment")
# What "yes" means under each name of the verdict's field; None where it could mean either.
_YES_IS_SUPPORTED: dict[str, bool | None] = {
    "verdict": True,
    **dict.fromkeys(("supported", "faithful", "grounded", "factual", "correct", "attributed"), True),
    **dict.fromkeys(("hallucinated", "hallucination", "unsupported", "flagged"), False),
    **dict.fromkeys(("label", "judgement", "judgment", "result", "status", "rating", "prediction"), None),
}
_WORDS: dict[Verdict, str] = {
    "supported": "supported|supports|fully supported|entailment|entailed|faithful|grounded|factual|accurate"
    "|correct|consistent|attributable|pass|passed",
    "contradicted": "contradicted|contradicts|contradiction|contradictory|refuted|refutes|incorrect"
    "|inaccurate|inconsistent|wrong",
    "not_found": "not found|unsupported|not supported|partially supported|partly supported|neutral|idk"
    "|not enough info|not enough information|nei|unverifiable|unverified|unknown|baseless|hallucinated"
    "|hallucination|unfaithful|ungrounded|fail|failed",
    "skipped": "skipped|skip|not a claim|irrelevant|n/a|not applicable",
}
_VERDICTS = {word: verdict for verdict, words in _WORDS.items() for word in words.split("|")}
_ANSWERS = {
    **dict.fromkeys(("yes", "y", "true", "1", "1.0"), True),
    **dict.fromkeys(("no", "n", "false", "0", "0.0"), False),
}
_EXAMPLE = '[{"claim": "The bridge opened in 1932.", "verdict": "supported"}]'


@dataclass(frozen=True, slots=True)
class CriticVerdict:
    """What a critic said of one claim. `word` is its own word for the verdict, where it gave one."""

    claim: str | None
    verdict: Verdict
    word: str | None = None
    risk: float | None = None
    reason: str | None = None


def read_verdicts(text: str) -> tuple[CriticVerdict, ...]:
    """Every verdict in the text, in order."""
    records = _records(unfence(text))
    if not records:
        raise HalluError(
            "No verdicts were found. Give complete JSON, JSON Lines, or a table with the columns claim and "
            f"verdict, such as {_EXAMPLE}.",
            "critic",
        )
    return tuple(_verdict(record, number) for number, record in enumerate(records, 1))


def _records(text: str) -> list[Any]:
    values = json_values(text, "critic")
    if values is not None:
        return [record for value in values for record in _unwrapped(value)]
    rows = table_cells(text)
    for position, header in enumerate(rows):
        if len(header) > 1 and _names_a_verdict(header):
            return [_under(header, row, number) for number, row in enumerate(rows[position + 1 :], 1)]
    return []


def _unwrapped(value: Any) -> list[Any]:
    """The records of a list, or of an object that holds them in one, as RAGAS's `statements` does."""
    if isinstance(value, list | tuple):
        return list(value)
    held = value.values() if isinstance(value, dict) else ()
    lists = [item for item in held if isinstance(item, list) and item and isinstance(item[0], dict)]
    return [record for item in lists if _names_a_verdict(list(item[0])) for record in item] or [value]


def _names_a_verdict(names: list[Any]) -> bool:
    return any(_plain(name) in (*_YES_IS_SUPPORTED, *_RISK, *_SUPPORT) for name in names)


def _under(header: list[str], row: list[str], number: int) -> dict[str, str]:
    if any(row[len(header) :]):
        raise HalluError(
            f"Verdict {number} has more cells than the header. Put quotation marks around any cell that "
            "holds the separator.",
            "critic",
        )
    return dict(zip(header, row, strict=False))


def _verdict(record: Any, number: int) -> CriticVerdict:
    if not isinstance(record, dict):
        record = {"label": record}
    fields = {_plain(name): str(value).strip() for name, value in record.items() if value not in (None, "")}
    claim, reason, risk = _first(fields, _CLAIM), _first(fields, _REASON), _risk(fields, number)
    name = next((name for name in _YES_IS_SUPPORTED if name in fields), None)
    if name is not None:
        return CriticVerdict(claim, _meaning(name, fields[name], number), fields[name], risk, reason)
    if risk is None:
        raise HalluError(
            f"Record {number} has no verdict. Give each claim a verdict, or a risk from 0 to 1, as in "
            f"{_EXAMPLE}.",
            "critic",
        )
    return CriticVerdict(claim, "not_found" if risk >= RISK_THRESHOLD else "supported", None, risk, reason)


def _meaning(name: str, word: str, number: int) -> Verdict:
    plain = _plain(word)
    if plain in _VERDICTS:
        return _VERDICTS[plain]
    if plain not in _ANSWERS:
        raise HalluError(
            f"Verdict {number} is “{word[:40]}”, which is not a known verdict. Use supported, contradicted, "
            "not found or skipped.",
            "critic",
        )
    if _YES_IS_SUPPORTED[name] is None:
        raise HalluError(
            f"Verdict {number} has “{word}” under “{name}”, which could mean supported or hallucinated. "
            "Rename that field to supported or to hallucinated.",
            "critic",
        )
    return "supported" if _ANSWERS[plain] == _YES_IS_SUPPORTED[name] else "not_found"


def _risk(fields: Mapping[str, str], number: int) -> float | None:
    risk = _first(fields, _RISK)
    written = risk or _first(fields, _SUPPORT)
    if written is None:
        return None
    share = pasted_number(written)
    if share is None or not 0 <= share <= 1:
        raise HalluError(
            f"Verdict {number} has the probability “{written[:40]}”. Give a number from 0 to 1, or a "
            "percentage with its % sign.",
            "critic",
        )
    return share if risk else round(1 - share, 12)


def _first(fields: Mapping[str, str], names: tuple[str, ...]) -> str | None:
    return next((fields[name] for name in names if name in fields), None)


def _plain(name: object) -> str:
    """`isSupported`, `NOT_FOUND` and `**Supported** ✅` as plain lower-case words."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name)).lower()
    return " ".join(re.findall(r"[a-z0-9]+(?:[./][a-z0-9]+)?", spaced)).removeprefix("is ")
