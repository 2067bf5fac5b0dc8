"""Traces as rows: OpenInference spans (OTLP or Phoenix) and Langfuse traces, one row for each trace.

The question and the answer are those of the outermost span that has them. The sources are what
the retriever spans returned.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from hallu_core.readers.column_names import meaning_of, names_of, squash
from hallu_core.readers.json_values import json_or_none, parse_value
from hallu_core.readers.records.grid import is_blank
from hallu_core.readers.records.record import Record

_KIND_KEYS = ("span_kind", "attributes.openinference.span.kind")
_DOCUMENT = re.compile(r"attributes\.retrieval\.documents\.(\d{1,6})\.document\.content")
_LANGFUSE_KEYS = ("projectId", "datasetId", "observations", "htmlPath", "bookmarked")
_FROM_SPANS = ("id", "question", "response", "sources", "timestamp")
#: Spans whose output is not the system's answer.
_HELPERS = ("RETRIEVER", "RERANKER", "EMBEDDING", "TOOL", "GUARDRAIL", "EVALUATOR")


def _objects(value: Any, key: str) -> list[dict[str, Any]]:
    items = value.get(key) if isinstance(value, dict) else None
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def otlp_spans(batch: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """OpenTelemetry's spans, under the names that Phoenix's own export gives them."""
    for resource in _objects(batch, "resourceSpans"):
        for scope in _objects(resource, "scopeSpans"):
            for span in _objects(scope, "spans"):
                yield {
                    "trace_id": span.get("traceId"),
                    "span_id": span.get("spanId"),
                    "parent_id": span.get("parentSpanId"),
                    "span_kind": None,
                    "start_time": span.get("startTimeUnixNano"),
                } | {
                    f"attributes.{attribute.get('key')}": next(iter(value.values()), None)
                    for attribute in _objects(span, "attributes")
                    if isinstance(value := attribute.get("value"), dict)
                }


@dataclass(slots=True)
class _Trace:
    """What is kept of a trace until the file ends, since its spans may come in any order."""

    parents: dict[str, str] = field(default_factory=dict)
    #: By span: (its id, whether it is a helper, its start, its input, its output).
    spans: list[tuple[str, bool, Any, Any, Any]] = field(default_factory=list)
    sources: list[Any] = field(default_factory=list)
    #: The model, and fields such as labels that were added beside the spans.
    others: dict[str, Any] = field(default_factory=dict)

    def add(self, values: dict[str, Any]) -> None:
        span = str(_identifier(values, "span_id"))
        self.parents[span] = str(values.get("parent_id"))
        if model := values.get("attributes.llm.model_name"):
            self.others["model"] = model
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
        return {
            "trace_id": trace_id,
            "input": next((span[3] for span in spans if span[3]), None),
            "output": outermost[-1][4] if outermost else None,
            "retrieval.documents": self.sources,
            "start_time": spans[0][2],
        } | self.others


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


def langfuse_trace(values: dict[str, Any]) -> dict[str, Any]:
    """Langfuse stores even a plain string as JSON text. Other tools' rows come back as they are."""
    if isinstance(values.get("trace"), dict) and "observations" in values:
        values = values["trace"] | {"observations": values["observations"]}
    if not any(key in values for key in _LANGFUSE_KEYS):
        return values
    row = {
        key: _decoded(value) if key in ("input", "output", "expectedOutput") else value
        for key, value in values.items()
    }
    steps = sorted(_objects(values, "observations"), key=lambda step: str(step.get("startTime")))
    generations = [step for step in steps if step.get("type") == "GENERATION" and step.get("output")]
    if generations and not row.get("output"):
        row["output"] = _decoded(generations[-1]["output"])
        row["input"] = row.get("input") or _decoded(generations[-1].get("input"))
    retrievals = [step for step in steps if step.get("type") == "RETRIEVER"] or [
        step
        for step in steps
        if step.get("type") != "GENERATION" and "retriev" in str(step.get("name")).lower()
    ]
    if retrieved := [source for step in retrievals for source in _retrieved(_decoded(step.get("output")))]:
        row["retrieval.documents"] = retrieved
    row.pop("observations", None)
    return row


def _decoded(value: Any) -> Any:
    is_json = isinstance(value, str) and value.startswith('"')
    return decoded if is_json and (decoded := json_or_none(value)) is not None else value


def _retrieved(output: Any) -> list[Any]:
    if isinstance(output, str) and output.startswith(("[", "{")):
        output = json_or_none(output) or output
    if isinstance(output, dict):
        output = next((value for key, value in output.items() if squash(key) in names_of("sources")), output)
    return output if isinstance(output, list) else [output] if output else []
