"""The user's work on a check, and the file that it is saved in."""

import asyncio
import io
import json
import re

import pytest
from support.files import pdf

from hallu_core.errors import HalluError
from hallu_core.hosts.browser.views import handle
from hallu_core.hosts.browser.views.review import claim_keys

SOURCE = "Orrin Hall seats 380 people. It opened on 2 June 1954."
WRONG = "Orrin Hall opened on 2 June 1964."
ANSWER = f"Orrin Hall seats 380 people. {WRONG}"
# As the first version wrote it. It must go on opening.
FORMAT_1 = {
    "hallu_review": 1,
    "version": "0.1.0",
    "saved": "3 May 2031",
    "engine": "deep",
    "question": "When?",
    "answer": ANSWER,
    "claims": [
        {"text": ANSWER[:28], "context": None, "verdict": "not_found", "ruling": None, "note": ""},
        {
            "text": WRONG,
            "context": None,
            "verdict": "contradicted",
            "ruling": {"verdict": "supported", "severity": None, "stale": False},
            "note": "Reopened.",
        },
    ],
    "corrections": [{"was": "It is huge.", "now": "", "checker": "not_found", "note": ""}],
    "samples": [],
    "other_inputs": dict.fromkeys(
        ("sample_logprobs", "tokens", "allowed", "plan", "answers", "revision", "critic", "ensemble"), ""
    ),
    "pasted_sources": [SOURCE],
    "files": [],
}


class Page:
    def __init__(self, files):
        self.files, self.updates = files, []

    def open(self, key):
        return io.BytesIO(self.files[key])

    def progress(self, update):
        self.updates.append(update)

    async def pause(self):
        pass

    async def need(self, bundle):
        pass


def ask(name, form, **files):
    return asyncio.run(handle(name, form, Page(files)))


def form(answer=ANSWER, sources=(SOURCE,), **rest):
    lists = {name: [] for name in ("samples", "files", "rulings", "corrections")}
    fixed = {"engine": "quick", "verifying": False, "date": "today"}
    return {"answer": answer, "sources": list(sources), **lists, **fixed, **rest}


def report(**given):
    return json.loads(ask("check", form(**given, format="json"))["text"])["reports"]["grounding"]


def overruled(answer=ANSWER, **rest):
    claim = report(answer=answer, **rest)["claims"][-1]
    wordings = ask("check", form(answer, **rest))["html"]["wordings"]
    work = {"checker": claim["verdict"], "sources": wordings, "verdict": "supported", "note": "Reopened."}
    return [[claim_keys([(claim["text"], claim["context"])])[0], work]]


def opened(review):
    data = review if isinstance(review, bytes) else json.dumps(review).encode()
    return ask("open", {"name": "r.json"}, review=data)


@pytest.mark.parametrize(
    ("change", "counts"),
    [
        ({}, True),
        ({"answer": f"Dogs may enter. {ANSWER}"}, True),
        ({"sources": [f"{SOURCE}\n\n"]}, True),
        ({"sources": ["The river floods.", SOURCE]}, True),
        ({"sources": ["The river floods."]}, False),
        ({"sources": [SOURCE.replace("1954", "1955")]}, False),
        ({"answer": f"## Rumours\n\n{ANSWER}"}, False),
    ],
)
def test_a_ruling_counts_while_what_it_was_made_on_stands(change, counts):
    found = report(rulings=overruled(), **change)
    last = found["claims"][-1]
    assert (last["verdict"] == "supported", last["note"]) == (counts, "Reopened.")
    assert any("stale" in warning for warning in found["warnings"]) != counts


def test_a_ruling_on_a_bare_answer_does_not_pass_to_another_question():
    rulings = overruled("No.", question="Did it open in 1954?")
    (claim,) = report(answer="No.", question="Does it seat 380 people?", rulings=rulings)["claims"]
    assert not (claim["confirmed"] or claim["overruled_from"])


def test_a_ruling_on_a_conversation_is_saved_and_rests_on_its_messages():
    def log(source):
        return json.dumps(
            [
                {"role": "system", "content": source},
                {"role": "user", "content": "When?"},
                {"role": "assistant", "content": WRONG},
            ]
        )

    given = form(log(SOURCE), [], rulings=overruled(log(SOURCE), sources=[]), format="review")
    rulings = opened(ask("check", given)["text"].encode())["rulings"]
    for source, counts in ((SOURCE, True), (SOURCE.replace("1954", "1955"), False)):
        (claim,) = report(answer=log(source), sources=[], rulings=rulings)["claims"]
        assert (claim["verdict"] == "supported") == counts


