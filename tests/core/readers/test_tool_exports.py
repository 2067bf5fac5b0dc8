"""Each tool's layout, and the names that mean different things in different tools."""

import json
from datetime import UTC, datetime

import pytest
from support.tables import as_csv, as_lines, guess_for, rows_of, table_of

from hallu_core.errors import HalluError

Q, A, S, G = "When does it open?", "At 8.", ["It opens at 8.", "It shuts at 5."], "8 am"
CHAT = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": [{"type": "text", "text": Q}]},
]
DEEPEVAL_RUN = {
    "name": "t",
    "input": Q,
    "actualOutput": A,
    "retrievalContext": S,
    "context": ["x"],
    "expectedOutput": G,
}
RECORDS = {
    "RAGAS 0.1": {"question": Q, "answer": A, "contexts": S, "ground_truths": [G]},
    "RAGAS 0.2": {
        "user_input": Q,
        "response": A,
        "retrieved_contexts": S,
        "reference_contexts": ["x"],
        "reference": G,
    },
    "DeepEval": {
        "input": Q,
        "actual_output": A,
        "context": "x",
        "retrieval_context": "|".join(S),
        "expected_output": G,
    },
    "DeepEval, ideal context only": {
        "input": Q,
        "actual_output": A,
        "context": S,
        "retrieval_context": None,
        "expected_output": G,
    },
    "LangSmith": {
        "inputs": {"topic": Q},
        "outputs": {"reply": A, "documents": [{"page_content": text} for text in S]},
        "reference": {"truth": G},
    },
    "LangSmith flat": {"inputs.question": Q, "outputs.answer": A, "inputs.context": S, "reference.answer": G},
    "LangSmith web": {
        "input_question": Q,
        "output_answer": A,
        "output_contexts": S,
        "reference_answer": G,
        "input_tokens": 9,
    },
    "LangSmith data set with answers": {
        "inputs": {"question": Q},
        "outputs": {"answer": G},
        "prediction": A,
        "contexts": S,
    },
    "Langfuse": {
        "input": {"question": Q, "context": S},
        "output": {"answer": A},
        "expectedOutput": {"answer": G},
    },
    "Langfuse chat": {
        "input": CHAT,
        "output": {"role": "assistant", "content": A},
        "metadata": {"contexts": S},
        "expectedOutput": G,
    },
    "Langfuse quoted": {
        "projectId": "p",
        "input": json.dumps(Q),
        "output": json.dumps(A),
        "expectedOutput": json.dumps(G),
        "context": S,
    },
    "Phoenix": {"input": Q, "output": A, "context": S, "reference": G},
    "Phoenix, older": {"input": Q, "output": A, "reference": S, "expected": G},
    "Phoenix spans with a context": {
        "context.trace_id": "t",
        "span_kind": "LLM",
        "input": Q,
        "output": A,
        "context": S,
        "expected": G,
    },
    "SimpleQA with answers": {"problem": Q, "answer": G, "response": A, "sources": S},
    "typed by hand": {"Question": Q, "Model Answer": A, "Source Documents": S, "Correct answer": G},
    "numbered columns": {
        "question": Q,
        "response": A,
        "context_1": S[0],
        "context_2": S[1],
        "context_3": "",
        "gold": G,
    },
}


def main_fields(rows):
    return [(row.question, row.response, list(row.sources), row.gold, row.error) for row in rows]


@pytest.mark.parametrize("tool", RECORDS)
def test_each_tools_names_are_known_in_json_and_in_csv(tool):
    record = RECORDS[tool]
    cells = [json.dumps(value) if isinstance(value, dict | list) else value for value in record.values()]
    expected = [(Q, A, S, (G,), None)]
    assert main_fields(rows_of(as_lines(record), "a.jsonl")) == expected
    assert main_fields(rows_of(json.dumps(record, indent=1), "a.json")) == expected
    assert main_fields(rows_of(as_csv([record, cells]))) == expected


@pytest.mark.parametrize(
    "run", [{"testCases": [DEEPEVAL_RUN]}, {"testRunData": {"testCases": [DEEPEVAL_RUN], "n": 1}}]
)
def test_a_deepeval_run(run):
    assert main_fields(rows_of(json.dumps(run), "run.json")) == [(Q, A, S, (G,), None)]


def test_samples_ids_and_option_probabilities():
    record = {
        "prompt": Q,
        "response": A,
        "sampled_responses": "['8', '9']",
        "retrieved_context_ids": "[1 2]",
        "reference_context_ids": "2, 7",
        "option_probabilities": {"A": 0.75, "B": 0.25},
    }
    [row] = rows_of(as_lines(record), "a.jsonl")
    assert (row.samples, row.retrieved_ids, row.relevant_ids) == (("8", "9"), ("1", "2"), ("2", "7"))
    assert row.option_probabilities == {"A": 0.75, "B": 0.25}


