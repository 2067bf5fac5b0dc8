"""Times the deep engine in Chromium, and compares its results there with the native ones.

    python bench/deep_browser.py --data DIR [--answers 6]

Each answer is timed from the click to the drawn result, with the models loaded. Our own work is that time
less the time inside onnxruntime-web. The first visit has one thread; a reload isolates the page and has more.
To time another release in the same way, put its checkout on PYTHONPATH.
"""

import json
import time
from itertools import islice
from pathlib import Path
from statistics import median

import labelled
from chromium import cpu_ms, staged_site
from deep_sample import mixed_answers
from labelled import Record
from playwright.sync_api import Page

import hallu_core

# Resolves with the milliseconds taken. Only a finished deep result names the models' hash.
CHECK = """async ([answer, source]) => {
  const result = document.querySelector("[data-view=check] .result");
  document.querySelector("[data-testid=answer]").value = answer;
  document.querySelector("[data-testid=source]").value = source;
  const start = performance.now();
  document.querySelector("[data-testid=run-check]").click();
  do await new Promise((resolve) => setTimeout(resolve, 20));
  while (result.ariaBusy || !result.textContent.includes("model hash"));
  return performance.now() - start;
}"""
DEEP_RESULT = ".result:not([aria-busy]):has-text('model hash')"


def model_seconds(page: Page) -> float:
    return page.workers[0].evaluate("halluModelMs") / 1000


def shown_claims(page: Page) -> list[Record]:
    with page.expect_download() as download:
        page.get_by_role("group", name="Save the result").get_by_role("button", name="JSON").click()
    return json.loads(Path(download.value.path()).read_bytes())["reports"]["grounding"]["claims"]


def time_answers(page: Page, rows: list[Record]) -> list[Record]:
    """Prints the times, and returns the claims as the page judged them."""
    whole, inside, cpu, claims = [], 0.0, 0.0, []
    for row in rows:
        before, cpu_before = model_seconds(page), cpu_ms(page.context.browser)
        whole.append(page.evaluate(CHECK, [row["response"], "\n\n".join(row["sources"])]) / 1000)
        inside += model_seconds(page) - before
        cpu += (cpu_ms(page.context.browser) - cpu_before) / 1000
        claims += shown_claims(page)
    threads = "several threads" if page.evaluate("crossOriginIsolated") else "one thread"
    print(
        f"{threads}: median {median(whole):.1f} s an answer, longest {max(whole):.1f} s; "
        f"{cpu / len(rows):.1f} CPU seconds an answer; "
        f"our work adds {sum(whole) / inside - 1:.0%} to the time inside onnxruntime-web"
    )
    return claims


def compare(shown: list[Record], rows: list[Record]) -> None:
    results = (
        hallu_core.check(row["response"], sources=["\n\n".join(row["sources"])], engine="deep")
        for row in rows
    )
    native = [claim for result in results for claim in result["grounding"].to_dict()["claims"]]
    pairs = [pair for pair in zip(shown, native, strict=True) if pair[0]["entailment"] is not None]
    same = sum(a["verdict"] == b["verdict"] for a, b in pairs)
    print(f"The same verdict as natively on {same} of {len(pairs)} claims")
    for name in ("risk", "entailment", "cosine"):
        gaps = [abs(a[name] - b[name]) for a, b in pairs]
        print(f"  {name} differs by a median of {median(gaps):.4f}, and by {max(gaps):.4f} at most")


def main() -> None:
    parser = labelled.parser(__doc__)
    parser.add_argument("--answers", type=int, default=6)
    arguments = parser.parse_args()
    rows = list(islice(mixed_answers(arguments.data), arguments.answers))
    with staged_site(deep=True) as stage:
        page = stage.browser.new_page()
        page.set_default_timeout(300_000)
        page.goto(f"{stage.url}index.html#check")
        page.locator("[data-view=check] [data-deep=install]").click()
        page.locator(DEEP_RESULT).wait_for()
        shown = time_answers(page, rows)
        page.locator("html[data-offline=ready]").wait_for()
        start = time.perf_counter()
        page.reload()
        page.locator(DEEP_RESULT).wait_for()
        print(f"From a reload to the example's deep result: {time.perf_counter() - start:.1f} s")
        time_answers(page, rows)
    compare(shown, rows)


if __name__ == "__main__":
    main()
