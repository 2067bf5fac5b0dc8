"""One conversation, as each API and tool logs it, gives the same turns."""

import json

import pytest
from support.chats import assistant, called, system, user
from support.invariants import check_table
from support.tables import as_csv, as_lines, rows_of, table_of

from hallu_core.conversations import Call, Message

RULES, ASK, WAIT, RESULT, DONE = (
    "Be brief.",
    "Book room 4.",
    "One moment.",
    "The room is taken.",
    "It is booked.",
)
ARGUMENTS = {"room": 4}
BEFORE = (
    Message("system", RULES),
    Message("user", ASK),
    Message("assistant", WAIT),
    Message("tool", RESULT, Call("book", (("room", "4"),), failed=True)),
)


def text(words, kind="text", key="text"):
    return [{"type": kind, key: words}]


def langchain(kind, **fields):
    return {"lc": 1, "type": "constructor", "id": ["langchain", "messages", kind], "kwargs": fields}


OPENAI = [
    {"role": "developer", "content": RULES},
    user(text(ASK)),
    assistant(
        WAIT, tool_calls=[{"id": "a", "function": {"name": "book", "arguments": json.dumps(ARGUMENTS)}}]
    ),
    {"role": "tool", "tool_call_id": "a", "content": RESULT, "is_error": True},
    assistant(DONE),
]
OTEL = [
    {"role": "user", "parts": text(ASK, key="content")},
    {
        "role": "assistant",
        "parts": [
            *text(WAIT, key="content"),
            {"type": "tool_call", "id": "a", "name": "book", "arguments": ARGUMENTS},
        ],
    },
    {
        "role": "tool",
        "parts": [{"type": "tool_call_response", "id": "a", "response": RESULT, "is_error": True}],
    },
    {"role": "assistant", "parts": text(DONE, key="content")},
]
LOGS = {
    "OpenAI chat": {"messages": OPENAI},
    "OpenAI Responses": {
        "instructions": RULES,
        "input": [
            user(text(ASK, "input_text")),
            {"type": "reasoning", "summary": []},
            {"type": "message", **assistant(text(WAIT, "output_text"))},
            {"type": "function_call", "call_id": "a", "name": "book", "arguments": json.dumps(ARGUMENTS)},
            {"type": "function_call_output", "call_id": "a", "output": RESULT, "status": "error"},
            assistant(DONE),
        ],
    },
    "Anthropic": {
        "system": text(RULES),
        "messages": [
            user(ASK),
            assistant(
                [
                    *text("Hm.", "thinking", "thinking"),
                    *text(WAIT),
                    {"type": "tool_use", "id": "a", "name": "book", "input": ARGUMENTS},
                ]
            ),
            user([{"type": "tool_result", "tool_use_id": "a", "content": text(RESULT), "is_error": True}]),
            assistant([*text("It is "), *text("booked"), *text(".")]),
        ],
    },
    "Bedrock": {
        "system": [{"text": RULES}],
        "messages": [
            user([{"text": ASK}]),
            assistant([{"text": WAIT}, {"toolUse": {"toolUseId": "a", "name": "book", "input": ARGUMENTS}}]),
            user([{"toolResult": {"toolUseId": "a", "content": [{"text": RESULT}], "status": "error"}}]),
            assistant([{"text": DONE}]),
        ],
    },
    "Gemini": {
        "systemInstruction": {"parts": [{"text": RULES}]},
        "contents": [
            {"role": "user", "parts": [{"text": ASK}]},
            {
                "role": "model",
                "parts": [
                    {"text": "Hm.", "thought": True},
                    {"text": WAIT},
                    {"functionCall": {"name": "book", "args": ARGUMENTS}},
                ],
            },
            {
                "role": "user",
                "parts": [{"functionResponse": {"name": "book", "response": RESULT, "error": True}}],
            },
            {"role": "model", "parts": [{"text": DONE}]},
        ],
    },
    "RAGAS": {
        "user_input": [
            {"type": "system", "content": RULES},
            {"type": "human", "content": ASK},
            {"type": "ai", "content": WAIT, "tool_calls": [{"name": "book", "args": ARGUMENTS}]},
            {"type": "tool", "content": RESULT, "status": "error"},
            {"type": "ai", "content": DONE, "tool_calls": None},
        ]
    },
    "DeepEval": {
        "turns": [
            system(RULES),
            user(ASK),
            assistant(WAIT),
            assistant(
                DONE,
                toolsCalled=[{"name": "book", "inputParameters": ARGUMENTS, "output": RESULT, "error": "x"}],
            ),
        ]
    },
    "Inspect": {
        "input": ASK,
        "messages": [
            system(RULES),
            user(ASK),
            assistant(WAIT, tool_calls=[{"id": "a", "function": "book", "arguments": ARGUMENTS}]),
            {
                "role": "tool",
                "tool_call_id": "a",
                "function": "book",
                "content": "",
                "error": {"message": RESULT},
            },
            assistant(text(DONE)),
        ],
        "output": {"model": "m", "choices": [{"message": assistant(text(DONE)), "stop_reason": "stop"}]},
    },
    "LangGraph": {
        "inputs": {
            "messages": [langchain("SystemMessage", content=RULES), langchain("HumanMessage", content=ASK)]
        },
        "outputs": {
            "messages": [
                langchain("SystemMessage", content=RULES),
                langchain("HumanMessage", content=ASK),
                langchain(
                    "AIMessage", content=WAIT, tool_calls=[{"id": "a", "name": "book", "args": ARGUMENTS}]
                ),
                langchain("ToolMessage", content=RESULT, tool_call_id="a", status="error"),
                langchain("AIMessage", content=DONE),
            ]
        },
    },
}


