"""Valid inputs that reach most of each reader, for the property tests and the fuzzer to damage."""

import json

from support.files import SCAN, mail, paragraph, pdf, run, shape, slides, word, word_table, xlsx
from support.tables import as_csv, as_lines

_ROW = {
    "id": 1,
    "input": {
        "question": "When?",
        "messages": [{"role": "user", "content": [{"type": "text", "text": "a"}]}],
    },
    "output": '{"answer": "At 8."}',
    "contexts": [{"page_content": "It opens at 8.", "title": "Hours"}],
    "gold": "['8' 'eight']",
    "samples": "a|b",
    "confidence": "85%",
    "correct": "yes",
    "severity": "minor",
    "timestamp": "14/03/2025 9:30 pm",
    "option_probabilities": {"A": 0.5},
    "retrieved_ids": [1, 2],
}
_GRID = [
    list(_ROW),
    *[[json.dumps(cell) if isinstance(cell, dict | list) else cell for cell in _ROW.values()]] * 2,
]
_ATTRIBUTES = [
    {"key": key, "value": {"stringValue": "a"}}
    for key in ("input.value", "output.value", "retrieval.documents.0.document.content")
]
_SPANS = [{"traceId": "t", "spanId": "s", "parentSpanId": "s", "attributes": _ATTRIBUTES}]
_STEPS = [{"type": "RETRIEVER", "output": '{"documents": ["a"]}'}, {"type": "GENERATION", "output": "b"}]
_TOKEN = {"token": "a", "logprob": -1.5, "bytes": [97], "top_logprobs": [{"token": "b", "logprob": -2}]}
_MERGED = '<w:tcPr><w:gridSpan w:val="2"/><w:vMerge/></w:tcPr>' + paragraph("b")

TABLES = {
    "a.csv": as_csv(_GRID).encode(),
    "b.csv": b'Title\n\nquery_id;passage;generated_answer;context_1\n1;"a\nb";c;d\n1;e;;\nTotal;2;;\n',
    "c.csv": b"query,[p] a,Status,[p] b,Status\nq,[PASS] (1.0) a,PASS,b,ERROR\n",
    "a.jsonl": as_lines(_ROW, _ROW).encode(),
    "a.json": json.dumps(
        {"results": {"results": [{"promptIdx": 1, "vars": _ROW, "response": {"output": "a"}}]}}
    ).encode(),
    "b.json": json.dumps([{"resourceSpans": [{"scopeSpans": [{"spans": _SPANS}]}]}]).encode(),
    "c.json": json.dumps({"trace": {"input": '"a"'}, "observations": _STEPS}).encode(),
    "d.json": json.dumps({"response": ["a"], "contexts": [["b"]]}).encode(),
    "e.json": json.dumps({"columns": ["response"], "data": [["a"]]}).encode(),
    "a.xlsx": xlsx(_GRID),
}
DOCUMENTS = {
    "a.txt": "Café\r\n".encode("utf-16"),
    "a.json": TABLES["a.json"],
    "a.csv": TABLES["b.csv"],
    "a.html": b"<style>.x{display:none}</style><p class=x>a<script>b</script><!-- c --><sup>2</sup>&#38;"
    b"<table><tr><td rowspan=2 colspan='2'>a<td hidden>b<tr><td><table><td>c</table></table><pre>d</pre>",
    "a.pdf": pdf("Open daily.", SCAN),
    "a.pptx": slides(shape("Hours", role="title") + shape("Open daily."), notes={1: "Not in May."}),
    "a.eml": mail("Open daily.", {"hours.csv": b"Day,Opens\nMonday,8"}).as_bytes(),
    "a.docx": word("a", word_table(["a", "b"], [_MERGED]), f"<w:p><w:del>{run('c')}</w:del></w:p>"),
    "a.xlsx": TABLES["a.xlsx"],
}
CELLS = (
    "['a' \"b's\"\n 'c']",
    "[Document(page_content='a', metadata={'n': -1.5}), array([1 2], dtype=object), ...]",
    'a|| x | y |\n|---|:-:|\n| 1 | 2 ||{"answer": ["b"]}',
    "Fri, 14 Mar 2025 16:30:00.5 pm -05:00",
    "2025-03-14T21:30:00Z",
    "45730,5",
)
TOKENS = (
    json.dumps({"choices": [{"logprobs": {"content": [_TOKEN]}}]}),
    json.dumps({"tokens": ["bytes:\\xe2"], "token_logprobs": [-1], "top_logprobs": [{"a": -9999}]}),
    repr({"chosenCandidates": [{"token": "a"}], "topCandidates": [{"candidates": [_TOKEN]}]}),
    f"data: {json.dumps({'choices': [{'delta': {}, 'logprobs': [_TOKEN]}]})}\ndata: [DONE]",
)
