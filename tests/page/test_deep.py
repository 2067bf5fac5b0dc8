"""The deep engine in the page, with the real models."""

import json
import re
from http.server import SimpleHTTPRequestHandler

import pytest
from playwright.sync_api import expect
from support.browsing import PATIENCE_MS, Served, wait_for, wait_ready
from support.views import run_check, saved, settle, verdicts

import hallu_core

pytestmark = pytest.mark.deep

SOURCE = (
    "Ostrava Mills bought Kestrel Dyes in 2016. "
    "Staff may work from home on two days of each week. "
    "The café’s ﬁrst branch, in Zürich, seats 40 people. It is shut on Sundays."
)
ANSWER = (
    "Kestrel Dyes bought Ostrava Mills in 2016. "
    "Employees are allowed to do their jobs remotely two days a week. "
    "The first branch of the café in Zürich is closed on Sundays. "
    "The roof is covered with solar panels."
)
VERDICTS = ["contradicted", "supported", "supported", "not_found"]
OLD_MODEL = "/hallu-models/0123abcd"
#: int8 kernels round differently in WebAssembly. docs/deep.md states this tolerance.
TOLERANCE = 0.05


def install(page):
    page.locator("[data-view=check] [data-deep=install]").click()


def use_deep(page):
    page.get_by_test_id("answer").fill(ANSWER)
    page.get_by_test_id("source").fill(SOURCE)
    install(page)
    expect(page.locator("[data-view=check] [name=engine]")).to_be_checked(timeout=PATIENCE_MS)
    wait_for_deep(page)


def wait_for_deep(page):
    expect(page.locator("[data-method=grounding]")).to_contain_text("model hash", timeout=PATIENCE_MS)
    settle(page)


def note(page):
    return page.locator("[data-view=check] .deep [role=status]")


def serving_models_with(change):
    """A host that gives out `change(its bytes)` for the NLI model's files."""

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            if "nli.tokenizer" not in self.path and "nli-" not in self.path:
                return super().do_GET()
            with self.send_head() as file:
                return self.wfile.write(change(file.read()))

        def log_message(self, *_):
            pass

    return Handler


def test_the_page_agrees_with_the_library_and_works_offline_until_the_models_are_removed(
    deep_site, open_page
):
    with Served(deep_site.root) as own:
        page = open_page("index.html#check", site=own)
        button = page.locator("[data-view=check] [data-deep=install]")
        assert int(re.fullmatch(r"Get the deep engine \((\d+) MB\)", button.inner_text())[1]) <= 200
        page.evaluate(
            f"caches.open('hallu-models').then(cache => cache.put('{OLD_MODEL}', new Response('old')))"
        )
        page.reload()
        wait_ready(page)
        expect(button).to_contain_text("Update the deep engine")
        expect(note(page)).to_contain_text("new model")
        use_deep(page)
        assert page.evaluate(f"caches.match('{OLD_MODEL}')") is None
        assert verdicts(page) == VERDICTS
        shown = json.loads(saved(page, "JSON"))["reports"]["grounding"]
        wait_for(page, "offline", "ready")

    native = hallu_core.check(ANSWER, sources=[SOURCE], engine="deep")["grounding"].to_dict()
    assert shown["signature"] == native["signature"]
    assert shown["values"] == pytest.approx(native["values"], abs=TOLERANCE)
    for theirs, ours in zip(shown["claims"], native["claims"], strict=True):
        for name in ("risk", "entailment", "contradiction", "neutral", "cosine"):
            assert theirs[name] == pytest.approx(ours[name], abs=TOLERANCE), (name, ours["text"])

    page.reload()
    wait_ready(page)
    assert page.evaluate("crossOriginIsolated"), "from the second load on, the models may use threads"
    expect(page.locator("[data-view=check] [name=engine]")).to_be_checked()
    run_check(page, ANSWER, SOURCE)
    wait_for_deep(page)
    assert verdicts(page) == VERDICTS

    # A link that names no engine was saved with the quick one. With no link, the installed engine is on.
    for fragment, on in (("#check?v=1", False), ("#measure?v=1&threshold=0.5", False), ("#measure", True)):
        other = page.context.new_page()
        other.goto(page.url.partition("#")[0] + fragment)
        expect(other.locator("[data-deep=remove]")).to_be_visible()
        expect(other.locator("[name=engine]")).to_be_checked(checked=on)
        other.close()

    page.locator("[data-view=check] [data-deep=remove]").click()
    expect(note(page)).to_contain_text("removed")
    assert not page.evaluate(
        "caches.open('hallu-models').then(cache => cache.keys()).then(keys => keys.length)"
    )
    expect(page.locator("[data-method=grounding]")).to_contain_text("by the quick engine")


@pytest.mark.parametrize(
    ("change", "message"),
    [(lambda data: data[:-1] + b"!", "was damaged"), (lambda data: data[:1000], "could not be downloaded")],
    ids=["altered", "cut off"],
)
def test_a_bad_download_is_named_and_the_quick_result_stays(deep_site, open_page, change, message):
    with Served(deep_site.root, serving_models_with(change)) as faulty:
        page = open_page("index.html#check", site=faulty)
        before = verdicts(page)
        install(page)
        expect(note(page)).to_contain_text(message)
        expect(note(page)).to_contain_text("quick engine")
        assert verdicts(page) == before
        expect(page.locator("[data-view=check] [data-deep=install]")).to_be_enabled()


def test_a_full_disk_is_named(deep_site, open_page):
    page = open_page("index.html#check", site=deep_site)
    quota = {"origin": deep_site.origin, "quotaSize": 1_000_000}
    page.context.new_cdp_session(page).send("Storage.overrideQuotaForOrigin", quota)
    page.get_by_role("button", name="Read for meaning").click()
    expect(note(page)).to_contain_text("not enough space")


def test_a_sandboxed_frame_runs_the_models_from_memory(deep_site, open_sandbox):
    frame = open_sandbox("index.html?embed#check", site=deep_site)
    use_deep(frame)
    expect(note(frame)).to_contain_text("will not store")
    assert verdicts(frame) == VERDICTS


def test_a_site_without_models_says_so(open_page):
    page = open_page("index.html#check")
    expect(note(page)).to_contain_text("without the deep engine")
    expect(page.locator("[data-view=check] [data-deep=install]")).to_be_hidden()