def assert_is_the_conversation(rows):
    assert [(row.question, row.response, row.error) for row in rows] == [(ASK, WAIT, None), (ASK, DONE, None)]
    assert [row.turn.before for row in rows] == [BEFORE[:2], BEFORE]
    assert rows[0].conversation == rows[1].conversation is not None


@pytest.mark.parametrize("tool", LOGS)
def test_each_log_gives_the_same_turns(tool):
    log = LOGS[tool]
    table = table_of(as_lines(log), "a.jsonl")
    assert_is_the_conversation(list(table.rows()))
    assert (table.total, table.unread) == (2, ())
    assert_is_the_conversation(rows_of(json.dumps(log, indent=1), "a.json"))
    assert_is_the_conversation(rows_of(json.dumps({"version": 2, "samples": [log]}), "a.json"))


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (json.dumps(OPENAI, indent=1), "a.json"),
        (json.dumps([OPENAI]), "a.json"),
        (json.dumps({"chat-7": OPENAI}), "a.json"),
        (json.dumps({"conversations": [{"messages": OPENAI}]}), "a.json"),
        (
            json.dumps({"testRunData": {"testCases": [], "conversationalTestCases": [{"turns": OPENAI}]}}),
            "a.json",
        ),
        (as_lines(OPENAI), "a.jsonl"),
        (as_lines(*OPENAI), "a.jsonl"),
        (as_csv([["id", "messages"], [7, json.dumps(OPENAI)]]), "a.csv"),
        (as_csv([["conversation"], [repr(OPENAI)]]), "a.csv"),
    ],
)
def test_each_way_to_save_a_log(content, name):
    assert_is_the_conversation(rows_of(content, name))


def test_a_spreadsheet_with_a_row_for_each_message():
    grid = [
        ["session_id", "role", "content"],
        ["a", "system", RULES],
        ["b", "user", "Hi"],
        ["a", "user", ASK],
    ]
    rows = rows_of(as_csv([*grid, ["b", "Assistant", "Hello"], ["a", "assistant", DONE]]))
    assert [(row.id, row.question, row.response) for row in rows] == [
        ("a:1", ASK, DONE),
        ("b:1", "Hi", "Hello"),
    ]