def test_promptfoo_gives_a_row_for_each_prompt_from_json_and_csv():
    results = [
        {
            "id": f"random-{index}",
            "testIdx": 0,
            "promptIdx": index,
            "prompt": {"raw": "Answer this", "label": label},
            "provider": {"id": "openai:m"},
            "vars": {"query": Q, "context": S[0]},
            "response": {"output": answer},
            "error": "An assertion failed",
        }
        for index, (label, answer) in enumerate([("terse", A), ("kind", "At 9.")])
    ]
    grid = [
        ["Description", "query", "context", "[openai:m] terse", "Status", "[openai:m] kind", "Status"],
        ["", Q, S[0], A, "PASS", "[FAIL] (0.00) At 9.\n\nFail Reason: no", "FAIL"],
    ]
    for content, name in (
        (json.dumps({"results": {"prompts": [{"raw": "x"}], "results": results}}), "a.json"),
        (as_csv(grid), "a.csv"),
    ):
        table = table_of(content, name)
        assert main_fields(table.rows()) == [(Q, A, S[:1], (), None), (Q, "At 9.", S[:1], (), None)]
        assert [(row.id, row.columns["promptIdx"], row.columns["prompt_label"]) for row in table.rows()] == [
            ("0-0", "0", "terse"),
            ("0-1", "1", "kind"),
        ]
        assert "several prompts" in table.notices[0]


def test_a_promptfoo_call_that_failed_is_a_bad_row():
    results = [
        {"promptIdx": 0, "vars": {"q": Q}, "error": "Rate limit"},
        {"promptIdx": 0, "vars": {"q": Q}, "response": {"output": A}},
    ]
    failed, answered = rows_of(json.dumps({"results": {"results": results}}), "a.json")
    assert "Rate limit" in failed.error
    assert (answered.question, answered.response) == (Q, A)


def test_open_rag_eval_passages_are_joined_by_query():
    header = ["query_id", "query", "query_run", "passage_id", "passage", "generated_answer"]
    grid = [
        header,
        ["q1", Q, 1, "[1]", S[0], A],
        ["q1", Q, 1, "[2]", S[1], ""],
        ["q1", Q, 2, "[1]", "a|b", "No."],
    ]
    assert main_fields(rows_of(as_csv(grid))) == [(Q, A, S, (), None), (Q, "No.", ["a|b"], (), None)]


def spans(trace):
    documents = {f"retrieval.documents.{index}.document.content": text for index, text in enumerate(S)}
    wrapped = json.dumps({"input": Q, "context": ["x"], "answer": A})
    return [
        (trace, "3", "2", "RETRIEVER", {"input.value": "rewritten", "output.value": "x"} | documents),
        (trace, "4", "2", "LLM", {"input.value": "prompt", "output.value": "draft", "llm.model_name": "m"}),
        (trace, "2", "1", "CHAIN", {"input.value": Q, "output.value": wrapped}),
        (trace, "1", None, "UNKNOWN", {}),
    ]


def otlp(trace, span, parent, kind, attributes):
    listed = [
        {"key": key, "value": {"stringValue": value}}
        for key, value in (attributes | {"openinference.span.kind": kind}).items()
    ]
    fields = {
        "traceId": trace,
        "spanId": span,
        "parentSpanId": parent,
        "startTimeUnixNano": "1741080600000000000",
    }
    return {"resourceSpans": [{"scopeSpans": [{"spans": [fields | {"attributes": listed}]}]}]}


def phoenix(trace, span, parent, kind, attributes):
    context = {"trace_id": trace, "span_id": span}
    return {
        "context": context,
        "parent_id": parent,
        "span_kind": kind,
        "start_time": "2025-03-04T09:30:00Z",
        "attributes": attributes,
    }


@pytest.mark.parametrize("write", [json.dumps, lambda batches: as_lines(*batches)])
@pytest.mark.parametrize("shape", [otlp, phoenix])
def test_spans_give_one_row_for_each_trace_in_whatever_order_they_come(shape, write):
    mixed = [shape(*span) for pair in zip(spans("a"), spans("b"), strict=True) for span in pair]
    rows = rows_of(write(mixed), "spans.json")
    assert main_fields(rows) == [(Q, A, S, (), None)] * 2
    assert (rows[1].id, rows[1].columns["model"]) == ("b", "m")
    assert rows[1].timestamp == datetime(2025, 3, 4, 9, 30, tzinfo=UTC)


def test_a_langfuse_trace_takes_its_sources_from_the_retriever():
    steps = [
        {"type": "GENERATION", "input": "prompt", "output": "draft"},
        {"type": "SPAN", "name": "retrieve", "input": Q, "output": json.dumps({"documents": S})},
    ]
    trace = {"trace": {"id": "t", "input": json.dumps(Q), "output": json.dumps(A)}, "observations": steps}
    assert main_fields(rows_of(json.dumps(trace), "trace.json")) == [(Q, A, S, (), None)]


