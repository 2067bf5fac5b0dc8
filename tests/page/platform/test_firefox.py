"""The three views in a second browser, and the two settings in which browsers differ most."""

import os

import pytest
from support.browsing import Served, first_on_path, framing_page
from support.files import pdf
from support.firefox import running_firefox

READY = "document.documentElement.dataset.engine === 'ready'"
SCORE = "document.querySelector('[data-testid=score]').textContent"
ANSWER = "The ferry to Holm leaves at 07:40 on weekdays."


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    program = first_on_path("firefox-esr", "firefox")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Firefox is not on PATH")
    with running_firefox(program, tmp_path_factory.mktemp("firefox")) as firefox:
        yield firefox


@pytest.fixture
def firefox(running):
    running.errors.clear()
    running.requests.clear()
    yield running
    assert running.errors == []


def change_the_estimate(firefox, context=None):
    firefox.until(READY, context)
    before = firefox.evaluate(SCORE, context)["value"]
    firefox.evaluate("[...document.querySelectorAll('[name=task]:not(:checked)')].at(-1).click()", context)
    firefox.until(f"{SCORE} !== {before!r}", context)


def open_view(firefox, view):
    firefox.evaluate(f"document.querySelector('nav a[href$={view}]').click()")
    firefox.until(f"document.querySelector('[data-view={view}]') && {READY}")


def test_the_three_views_work_online_and_then_offline(firefox, site, tmp_path):
    (tmp_path / "guide.pdf").write_bytes(pdf(ANSWER))
    (tmp_path / "run.csv").write_text("response,gold\nParis,Paris\nLyon,Paris\nOslo,Oslo\n")
    with Served(site.root) as served:
        firefox.goto(served.url)
        change_the_estimate(firefox)
        firefox.until("document.documentElement.dataset.offline === 'ready'")
    firefox.goto(served.url + "index.html")
    change_the_estimate(firefox)

    open_view(firefox, "check")
    firefox.evaluate(f"document.querySelector('[data-testid=answer]').value = {ANSWER!r}")
    firefox.choose_file("[name=files]", tmp_path / "guide.pdf")
    firefox.until("document.querySelector('.result').textContent.includes('guide.pdf')")
    firefox.until("document.querySelector('.sheet-of-pdf:has(mark) canvas') !== null")
    assert (
        firefox.evaluate("document.querySelector('[data-testid=claim]').dataset.verdict")["value"]
        == "supported"
    )

    open_view(firefox, "measure")
    firefox.choose_file("[name=a]", tmp_path / "run.csv")
    firefox.until(
        "document.querySelector('[data-method=grading]')?.textContent.includes('3 answers, 2 correct')"
    )
    assert any(url.startswith(served.url) for url in firefox.requests)
    assert [url for url in firefox.requests if not url.startswith((served.url, "blob:", "data:"))] == []


def test_the_one_file_app_works_from_disk(firefox, site):
    firefox.goto((site.folder / "hallu.html").as_uri())
    change_the_estimate(firefox)


def test_the_app_works_in_a_sandbox(firefox, site, wiki):
    firefox.goto(framing_page(wiki, site.url + "?embed", 'sandbox="allow-scripts"'))
    change_the_estimate(firefox, firefox.frame())
