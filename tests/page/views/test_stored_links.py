from pathlib import Path
from urllib.parse import parse_qsl

from playwright.sync_api import expect
from support.views import choose, settle, unfold

STORED = Path(__file__).parents[2] / "stored"
CHOSEN = """(view) => [...view.querySelectorAll("[data-link]")]
  .filter((control) => control.checked || !["radio", "checkbox"].includes(control.type))
  .map((control) => [control.name, control.value])"""


def test_the_releases_links_and_labels_open_whole(open_page):
    links = (STORED / "links.txt").read_text().split()
    page = open_page(f"index.html{links[-1]}")
    for link in reversed(links):
        page.evaluate("link => { location.hash = link }", link)
        name, _, query = link[1:].partition("?v=1&")
        view = page.locator(f"[data-view={name}]")
        expect(view).to_be_visible()
        settle(page)
        expect(page.locator("#link-problem")).to_be_hidden()
        assert set(parse_qsl(query)) <= set(map(tuple, view.evaluate(CHOSEN)))
    choose(page, "a", {"hallu-rows.csv": (STORED / "labelled-rows.csv").read_bytes()})
    unfold(page, "Label rows")
    expect(page.locator(".labelling [role=status]")).to_contain_text("labelled 6 of 10")