def test_in_a_table_of_messages_an_unknown_role_is_counted_and_a_mapping_is_obeyed():
    content = as_csv([["role", "content"], ["user", ASK], ["critic", "Hm"], ["ＡＩ", DONE]])
    table = table_of(content)
    assert ([row.response for row in table.rows()], len(table.unread)) == ([DONE], 1)
    assert [row.response for row in rows_of(content, response="content")] == [ASK, "Hm", DONE]


def test_sharegpt_and_older_deepeval_turns():
    shared = {"conversations": [{"from": "human", "value": ASK}, {"from": "gpt", "value": DONE}]}
    older = {"turns": [{"input": ASK, "actualOutput": DONE, "retrievalContext": [RESULT]}]}
    first, second = rows_of(as_lines(shared, older), "a.jsonl")
    assert (first.question, first.response) == (second.question, second.response) == (ASK, DONE)
    assert second.turn.before[-1] == Message("passage", RESULT, label="1")


def span(trace, start, given, answer):
    attributes = {
        "gen_ai.operation.name": "chat",
        "gen_ai.system_instructions": json.dumps(text(RULES, key="content")),
        "gen_ai.input.messages": json.dumps(given),
        "gen_ai.output.messages": json.dumps([answer]),
    }
    listed = [{"key": key, "value": {"stringValue": value}} for key, value in attributes.items()]
    return {
        "traceId": trace,
        "spanId": str(start),
        "startTimeUnixNano": f"17410806{start}0000000000",
        "attributes": listed,
    }


@pytest.mark.parametrize("traces", ["a", "aa", "ab"])
def test_an_answer_that_later_spans_repeat_is_one_row(traces):
    spans = [span(traces[-1], 2, OTEL[:3], OTEL[3]), span(traces[0], 1, OTEL[:1], OTEL[1])][: len(traces)]
    batch = {"resourceSpans": [{"scopeSpans": [{"spans": [*spans, {"traceId": "a", "spanId": "http"}]}]}]}
    assert_is_the_conversation(rows_of(json.dumps(batch), "spans.json"))


@pytest.mark.parametrize("column", ["turn.response", "messages"])
def test_the_answers_may_be_mapped_to_the_chat(column):
    assert_is_the_conversation(rows_of(as_lines({"messages": OPENAI}), "a.jsonl", response=column))


def test_beside_an_answer_of_its_own_a_chat_is_history_and_reads_back_as_such():
    table = table_of(as_lines({"id": 7, "messages": OPENAI[:-1], "response": DONE}), "a.jsonl")
    [row] = table.rows()
    assert (row.id, row.question, row.response, row.turn.before) == ("7", ASK, DONE, BEFORE)
    assert "were not checked: 1." in table.notices[-1]
    [again] = rows_of(as_lines({"history": row.turn.history(), "question": ASK, "response": DONE}), "a.jsonl")
    assert again.turn.before == BEFORE


def test_tools_results_in_a_trace_are_its_history():
    steps = [{"type": "TOOL", "name": "book", "input": ARGUMENTS, "output": RESULT, "level": "ERROR"}]
    langfuse = {"input": ASK, "output": DONE, "observations": steps}
    tool = {
        "span_kind": "TOOL",
        "name": "book",
        "input": json.dumps(ARGUMENTS),
        "output": RESULT,
        "status_code": "ERROR",
    }
    phoenix = [
        {"context.trace_id": "t", **each}
        for each in ({"span_kind": "AGENT", "input": ASK, "output": DONE}, tool)
    ]
    for records in ([langfuse], phoenix):
        [row] = rows_of(as_lines(*records), "a.jsonl")
        assert (row.response, row.turn.before[0]) == (DONE, BEFORE[-1])


