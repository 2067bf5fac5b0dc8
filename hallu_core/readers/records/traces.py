"""OpenInference spans (OTLP or Phoenix) as one row for each trace.

The question and the answer are those of the outermost span that has them. The sources are what
the retriever spans returned; the system prompts and the tools' results are its history.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from hallu_core.readers.column_names import meaning_of
from hallu_core.readers.json_values import parse_value
from hallu_core.readers.records.grid import is_blank
from hallu_core.readers.records.record import Record

_KIND_KEYS = ("span_kind", "attributes.openinference.span.kind")
_DOCUMENT = re.compile(r"attributes\.retrieval\.documents\.(\d{1,6})\.document\.content")
_PROMPT_ROLE = re.compile(r"(attributes\.llm\.input_messages\.\d{1,6}\.message)\.role")
_FROM_SPANS = ("id", "question", "response", "sources", "timestamp")
#: Spans whose output is not the system's answer.
_HELPERS = ("RETRIEVER", "RERANKER", "EMBEDDING", "TOOL", "GUARDRAIL", "EVALUATOR")


def objects_under(value: Any, key: str) -> list[dict[str, Any]]:
    items = value.get(key) if isinstance(value, dict) else None
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def otlp_spans(batch: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """OpenTelemetry's spans, under the names that Phoenix's own export gives them."""
    for resource in objects_under(batch, "resourceSpans"):
        for scope in objects_under(resource, "scopeSpans"):
            for span in objects_under(scope, "spans"):
                yield {
                    "trace_id": span.get("traceId"),
                    "span_id": span.get("spanId"),
                    "parent_id": span.get("parentSpanId"),
                    "span_kind": None,
                    "start_time": span.get("startTimeUnixNano"),
                    "status_code": status.get("code")
                    if isinstance(status := span.get("status"), dict)
                    else None,
                } | {
                    f"attributes.{key}": value
                    # The messages of a call may be logged as an event of its span.
                    for holder in (*objects_under(span, "events"), span)
                    for key, value in _pairs(objects_under(holder, "attributes")).items()
                }


def _pairs(attributes: list[dict[str, Any]]) -> dict[str, Any]:
    return {str(attribute.get("key")): _plain(attribute.get("value")) for attribute in attributes}


def _plain(value: Any) -> Any:
    """OTLP wraps each value in an object that names its type."""
    if not isinstance(value, dict):
        return None
    if "arrayValue" in value:
        return [_plain(item) for item in objects_under(value["arrayValue"], "values")]
    if "kvlistValue" in value:
        return _pairs(objects_under(value["kvlistValue"], "values"))
    return next(iter(value.values()), None)


def span_failed(values: dict[str, Any]) -> bool:
    return str(values.get("status_code")) in ("2", "ERROR", "STATUS_CODE_ERROR")


@dataclass(slots=True)
class _Trace:
    """What is kept of a trace until the file ends, since its spans may come in any order."""

    parents: dict[str, str] = field(default_factory=dict)
    #: By span: (its id, whether it is a helper, its start, its input, its output).
    spans: list[tuple[str, bool, Any, Any, Any]] = field(default_factory=list)
    sources: list[Any] = field(default_factory=list)
    #: System prompts and tools' results, each after the start of its span.
    given: list[tuple[str, dict[str, Any]]] = field(default_factory=list)
    #: The model, and fields such as labels that were added beside the spans.
    others: dict[str, Any] = field(default_factory=dict)

    def add(self, values: dict[str, Any]) -> None:
        span = str(_identifier(values, "span_id"))
        self.parents[span] = str(values.get("parent_id"))
        if model := values.get("attributes.llm.model_name"):
            self.others["model"] = model
        if session := values.get("attributes.session.id"):
            self.others["session_id"] = session
        self.given += ((str(values.get("start_time")), message) for message in _given(values))
        for name, value in values.items():
            if (meaning := meaning_of(name)) and meaning.field not in _FROM_SPANS and not is_blank(value):
                self.others[name] = value
        self.sources += _documents(values)
        asked = _first(values, "attributes.input.value", "input")
        answered = _first(
            values, "attributes.llm.output_messages.0.message.content", "attributes.output.value", "output"
        )
        helper = str(_first(values, *_KIND_KEYS)).upper() in _HELPERS
        self.spans.append((span, helper, values.get("start_time"), asked, None if helper else answered))

    def _depth(self, span: str) -> int:
        depth = 0
        while span in self.parents and depth < 100:
            span, depth = self.parents[span], depth + 1
        return depth

    def row(self, trace_id: str) -> dict[str, Any]:
        spans = sorted(self.spans, key=lambda span: (self._depth(span[0]), str(span[2])))
        answers = [span for span in spans if span[4]]
        # Of several calls side by side, the last one answers.
        outermost = [span for span in answers if self._depth(span[0]) == self._depth(answers[0][0])]
        history = [message for _, message in sorted(self.given, key=lambda pair: pair[0])]
        return (
            {
                "trace_id": trace_id,
                "input": next((span[3] for span in spans if span[3]), None),
                "output": outermost[-1][4] if outermost else None,
                "retrieval.documents": self.sources,
                "start_time": spans[0][2],
            }
            | ({"history": history} if history else {})
            | self.others
        )


def _given(values: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """What one span shows the model to have been given, as chat messages."""
    for key, role in values.items():
        if role == "system" and (message := _PROMPT_ROLE.fullmatch(key)):
            yield {"role": role, "content": values.get(f"{message[1]}.content")}
    if str(_first(values, *_KIND_KEYS)).upper() == "TOOL":
        yield {
            "role": "tool",
            "name": _first(values, "attributes.tool.name", "name"),
            "arguments": _first(values, "attributes.input.value", "input"),
            "content": _first(values, "attributes.output.value", "output", "attributes.exception.message"),
            "is_error": span_failed(values) or None,
        }


def _first(values: dict[str, Any], *keys: str) -> Any:
    return next((values[key] for key in keys if values.get(key)), None)


def _identifier(values: dict[str, Any], key: str) -> Any:
    context = values.get("context")
    return _first(values, f"context.{key}", key) or (context.get(key) if isinstance(context, dict) else None)


def _documents(values: dict[str, Any]) -> list[Any]:
    numbered = {int(match[1]): value for key, value in values.items() if (match := _DOCUMENT.fullmatch(key))}
    listed = _first(values, "attributes.retrieval.documents", "retrieval.documents")
    if not listed and not numbered and not isinstance(values.get("context"), dict):
        # Added beside the spans for Phoenix's evaluators.
        listed = _first(values, "context", "reference")
    if isinstance(listed, str):
        listed = parse_value(listed) or [listed]
    return listed if isinstance(listed, list) else [numbered[index] for index in sorted(numbered)]


def join_spans(records: Iterable[Record]) -> Iterator[Record]:
    traces: dict[str, _Trace] = {}
    for record in records:
        values = record.values
        if any(key in values for key in _KIND_KEYS) and (trace_id := _identifier(values, "trace_id")):
            traces.setdefault(str(trace_id), _Trace()).add(values)
        else:
            yield record
    for number, (trace_id, trace) in enumerate(traces.items(), 1):
        yield Record(f"trace {number}", trace.row(trace_id))
