"""OpenTelemetry GenAI spans as conversations.

Each call to a model logs the whole chat so far, so an answer comes again in the input of every later call.
It is a row once. The spans may come in any order, and so are held until the file ends.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from typing import Any

from hallu_core.errors import HalluError
from hallu_core.readers.json_values import parse_value
from hallu_core.readers.records.chats.messages import Chat
from hallu_core.readers.records.chats.turns import REPEATED
from hallu_core.readers.records.record import UNREAD, Notes, Record
from hallu_core.readers.records.traces import span_failed

Span = dict[str, Any]
#: An answer with the user's message before it, which together tell it from others.
Exchange = tuple[str, str]


def join_genai_spans(records: Iterable[Record], notes: Notes) -> Iterator[Record]:
    """A span that OpenInference describes too is left to its reader."""
    traces: dict[str, list[Record]] = {}
    for number, record in enumerate(records):
        values = record.values
        if _is_span(values):
            trace = values.get("trace_id") or values.get("traceId") or values.get("context.trace_id")
            traces.setdefault(str(trace or number + 1), []).append(record)
        else:
            yield record
    calls: list[tuple[str, Span, list[Span]]] = []
    for trace, held in traces.items():
        spans = [record.values for record in held]
        answering = [span for span in spans if _get(span, "output.messages")]
        # An agent's span repeats the answer of the calls inside it, without what they were given.
        inner = [span for span in answering if _get(span, "operation.name") != "invoke_agent"]
        calls += ((trace, span, spans) for span in inner or answering)
        if not answering:
            yield from _unanswered(trace, held)
    if more := sum(_are_choices(span) for _, span, _ in calls):
        notes[UNREAD + "choices"] = (
            f"Where a call gave several choices, only the first was read: {more:,} calls."
        )
    yield from _conversations(sorted(calls, key=lambda call: _order(call[1])))


def _is_span(values: Span) -> bool:
    from_otlp = values.get("span_kind", "") is None
    is_genai = from_otlp or _get(values, "operation.name") or _get(values, "output.messages")
    return bool(is_genai) and not values.get("attributes.openinference.span.kind")


def _unanswered(trace: str, held: list[Record]) -> Iterator[Record]:
    if any(_get(record.values, "operation.name") or _get(record.values, "input.messages") for record in held):
        cause = "The trace has no “gen_ai.output.messages”. The call failed, or its content was not recorded."
        yield Record(held[0].place, {"trace_id": trace}, cause)
    else:
        yield from held


def _get(span: Span, name: str) -> Any:
    return span.get(f"attributes.gen_ai.{name}") or span.get(f"gen_ai.{name}")


def _listed(span: Span, name: str) -> list[Any]:
    value = _get(span, name)
    items = parse_value(value) if isinstance(value, str) else value
    return items if isinstance(items, list) else [value] if value else []


def _are_choices(span: Span) -> bool:
    return str(_get(span, "request.choice.count") or 1) != "1"


def _order(span: Span) -> tuple[int, str]:
    start = str(span.get("start_time") or span.get("startTime") or "")
    return len(start), start


def _given(span: Span, beside: list[Span]) -> list[Any]:
    """A call's input. Where that holds no tool's result, those of the trace's earlier spans are added."""
    system = _listed(span, "system_instructions")
    items = [{"role": "system", "parts": system}] * bool(system) + _listed(span, "input.messages")
    tools = [each for each in beside if _get(each, "tool.call.result") or _get(each, "retrieval.documents")]
    if not tools or any(message.role == "tool" for message in Chat().extend(items).messages):
        return items
    wraps = _get(span, "operation.name") == "invoke_agent"
    return items + [
        {
            "role": "tool",
            "name": _get(each, "tool.name"),
            "arguments": _get(each, "tool.call.arguments"),
            "content": _get(each, "tool.call.result") or _get(each, "retrieval.documents"),
            "is_error": span_failed(each),
        }
        for each in sorted(tools, key=_order)
        if wraps or _order(each) <= _order(span)
    ]


def _exchanges(items: list[Any]) -> dict[int, Exchange]:
    """For each item that is an answer with text, by its identity."""
    chat, asked, found = Chat().extend(items), "", {}
    for at, message in enumerate(chat.messages):
        asked = message.text if message.role == "user" else asked
        if at in chat.answers:
            found[id(chat.answers[at])] = asked, message.text
    return found


class _Threads:
    """Which conversation each call belongs to, and which answers it already has."""

    def __init__(self) -> None:
        self.seen: defaultdict[str, set[Exchange]] = defaultdict(set)
        self._of_trace: dict[str, str] = {}
        self._ending_in: defaultdict[Exchange, deque[str]] = defaultdict(deque)

    def name(self, span: Span, trace: str, history: list[Exchange], own: list[Exchange]) -> str:
        """Without an id, a call goes on from the one whose answer is the last in its input."""
        name = _get(span, "conversation.id") or span.get("attributes.session.id") or self._of_trace.get(trace)
        if not name and history and self._ending_in[history[-1]]:
            name = self._ending_in[history[-1]].popleft()
        name = self._of_trace[trace] = str(name or trace)
        for exchange in own[-1:]:
            self._ending_in[exchange].append(name)
        return name


def _conversations(calls: list[tuple[str, Span, list[Span]]]) -> Iterator[Record]:
    threads = _Threads()
    for at, (trace, span, beside) in enumerate(calls, 1):
        outputs = _listed(span, "output.messages")[: 1 if _are_choices(span) else None]
        try:
            given = _given(span, beside)
            exchanges = _exchanges(given + outputs)
        except HalluError as fault:
            yield Record(f"call {at}", {"trace_id": trace}, f"A message could not be read: {fault}")
            continue
        history, own = (
            [exchanges[id(item)] for item in side if id(item) in exchanges] for side in (given, outputs)
        )
        name = threads.name(span, trace, history, own)
        seen = threads.seen[name]
        # A call that only asks for a tool comes again in the input of the next.
        if own or not any(_order(each) > _order(span) for each in beside if _get(each, "output.messages")):
            marked = [item | {REPEATED: True} if exchanges.get(id(item)) in seen else item for item in given]
            columns = {"model": _get(span, "request.model"), "start_time": span.get("start_time")}
            yield Record(
                f"call {at}",
                {"trace_id": trace, "conversation_id": name, **columns, "messages": marked + outputs},
            )
            seen.update(exchanges.values())