def test_columns_beside_a_conversation():
    answers = assistant(WAIT, hallucinated=False), assistant(DONE)
    log = {"id": "c", "team": "x", "messages": [user(ASK), *answers], "reference": "No", "hallucinated": True}
    table = table_of(as_lines(log, log), "a.jsonl")
    rows = list(table.rows())
    assert [(row.id, row.gold, row.hallucinated) for row in rows[:2]] == [
        ("c:1", (), False),
        ("c:2", ("No",), None),
    ]
    assert [(row.conversation, row.columns["team"]) for row in rows[1:3]] == [("c", "x"), ("c (2)", "x")]
    assert "fit no one turn, and were not read: 2." in table.unread[0]


def test_what_cannot_be_read_of_a_conversation_is_counted():
    picture = user([*text(ASK), {"type": "image_url", "image_url": {"url": "a.png"}}])
    logs = [picture, {"role": "critic", "content": "Hm"}, assistant(DONE)], [user(ASK), *called("book", "ok")]
    table = table_of(as_lines(*({"messages": log} for log in logs)), "a.jsonl")
    answered, silent = table.rows()
    assert (answered.error, "no message of the assistant with text" in silent.error) == (None, True)
    assert "1 × “image_url” block, 1 × message of no known role" in table.unread[0]


@pytest.mark.parametrize("tool", ["Anthropic", "DeepEval"])
def test_a_value_of_the_wrong_type_in_a_log_is_no_crash(tool):
    def changed(value):
        yield from (None, 7, "\ud800", [[]], {"type": []})
        if isinstance(value, dict):
            yield from (value | {key: new} for key, old in value.items() for new in changed(old))
        elif isinstance(value, list):
            yield from (
                [*value[:at], new, *value[at + 1 :]] for at, old in enumerate(value) for new in changed(old)
            )

    for log in changed(LOGS[tool]):
        check_table(as_lines(log).encode(), "a.jsonl")


def test_a_log_of_requests_and_responses_keeps_the_system_prompt():
    logged = {"request": {"system": RULES, "messages": [user(ASK)]}, "response": {"content": text(DONE)}}
    [row] = rows_of(as_lines(logged), "a.jsonl")
    assert (row.question, row.response, row.turn.before) == (ASK, DONE, BEFORE[:2])


@pytest.mark.parametrize("request_", [ASK, {"text": ASK}, {"query": ASK, "top_k": 3}])
def test_a_request_may_be_the_question_alone(request_):
    [row] = rows_of(as_lines({"request": request_, "response": DONE}), "a.jsonl")
    assert row.question == ASK


@pytest.mark.parametrize(
    "reply",
    [
        {"choices": [{"index": 0, "message": assistant(DONE), "finish_reason": "stop"}]},
        {"choices": json.dumps([{"message": {"content": DONE}}])},
        {"choices": [{"text": DONE, "finish_reason": "stop"}]},
        {"candidates": [{"content": {"role": "model", "parts": [{"text": DONE}]}}]},
        {"message": assistant(DONE), "done": True},
    ],
)
@pytest.mark.parametrize("length", [2, 4])
def test_a_reply_beside_its_request_is_the_answer(reply, length):
    logs = {"messages": OPENAI[:length], **reply}, {"messages": OPENAI[:length], "response": WAIT}
    row, other = rows_of(as_lines(*logs), "a.jsonl")
    assert (row.question, row.response, row.turn.before, other.response) == (ASK, DONE, BEFORE[:length], WAIT)


def test_further_choices_are_counted_and_a_questions_options_are_no_reply():
    several = [{"message": assistant(DONE)}, {"message": assistant(WAIT)}]
    logs = ({"messages": [user(ASK)], "choices": each} for each in (several, ["Yes"], text("Yes")))
    table = table_of(as_lines(*logs), "a.jsonl")
    assert [row.error is None for row in table.rows()] == [True, False, False]
    assert "only the first was read: 1." in table.unread[0]
