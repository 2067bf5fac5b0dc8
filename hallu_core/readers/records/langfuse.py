"""Langfuse's traces, and its flat observations joined by trace, as one row for each trace."""

from collections.abc import Iterable, Iterator
from typing import Any

from hallu_core.readers.column_names import names_of, squash
from hallu_core.readers.json_values import json_or_none
from hallu_core.readers.records.chats.messages import is_chat
from hallu_core.readers.records.grid import is_blank
from hallu_core.readers.records.record import Record
from hallu_core.readers.records.traces import objects_under

_KEYS = ("projectId", "datasetId", "observations", "htmlPath", "bookmarked")
#: Observations whose output is not the system's answer.
_HELPERS = ("RETRIEVER", "TOOL", "EMBEDDING", "GUARDRAIL", "EVALUATOR")

Step = dict[str, Any]


def join_observations(records: Iterable[Record]) -> Iterator[Record]:
    """Those of one trace may come in any order, so they are held until the file ends."""
    traces: dict[str, list[Step]] = {}
    for record in records:
        values = record.values
        is_step = "type" in values and ("startTime" in values or "parentObservationId" in values)
        if is_step and values.get("traceId"):
            traces.setdefault(str(values["traceId"]), []).append(values)
        else:
            yield record
    for number, (trace_id, steps) in enumerate(traces.items(), 1):
        ids = {str(step.get("id")) for step in steps}
        roots = [step for step in _in_order(steps) if str(step.get("parentObservationId")) not in ids]
        answering = [step for step in roots if step.get("type") not in _HELPERS and not _retrieves(step)]
        root = answering[-1] if answering else {"input": steps[0].get("input"), "output": None}
        yield Record(f"trace {number}", root | {"id": trace_id, "observations": steps})


def langfuse_trace(values: dict[str, Any]) -> dict[str, Any]:
    """Langfuse stores even a plain string as JSON text. Other tools' rows come back as they are."""
    if isinstance(values.get("trace"), dict) and "observations" in values:
        values = values["trace"] | {"observations": values["observations"]}
    if not any(key in values for key in _KEYS):
        return values
    row = {
        key: _decoded(value) if key in ("input", "output", "expectedOutput") else value
        for key, value in values.items()
    }
    steps = _in_order(objects_under(values, "observations"))
    generations = [step for step in steps if step.get("type") == "GENERATION" and step.get("output")]
    if generations and not row.get("output"):
        row["output"] = _decoded(generations[-1]["output"])
        row["input"] = row.get("input") or _decoded(generations[-1].get("input"))
    retrievals = [step for step in steps if step.get("type") == "RETRIEVER"] or filter(_retrieves, steps)
    if retrieved := [source for step in retrievals for source in _retrieved(_decoded(step.get("output")))]:
        row["retrieval.documents"] = retrieved
    if history := _history(generations, steps):
        row["history"] = history
    if steps or not row.get("observations"):
        row.pop("observations", None)
    return row


def _in_order(steps: list[Step]) -> list[Step]:
    return sorted(steps, key=lambda step: str(step.get("startTime")))


def _retrieves(step: Step) -> bool:
    return step.get("type") not in ("GENERATION", "TOOL") and "retriev" in str(step.get("name")).lower()


def _history(generations: list[Step], steps: list[Step]) -> list[Any]:
    """The messages of the last call to a model, and the tools' results where those messages have none."""
    chat = next(filter(None, (_chat(step.get("input")) for step in reversed(generations))), [])
    if any(isinstance(message, dict) and message.get("role") == "tool" for message in chat):
        return chat
    return chat + [
        {
            "role": "tool",
            "name": step.get("name"),
            "arguments": step.get("input"),
            "content": step.get("statusMessage")
            if is_blank(step.get("output"))
            else _decoded(step["output"]),
            "is_error": step.get("level") == "ERROR" or None,
        }
        for step in steps
        if step.get("type") == "TOOL"
    ]


def _chat(given: Any) -> list[Any]:
    given = json_or_none(given) if isinstance(given, str) else given
    if isinstance(given, dict) and is_chat(given.get("messages")):
        return [{"role": "system", "content": given.get("system")}, *given["messages"]]
    return given if is_chat(given) else []


def _decoded(value: Any) -> Any:
    is_json = isinstance(value, str) and value.startswith('"')
    return decoded if is_json and (decoded := json_or_none(value)) is not None else value


def _retrieved(output: Any) -> list[Any]:
    if isinstance(output, str) and output.startswith(("[", "{")):
        output = json_or_none(output) or output
    if isinstance(output, dict):
        output = next((value for key, value in output.items() if squash(key) in names_of("sources")), output)
    return output if isinstance(output, list) else [output] if output else []
