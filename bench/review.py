"""Times choosing a claim until its evidence is on screen, in a source of 100 pages.

    python bench/review.py [--pages 100] [--rounds 3] [--picture docs/check.png]

The source is an invented report, shown as a PDF's real pages and as text. A time runs from the click to the
first frame in which the mark is in sight and, for a PDF, its page is drawn. Each round has a new page, so
that nothing is left from the last.
The CPU time of all the browser's processes is given too, since a busy machine changes that less.
`--picture` only takes the README's screenshot.
"""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import review_sample as sample
from chromium import Stage, cpu_ms, staged_site
from playwright.sync_api import Page

AIM_MS = 200
CHOOSE = """async (number) => {
  const view = document.querySelector("[data-testid=source-view]");
  const before = view.querySelector("mark");
  const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const isShown = () => {
    const mark = view.querySelector("mark");
    if (!mark || mark === before) return false;
    const [inner, outer] = [mark, view].map((each) => each.getBoundingClientRect());
    const drawn = mark.closest(".source-text") || mark.parentElement.querySelector("canvas");
    return drawn && outer.top <= inner.top && inner.top <= outer.bottom;
  };
  const start = performance.now();
  document.getElementById(`claim-${number}`).click();
  do await frame(); while (!isShown() && performance.now() - start < 30000);
  return performance.now() - start;
}"""
READING_MS = 700


@contextmanager
def review_of(stage: Stage, pdf: bytes) -> Iterator[Page]:
    with stage.browser.new_context(
        viewport={"width": 1280, "height": 860}, service_workers="block"
    ) as context:
        page = context.new_page()
        page.set_default_timeout(600_000)
        page.goto(f"{stage.url}#check")
        page.get_by_test_id("answer").fill(sample.ANSWER)
        page.get_by_label("The question").fill(sample.QUESTION)
        page.locator("[name=files]").set_input_files(
            {"name": sample.NAME, "mimeType": "application/pdf", "buffer": pdf}
        )
        page.locator(".pages mark").wait_for()
        page.locator(".desk").scroll_into_view_if_needed()
        yield page


def times(stage: Stage, page: Page) -> Iterator[tuple[float, float]]:
    """For each claim that has evidence, from the two ends of the answer by turns, so that jumps are long."""
    cards = page.locator(".card:has([data-source])")
    numbers = sorted(cards.evaluate_all("cards => cards.map(card => +card.dataset.card)"))
    while numbers:
        page.wait_for_timeout(READING_MS)
        before = cpu_ms(stage.browser)
        waited = page.evaluate(CHOOSE, numbers.pop())
        yield waited, cpu_ms(stage.browser) - before
        numbers.reverse()


def take_picture(page: Page, path: Path) -> None:
    page.get_by_test_id("claim").filter(has_text="28.9").click()
    page.get_by_role("button", name="Confirm").click()
    page.get_by_label("Your note").fill("Ten million too high. Tell Finance before this goes out.")
    page.get_by_label("Your note").blur()
    page.locator(".card.selected", has_text="Ten million").wait_for()
    page.locator(".sheet-of-pdf:has(mark) canvas").wait_for()
    page.mouse.move(0, 0)
    page.locator(".desk").screenshot(path=path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--pages", type=int, default=100)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--picture", type=Path)
    arguments = parser.parse_args()
    with staged_site() as stage:
        pdf = sample.report_pdf(stage.browser, arguments.pages)
        if arguments.picture:
            with review_of(stage, pdf) as page:
                return take_picture(page, arguments.picture)
        taken: dict[str, list[tuple[float, float]]] = {"Pages": [], "Text": []}
        for _ in range(arguments.rounds):
            with review_of(stage, pdf) as page:
                for mode, own in taken.items():
                    page.get_by_role("button", name=mode, exact=True).click()
                    own += times(stage, page)
        print(f"Chromium {stage.browser.version}, {arguments.pages} pages, aim {AIM_MS} ms")
        print(f"{len(taken['Pages'])} choices each")
        for mode, own in taken.items():
            for clock, each in zip(("waited", "CPU"), zip(*own, strict=True), strict=True):
                print(f"{mode:<6}{clock:<7}median {median(each):5.0f} ms, most {max(each):5.0f} ms")
    return None


if __name__ == "__main__":
    main()
