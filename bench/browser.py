"""Times the page itself, in Chromium with the quick engine, on inputs made from RAGTruth.

    python bench/browser.py --data DIR [check] [rows] [large]

check  answers of 300 words against a source of 100 pages (50,000 words) that has been read
rows   2,000 RAG rows, from choosing the file to the result on screen
large  a 50 MB file: the longest freeze of the page, an Estimate in mid-run, and Cancel
"""

import csv
import json
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import labelled
from chromium import staged_site
from labelled import Record
from playwright.sync_api import Page

# Each resolves with the milliseconds from an action until the view's result is drawn.
_TIMED = """async (act) => {
  const result = document.querySelector(".result");
  const start = performance.now();
  act();
  while (result.ariaBusy) await new Promise((resolve) => setTimeout(resolve, 2));
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return performance.now() - start;
}"""
CHECK = f"""(answer) => ({_TIMED})(() => {{
  document.querySelector("[data-testid=answer]").value = answer;
  document.querySelector("[data-testid=run-check]").click();
}})"""
ESTIMATE = f"""({_TIMED})(() => document.querySelector("[name=task]:not(:checked)").click())"""
WATCH_FREEZES = """() => {
  let last = performance.now();
  window.longestFreeze = 0;
  setInterval(() => {
    longestFreeze = Math.max(longestFreeze, performance.now() - last);
    last = performance.now();
  }, 10);
}"""


def first_words(texts: Iterator[str], count: int) -> str:
    kept: list[str] = []
    while count > 0:
        words = next(texts).split(" ")[:count]
        kept.append(" ".join(words))
        count -= len(words)
    return "\n\n".join(kept)


def open_view(page: Page, view: str) -> None:
    page.locator(f"nav a[href='#{view}']").click()
    page.locator(f"html[data-engine=ready] [data-view={view}]").wait_for()


def check(page: Page, records: list[Record], folder: Path) -> None:
    by_source = {"\n\n".join(record["sources"]): record["response"] for record in records}
    (folder / "source.txt").write_text(first_words(iter(by_source), 50_000), encoding="utf-8")
    open_view(page, "check")
    page.get_by_test_id("answer").fill(records[0]["response"])
    start = time.perf_counter()
    page.set_input_files("[name=files]", folder / "source.txt")
    page.locator(".result:not([aria-busy])", has_text="source.txt").wait_for()
    print(f"100 pages, read and first checked: {time.perf_counter() - start:.1f} s")
    responses = iter(by_source.values())
    times = [page.evaluate(CHECK, first_words(responses, 300)) / 1000 for _ in range(9)]
    print(f"a new answer of 300 words: median {median(times):.2f} s, slowest {max(times):.2f} s of 9")


def rows(page: Page, records: list[Record], folder: Path) -> None:
    chosen = list(islice(records, 2000))
    lines = (
        json.dumps({name: row.get(name) for name in ("question", "response", "sources")}) for row in chosen
    )
    (folder / "rows.jsonl").write_text("\n".join(lines), encoding="utf-8")
    open_view(page, "measure")
    start = time.perf_counter()
    page.set_input_files("[name=a]", folder / "rows.jsonl")
    page.locator(".result:not([aria-busy])", has_text="rows.jsonl").first.wait_for()
    size = (folder / "rows.jsonl").stat().st_size / 1e6
    print(f"{len(chosen):,} rows ({size:.1f} MB): {time.perf_counter() - start:.1f} s")


def large(page: Page, records: list[Record], folder: Path) -> None:
    with (folder / "large.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["response", "sources"])
        for row in cycle(records):
            writer.writerow([row["response"], json.dumps(row["sources"])])
            if file.tell() >= 50e6:
                break
    open_view(page, "measure")
    page.evaluate(WATCH_FREEZES)
    start = time.perf_counter()
    page.set_input_files("[name=a]", folder / "large.csv")
    page.locator(".progress", has_text=" rows").first.wait_for()
    print(f"50 MB, until the first rows are scored: {time.perf_counter() - start:.1f} s")
    open_view(page, "estimate")
    print(f"an Estimate in mid-run: median {median(page.evaluate(ESTIMATE) for _ in range(9)):.0f} ms of 9")
    page.locator("nav a[href='#measure']").click()
    page.wait_for_timeout(10_000)
    page.get_by_role("button", name="Cancel").first.click()
    start = time.perf_counter()
    page.locator(".progress").first.wait_for(state="hidden")
    print(f"Cancel: {(time.perf_counter() - start) * 1000:.0f} ms")
    print(f"longest freeze of the page: {page.evaluate('longestFreeze'):.0f} ms")


CASES: dict[str, Callable[[Page, list[Record], Path], None]] = {"check": check, "rows": rows, "large": large}


def main() -> None:
    parser = labelled.parser(__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help="all of them by default")
    arguments = parser.parse_args()
    records = labelled.load(arguments.data, "ragtruth", "fit")
    with staged_site() as stage:
        print(f"Chromium {stage.browser.version}")
        for name in arguments.cases or CASES:
            with tempfile.TemporaryDirectory() as folder, stage.browser.new_context() as context:
                context.set_default_timeout(900_000)
                page = context.new_page()
                page.goto(stage.url)
                page.locator("html[data-offline=ready]").wait_for()
                CASES[name](page, records, Path(folder))


if __name__ == "__main__":
    main()
