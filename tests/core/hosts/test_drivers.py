import asyncio

import pytest

from hallu_core.errors import Cancelled
from hallu_core.hosts.drivers import Backend, Replies, run, run_async
from hallu_core.hosts.windows import Output
from hallu_core.inference import Progress, announce, embed, entail


class Lengths:
    """A stand-in model that records what it is asked."""

    def __init__(self):
        self.texts = []

    def __call__(self, call):
        self.texts.append(call.text)
        return Output(1, [len(call.text), 1, 0])


def embedding(*texts):
    vectors = []
    for done, text in enumerate(texts):
        yield from announce(Progress("Reading", done, len(texts)))
        vectors += yield from embed([text])
    return vectors


def run_awaiting(job, model, on_progress=None, pause=lambda: asyncio.sleep(0)):
    async def infer(call):
        return model(call)

    return asyncio.run(run_async(job, Backend(infer), on_progress, pause))


def test_both_drivers_give_the_same_replies_and_progress():
    def job():
        return (yield from embedding("a", "bb")), (yield from entail([("a", "b"), ("ccc", "b")]))

    seen, seen_awaiting = [], []
    assert run(job(), "deep", seen.append, Backend(Lengths())) == run_awaiting(
        job(), Lengths(), seen_awaiting.append
    )
    assert seen == seen_awaiting == [Progress("Reading", 0, 2), Progress("Reading", 1, 2)]


def test_a_request_is_run_once_across_jobs_until_it_is_the_least_recent():
    model = Lengths()
    backend = Backend(model, Replies(capacity=2))
    run(embedding("a", "b", "a"), "deep", backend=backend)
    run(embedding("c", "a", "b"), "deep", backend=backend)
    assert model.texts == ["a", "b", "c", "b"]


def test_the_cache_tells_where_the_premise_ends():
    model = Lengths()
    run(entail([("a b", "c"), ("a", "b c")]), "deep", backend=Backend(model))
    assert model.texts == ["a b", "a"]


def test_raising_from_progress_cancels_and_closes_the_job():
    def stop_at_second(progress):
        if progress.done:
            raise Cancelled

    model, job = Lengths(), embedding("a", "b", "c")
    with pytest.raises(Cancelled):
        run(job, "deep", stop_at_second, Backend(model))
    assert model.texts == ["a"]
    assert job.gi_frame is None


def test_the_browser_can_cancel_inside_one_batch():
    model = Lengths()

    async def pause():
        if len(model.texts) == 2:
            raise Cancelled

    with pytest.raises(Cancelled):
        run_awaiting(embed("abcd"), model, pause=pause)
    assert model.texts == ["a", "b"]


def test_the_quick_engine_serves_no_model():
    with pytest.raises(RuntimeError, match="an engine that has none"):
        run(embedding("a"), "quick")
