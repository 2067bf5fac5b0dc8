"""A cell as one text, or as a list of texts in any of the ways that tools write one."""

import json
import math
import re
from datetime import datetime, time
from typing import Any

from hallu_core.errors import HalluError
from hallu_core.limits import MAX_LIST_ITEMS, MAX_TEXT_CHARS
from hallu_core.readers.column_names import names_of, squash
from hallu_core.readers.decoding import clean_text
from hallu_core.readers.fields.bars import split_bars
from hallu_core.readers.json_values import json_or_none, parse_value

_MISSING = frozenset(("", "-", "–", "—", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "none", "\\n"))
#: Of those, the spellings that programs and spreadsheets write. "None" or "Na" may be a right answer.
_EXPORTED_GAPS = frozenset(("N/A", "n/a", "#N/A", "<NA>", "NA", "NaN", "nan", "NULL", "null", "\\N"))
_PANDAS_GAPS = ("NAType", "NaTType")
_ROLES = {"question": ("user", "human"), "response": ("assistant", "ai", "model")}
#: Where retrievers put a passage's text, and what they put beside it.
_PASSAGE_KEYS = (
    "pagecontent",
    "documentcontent",
    "content",
    "text",
    "chunk",
    "passage",
    "snippet",
    "document",
)
_BESIDE = re.compile(
    r"(doc|document|chunk|node|passage|source|file|page)?(id|metadata|index|number|url|uri|path|type)"
    r"|.*score|filename|source|title|page|rank|distance|embedding"
)
_ID_KEYS = ("id", "doc_id", "passage_id", "chunk_id", "source_id")
_OPENS_OBJECTS = re.compile(r"\s*\[\s*\{")
_OPENS_NUMBERED = re.compile(r"""\s*\{\s*["']?\d{1,3}["']?\s*:""")
_OPENS_LIST = re.compile(r"""\[\s*(?:["']|\{\s*["'])""")


def is_missing(value: object) -> bool:
    """Whether a cell says "no value", in one of the ways that programs and people do."""
    if isinstance(value, str):
        return len(value) < 20 and value.strip().lower() in _MISSING
    if isinstance(value, float):
        return math.isnan(value)
    return value is None or type(value).__name__ in _PANDAS_GAPS


def as_text(value: object) -> str:
    """Text stays as it is; a number, a date or an object is written out."""
    if isinstance(value, str):
        if len(value) > MAX_TEXT_CHARS:
            raise HalluError(f"is longer than the limit of {MAX_TEXT_CHARS:,} characters. Split it.")
        return clean_text(value)
    if is_missing(value):
        return ""
    if isinstance(value, bytes):
        return as_text(value.decode(errors="replace"))
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, bool | dict | list | tuple):
        return as_text(json.dumps(value, ensure_ascii=False, default=str, skipkeys=True))
    return clean_text(str(value))


def message_text(value: Any, field: str, may_be_json: bool) -> str | None:
    """A question or an answer, taken out of the object or the chat that a tool wrapped it in."""
    if not isinstance(value, str) and is_missing(value):
        return None
    wrapped = value
    if may_be_json and isinstance(value, str) and value.startswith(("{", "[{", "[[")):
        wrapped = json_or_none(value)
    found = _inner_text(wrapped, field) if isinstance(wrapped, dict | list) else None
    return as_text(value if found is None else found)


def _inner_text(value: Any, field: str) -> Any:
    if isinstance(value, dict):
        keys = {squash(str(key)): key for key in value}
        inner = (
            _inner_text(value[keys[name]], field) for name in (*names_of(field), "kwargs") if name in keys
        )
        return next((found for found in inner if found is not None), None)
    if not isinstance(value, list):
        return value
    parts = [item for item in value if isinstance(item, dict)]
    if turns := [part for part in parts if part.get("role", part.get("type")) in _ROLES[field]]:
        return _inner_text(turns[-1], field)
    if texts := [part["text"] for part in parts if _is_text_block(part)]:
        return "".join(map(as_text, texts))
    is_choice = bool(parts) and not parts[0].keys().isdisjoint(("index", "finishReason", "finish_reason"))
    return _inner_text(value[0], field) if len(value) == 1 or is_choice else None


def _is_text_block(part: dict[str, Any]) -> bool:
    """Gemini's parts have no type, and mark the model's reasoning as a thought."""
    untyped = part.keys() <= {"text", "thought", "thoughtSignature"} and not part.get("thought")
    return "text" in part and (untyped or str(part.get("type")).endswith("text"))


def as_list(value: Any, bars: bool) -> list[Any]:
    """`bars` says whether plain text in this column may be several items joined by vertical bars."""
    if isinstance(value, str):
        items = _written_list(value, bars)
    elif isinstance(value, list | tuple):
        items = list(value)
    elif isinstance(value, set | frozenset):
        items = sorted(value, key=str)
    elif hasattr(value, "tolist"):
        return as_list(value.tolist(), bars)
    else:
        items = [] if is_missing(value) else [value]
    if len(items) > MAX_LIST_ITEMS:
        raise HalluError(f"has more than the limit of {MAX_LIST_ITEMS:,} items. Keep those that were used.")
    return items


