"""`check` as a guard in a program: what passes, the sources that it takes, threads and the event loop."""

import asyncio
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from types import SimpleNamespace

import pytest
from support.command import REFUSAL, RIGHT, SOURCE, WRONG, run_here

from hallu_core import HalluError, check, check_async, measure

FERRY = "The ferry leaves at noon."


@dataclass
class LangChainDocument:
    page_content: str
    id: str | None = None
    metadata: dict = field(default_factory=dict)

    def __iter__(self):
        return iter(vars(self).items())


@dataclass
class NodeWithScore:
    node: SimpleNamespace

    def get_content(self):
        return self.node.text


@pytest.mark.parametrize("answer", [RIGHT, WRONG, REFUSAL, "```\nprint(1)\n```"])
@pytest.mark.parametrize("given", ["", "source", "sample"])
def test_passed_is_the_status_of_the_guard(tmp_path, capfd, answer, given):
    (tmp_path / "answer").write_text(answer)
    (tmp_path / "other").write_text(SOURCE)
    flags = [f"--{given}", tmp_path / "other"] if given else []
    status = run_here(capfd, "check", "--answer", tmp_path / "answer", *flags, "--fail-on-flag").status
    result = check(answer, **({f"{given}s": [SOURCE]} if given else {}))
    assert result.passed is (status == 0) is (bool(given) and answer in (RIGHT, REFUSAL))
    assert (result.failure is None) == result.passed == result.to_dict()["passed"]


def test_blank_sources_pass_nothing():
    assert check(RIGHT, sources=[" ", {"id": "a", "text": ""}]).passed is False


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ({"id": "kb-7", "text": SOURCE, "score": 0.9}, "kb-7"),
        ({"id": 0, "text": SOURCE}, "0"),
        ({"text": SOURCE}, "source 1"),
        (LangChainDocument(SOURCE, "kb-7", {"source": "bridge.pdf"}), "kb-7"),
        (LangChainDocument(SOURCE, metadata={"source": "bridge.pdf"}), "bridge.pdf"),
        (NodeWithScore(SimpleNamespace(text=SOURCE, node_id="kb-7")), "kb-7"),
        (SimpleNamespace(node=SimpleNamespace(text=SOURCE, id_="kb-7"), score=0.9), "kb-7"),
        (SimpleNamespace(text=SOURCE, id_="kb-7"), "kb-7"),
        ({"node": {"text": SOURCE, "id_": "kb-7"}, "score": 0.9}, "kb-7"),
    ],
)
def test_a_retrievers_sources_keep_their_ids(source, name):
    for sources in (source, [source, FERRY]):
        claim = check(WRONG, sources=sources)["grounding"].claims[0]
        assert (claim.verdict, claim.evidence[0].name) == ("contradicted", name)


@pytest.mark.parametrize("source", [{"id": "a"}, {"text": None}, {"text": [SOURCE]}, object(), 7])
def test_a_source_without_text_is_refused(source):
    with pytest.raises(HalluError) as raised:
        check(RIGHT, sources=[SOURCE, source])
    assert raised.value.field == "sources"


def test_an_unreadable_source_is_named_and_the_others_are_used(tmp_path, capfd):
    answer, broken, notes = (tmp_path / name for name in ("answer.txt", "broken.pdf", "notes.txt"))
    answer.write_text(RIGHT)
    broken.write_bytes(b"%PDF-1.7 cut short")
    notes.write_text(SOURCE)
    result = check(answer, sources=[broken, notes])
    assert {(claim.verdict, claim.evidence[0].source) for claim in result["grounding"].claims} == {
        ("supported", 2)
    }
    assert not result.passed
    assert "broken.pdf" in result.failure and result.failure in result.notices
    for guard, status in (([], 0), (["--fail-on-flag"], 2)):
        outcome = run_here(capfd, "check", "--answer", answer, "--source", broken, notes, *guard)
        assert (outcome.status, "broken.pdf" in outcome.err, "notes.txt" in outcome.out) == (
            status,
            True,
            True,
        )
    with pytest.raises(HalluError, match=r"typo\.pdf"):
        check(answer, sources=[notes, tmp_path / "typo.pdf"])


@pytest.mark.parametrize("engine", ["quick", pytest.param("deep", marks=pytest.mark.deep)])
def test_threads_get_what_one_thread_gets(engine):
    def checked(number):
        answer = f"The bridge carries {number} lanes of traffic. Its builders were using steel."
        return check(answer, sources=[SOURCE, f"Tolls cost {number} dollars."], engine=engine).to_json()

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(6) as pool:
            together = list(pool.map(checked, range(4, 10)))
    finally:
        sys.setswitchinterval(interval)
    assert together == list(map(checked, range(4, 10)))


def test_the_loop_runs_while_a_check_does():
    async def main():
        loop, ticked = asyncio.get_running_loop(), threading.Event()

        def ask(prompt):
            loop.call_soon_threadsafe(ticked.set)
            return "Not found" if ticked.wait(30) else None

        return await check_async(FERRY, sources=SOURCE, ask=ask)

    assert asyncio.run(main())["calls"].values == {"calls": 1, "reused": 0, "failed": 0}
    assert asyncio.run(check_async(WRONG, sources=SOURCE)) == check(WRONG, sources=SOURCE)


def test_an_async_model_is_awaited_and_cancelled_with_the_check():
    seen = []

    async def main():
        waiting, cancelled = asyncio.Event(), asyncio.Event()

        async def ask(prompt):
            seen.append(prompt)
            if len(seen) == 1:
                return "In 1932."
            waiting.set()
            try:
                await asyncio.Event().wait()
            finally:
                cancelled.set()

        task = asyncio.create_task(check_async(RIGHT, question="When?", ask=ask, ask_for="samples"))
        await waiting.wait()
        task.cancel()
        await asyncio.wait_for(cancelled.wait(), 30)

    asyncio.run(main())
    assert seen == ["When?", "When?"]


@pytest.mark.parametrize(
    "source",
    [LangChainDocument(SOURCE, metadata={"year": 1937}), NodeWithScore(SimpleNamespace(text=SOURCE))],
)
def test_a_row_takes_a_retrievers_objects_by_their_text(source):
    scored = []
    measure([{"response": WRONG, "sources": [source]}], on_row=scored.append)
    claim = scored[0]["claims"][0]
    assert claim["verdict"] == "contradicted"
    assert claim["evidence"][0]["text"] in SOURCE


def test_a_damaged_source_is_named_once_with_its_cause(tmp_path):
    (path := tmp_path / "terms.docx").write_bytes(b"PK\x03\x04 cut short")
    result = check("Tea costs $3.", sources=[path, "Tea costs $3."])
    [told] = [each for each in (*result.notices, *result["grounding"].warnings) if "terms.docx" in each]
    assert "damaged" in told