@pytest.mark.parametrize("column", ["response", "output"])
def test_an_answer_that_is_itself_json_is_kept_exactly(column):
    answer = '{"city":  "Oslo"}'
    assert rows_of(as_lines({column: answer}), "a.jsonl")[0].response == answer


def test_a_bar_in_one_gold_answer_does_not_split_it():
    assert rows_of("response,expected_output\nls,ls | wc\n")[0].gold == ("ls | wc",)
    assert rows_of("response,gold\nNYC,New York|NYC\n")[0].gold == ("New York", "NYC")


@pytest.mark.parametrize(
    ("header", "cause", "answer", "mapping"),
    [
        (
            "question,answer,reference",
            "“reference” is ambiguous",
            1,
            {"response": "answer", "sources": "reference"},
        ),
        ("question,response,Response", "“response”, “Response”", 1, {"response": "Response"}),
        ("question,outputs.a,outputs.b", "“outputs.a”, “outputs.b”", 1, {"response": "outputs.b"}),
        ("problem,answer,mine", "“answer” was read as the gold", 1, {"response": "mine", "gold": "answer"}),
        ("Frage,Antwort,Quelle", "No column with the model’s answers", 1, {"response": "Antwort"}),
    ],
)
def test_an_ambiguous_header_is_a_question_whose_choices_settle_it(header, cause, answer, mapping):
    content = f"{header}\na,b,c\n"
    with pytest.raises(HalluError, match=cause):
        table_of(content)
    guess = guess_for(content)
    assert guess.preview == (dict(zip(header.split(","), "abc", strict=True)),)
    assert table_of(content, **guess.question.choices[answer][1]).mapping.items() >= mapping.items()


def test_the_users_own_mapping_wins_whatever_its_case_and_finds_the_header():
    content = "Bericht,Mai,2025\nFrage,Antwort,confidence\na,b,0.5\n"
    assert table_of(content, question="frage", response="ANTWORT", confidence=None).mapping == {
        "question": "Frage",
        "response": "Antwort",
    }


@pytest.mark.parametrize(
    ("overrides", "cause"),
    [
        ({"gold": "respons"}, "Did you mean “response”"),
        ({"golden": "id"}, "not a field"),
        ({"date_order": "x"}, "day-first"),
    ],
)
def test_a_wrong_mapping_is_refused(overrides, cause):
    with pytest.raises(HalluError, match=cause):
        table_of("id,response\n1,a\n", **overrides)


def test_a_column_that_only_shares_a_fields_name_is_left_out_with_a_notice():
    table = table_of("response,time,source,severity\n" + "a,1.5,wiki,info\n" * 3)
    assert table.mapping == {"response": "response"}
    assert len(table.notices) == 3


def test_open_rag_eval_passages_are_joined_in_a_sorted_file():
    grid = [
        ["query_id", "query", "passage", "generated_answer"],
        ["q1", "", S[0], ""],
        ["q2", Q, "Other.", "No."],
        ["q1", Q, S[1], A],
    ]
    assert main_fields(rows_of(as_csv(grid))) == [(Q, A, S, (), None), (Q, "No.", ["Other."], (), None)]


@pytest.mark.parametrize(
    ("header", "fields"),
    [
        ("question,prediction,reference", "question response gold"),
        ("Chatbot Answer,Retrieved Text,True Answer", "response sources gold"),
        ("summary,article", "response sources"),
        ("answer,context,summary", "response sources"),
        ("question,answer,context,[internal] Notes", "question response sources"),
    ],
)
def test_plain_headers_need_no_mapping(header, fields):
    names = header.split(",")
    table = table_of(as_csv([names, [S[0]] * len(names)]))
    assert table.mapping == dict(zip(fields.split(), names, strict=False))


@pytest.mark.parametrize(
    ("cell", "gold"),
    [
        ({"text": ["8", "eight"], "answer_start": [3, 9]}, ("8", "eight")),
        ({"text": [], "answer_start": []}, ()),
        ({"value": "Mumbai", "aliases": ["Bombay"]}, ("Mumbai", "Bombay")),
        ({"answer": 0}, ("0",)),
        ("N/A", ()),
        ("nan", ()),
        ("None", ("None",)),
        ("Na", ("Na",)),
    ],
)
def test_gold_as_data_sets_keep_it(cell, gold):
    [row] = rows_of(as_lines({"response": A, "gold": cell}), "a.jsonl")
    assert row.gold == gold


def test_sources_without_an_answer_are_a_bad_row_whatever_else_it_has():
    whole = {"response": A, "sources": S, "confidence": 0.9, "correct": True}
    good, bad = rows_of(as_lines(whole, whole | {"response": None}), "a.jsonl")
    assert good.error is None
    assert "nothing in the column “response”" in bad.error