def _written_list(cell: str, bars: bool) -> list[Any]:
    text = cell.strip()
    if not text:
        return []
    if text.startswith(("[", "('", '("', "array([")):
        items = parse_value(text)
        if isinstance(items, list):
            if any(item is ... for item in items):
                raise HalluError("holds a list that was shortened with “...” when saved. Export it as JSON.")
            return items
        if _is_broken_list(text):
            raise HalluError(
                "starts as a list, but is cut off or has a stray quote. Write it as a JSON list."
            )
    if text.startswith("{") and "|" in text and parse_value(text) is not None:
        return [cell]
    return list(split_bars(cell)) if bars and "|" in cell else [cell]


def _is_broken_list(text: str) -> bool:
    """Prose may also open with a bracket and a quote: ["Dune"] is a novel."""
    return _OPENS_LIST.match(text) is not None and (
        "]" not in text or re.search(r"""["'}],?\s*["'{]|["'}]\s*\]$""", text[2:]) is not None
    )


def source_texts(value: Any, bars: bool) -> tuple[str, ...]:
    """A blank source keeps its position, since answers cite sources by number."""
    if is_missing(value):
        return ()
    if by_number := _by_number(value):
        return tuple(map(_passage, by_number.values()))
    items = as_list(value, bars)
    if isinstance(value, str) and items and all(type(item) in (int, float) for item in items):
        return (as_text(value),)
    # Vector stores return one list for each query.
    if len(items) == 1 and isinstance(items[0], list) and all(isinstance(item, str) for item in items[0]):
        items = items[0]
    return tuple(map(_passage, items))


def own_source_ids(value: Any) -> tuple[str, ...]:
    """The ids that a cell of sources gives them. None, if an answer's "[1]" could mean a position instead."""
    if by_number := _by_number(value):
        return tuple(by_number)
    items = parse_value(value) if isinstance(value, str) and _OPENS_OBJECTS.match(value) else value
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        return ()
    ids = tuple(as_text(next((item[key] for key in _ID_KEYS if key in item), None)) for item in items)
    positions = [str(number) for number in range(1, len(ids) + 1)]
    return ids if all(ids) and set(positions).isdisjoint(ids) else ()


def _by_number(value: Any) -> dict[str, Any] | None:
    """Records or passages under the numbers that cite them: {"17": {…}, "42": {…}}."""
    if isinstance(value, str) and _OPENS_NUMBERED.match(value):
        value = parse_value(value)
    if not isinstance(value, dict) or len(value) > MAX_LIST_ITEMS:
        return None
    numbered = all(re.fullmatch(r"\d{1,3}", str(key)) for key in value)
    # A table of figures by day or by size is one record.
    whole = all(isinstance(item, dict) or str(item).count(" ") > 2 for item in value.values())
    return {str(key): item for key, item in value.items()} if numbered and whole else None


def document_text(document: Any) -> Any:
    """Of LangChain's or LlamaIndex's object, known by its attributes. None for any other value."""
    node = document if hasattr(document, "get_content") else getattr(document, "node", document)
    if hasattr(node, "get_content"):
        return node.get_content()
    return getattr(node, "page_content", getattr(node, "text", None))


def _passage(item: Any) -> str:
    """A retriever's document gives its title and text. Any other object stays whole, as JSON."""
    if not isinstance(item, dict):
        return as_text(item if isinstance(item, str) or (text := document_text(item)) is None else text)
    by_name = {squash(str(key)): value for key, value in item.items()}
    # LlamaIndex wraps each node with its score, and a node has a dozen keys of bookkeeping.
    node = by_name.get("node", item if "id_" in item else None)
    if isinstance(node, dict) and isinstance(node.get("text"), str):
        return as_text(node["text"])
    key = next((key for key in _PASSAGE_KEYS if isinstance(by_name.get(key), str | dict)), None)
    if key is None or not all(name == key or _BESIDE.fullmatch(name) for name in by_name):
        return as_text(item)
    title = as_text(by_name.get("title"))
    return (f"{title}\n\n" if title else "") + _passage(by_name[key])


def answer_texts(value: Any, bars: bool) -> tuple[str, ...]:
    """Gold answers, samples or ids, without the blank ones."""
    if isinstance(value, str) and value.strip() in _EXPORTED_GAPS:
        return ()
    is_object = isinstance(value, str) and value.startswith("{")
    inner = _gold_inside(json_or_none(value) if is_object else value)
    items = as_list(value if inner is None else inner, bars)
    texts = (message_text(item, "response", may_be_json=False) for item in items)
    return tuple(text for text in texts if text and not text.isspace())


def _gold_inside(value: Any) -> Any:
    if not isinstance(value, dict):
        return None
    by_name = {squash(str(key)): inner for key, inner in value.items()}
    inner = next((by_name[name] for name in names_of("gold") + names_of("response") if name in by_name), None)
    aliases = by_name.get("aliases")
    return [inner, *aliases] if isinstance(aliases, list) and not isinstance(inner, list) else inner