def test_a_stale_ruling_is_still_stale_when_its_review_is_opened():
    sources = ["The river floods."]
    saved = ask("check", form(sources=sources, rulings=overruled(), format="review"))["text"]
    last = report(sources=sources, rulings=opened(saved.encode())["rulings"])["claims"][-1]
    assert last["verdict"] != "supported" and "stale" in last["reasons"][-1]


def test_work_on_words_that_are_gone_is_listed_but_not_exported():
    given = form("Orrin Hall seats 380 people.", rulings=overruled())
    assert "Reopened." in ask("check", given)["html"]["loose"]
    assert all("Reopened." not in ask("check", {**given, "format": to})["text"] for to in ("review", "html"))


def test_the_first_format_opens_whole_and_a_flag_that_this_engine_lacks_is_kept_in_sight():
    page = opened(FORMAT_1)
    assert (page["texts"]["question"], page["engine"]) == ("When?", "deep")
    found = report(**page["texts"], **{name: page[name] for name in ("sources", "rulings", "corrections")})
    first, second = found["claims"]
    assert first["reasons"][-1] == "An earlier check against the same sources said “Not found”."
    assert (second["verdict"], second["note"]) == ("supported", "Reopened.")
    assert found["tables"][0]["rows"] == [["It is huge.", "(removed)", "Not found", ""]]


@pytest.mark.parametrize(
    ("review", "cause"),
    [
        (b"", "not a saved review"),
        (b"\xff\xfe\x00", "not a saved review"),
        (b"[" * 5000, "not a saved review"),
        ({"schema": 1}, "not a saved review"),
        (json.dumps(FORMAT_1).encode()[:200], "cut short"),
        ({**FORMAT_1, "hallu_review": 2}, "newer Hallu"),
        ({**FORMAT_1, "hallu_review": True}, "“hallu_review” is missing or wrong"),
        ({**FORMAT_1, "answer": None}, "“answer” is missing or wrong"),
        ({**FORMAT_1, "claims": [{**FORMAT_1["claims"][0], "verdict": []}]}, "claims[0].verdict"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(review, cause):
    with pytest.raises(HalluError, match=re.escape(cause)):
        opened(review)


def test_a_pdf_is_saved_whole_within_the_limit_and_must_be_the_one_that_was_checked(monkeypatch):
    given = form(sources=[], files=[{"key": "k", "name": "a.pdf", "stored": False, "original": "k"}])
    review = json.loads(ask("check", {**given, "format": "review"}, k=pdf(SOURCE))["text"])
    assert opened(review)["files"][0]["pdf"].startswith("JVBER")
    review["files"][0]["pdf"] = review["files"][0]["pdf"][:-8]
    with pytest.raises(HalluError, match="not the file that was checked"):
        opened(review)

    monkeypatch.setattr("hallu_core.hosts.browser.views.saving.MAX_REVIEW_PDF_BYTES", 100)
    reply = ask("check", {**given, "format": "review"}, k=pdf(SOURCE))
    assert "Only the text of a.pdf" in reply["notices"][0]
    assert "380 people" in opened(reply["text"].encode())["files"][0]["stored"]


def test_a_source_is_drawn_whole_with_true_offsets():
    source = (
        "# Terms 🎭\n\n4.2 The **fee** is\x0c£9.\n\n- One <b>item</b>\n\n"
        "Fruit      Price    Stock\nApple      1.20     40\nPear       0.90     15\nPlum       2.10     8\n\n"
        '{"open": true}\n\n' + "A long line of words. " * 1500 + "The end."
    )
    (listed,) = ask("check", form(sources=[source]))["html"]["sources"]
    html = ask("source", listed)["html"]
    assert re.findall(r"<th [^>]*><span[^>]*>(\w+)", html) == ["Fruit", "Price", "Stock"]
    shown = re.sub("<[^>]*>", " ", html)
    assert set(re.findall(r"\w+", source)) <= set(re.findall(r"\w+", shown))
    runs = re.findall(r'<span data-from="(\d+)" data-until="(\d+)">([^<&⟨]*)<', html)
    assert len(runs) > 15 and all(source[int(start) : int(end)] == text for start, end, text in runs)
