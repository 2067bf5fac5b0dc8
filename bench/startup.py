"""Times a cold start to the first live result against bare loadPyodide, and weighs what is downloaded.

    python bench/startup.py [--rounds 9] [--all] [--beside DIR]

Every start has an empty browser context, and the kinds take turns, so that a busy machine slows them alike.
Hallu's time runs from the start of navigation to the result on screen. The bare time covers only importing
stock Pyodide and awaiting loadPyodide. The server is on loopback, so neither includes a network.
`--beside` names a site that another release built, to take turns with this one.
"""

import argparse
import gzip
import shutil
import sys
from pathlib import Path
from statistics import median

from chromium import Stage, cpu_ms, staged_site

from hallu_core.hosts.site.npm import runtime_packages

BARE = """async () => {
  const start = performance.now();
  await (await import("./pyodide.mjs")).loadPyodide();
  return performance.now() - start;
}"""

WATCH = """window.ready = new Promise((resolve) => {
  const look = () => document.documentElement.dataset.engine === "ready" && resolve(performance.now());
  new MutationObserver(look).observe(document, { subtree: true, attributeFilter: ["data-engine"] });
});"""


def bare_start(stage: Stage) -> float:
    with stage.browser.new_context() as context:
        page = context.new_page()
        page.goto(stage.url + "bare/")
        return float(page.evaluate(BARE))


def hallu_start(stage: Stage, url: str) -> tuple[float, float]:
    """The time waited, and the browser's CPU time, which a busy machine changes less."""
    with stage.browser.new_context() as context:
        context.add_init_script(WATCH)
        page = context.new_page()
        before = cpu_ms(stage.browser)
        page.goto(url)
        return float(page.evaluate("ready")), cpu_ms(stage.browser) - before


def downloaded(stage: Stage, scripts: bool) -> int:
    """Gzipped bytes until the first result or, with scripts off, of the first screen and its one script."""
    with stage.browser.new_context(java_script_enabled=scripts, service_workers="block") as context:
        urls: set[str] = set()
        context.on("request", lambda request: urls.add(request.url))
        page = context.new_page()
        page.goto(stage.url)
        if scripts:
            page.locator("html[data-engine=ready]").wait_for()
        urls.add(f"{stage.url}{page.locator('script[src]').get_attribute('src')}")
    paths = (url.removeprefix(stage.url) or "index.html" for url in urls if url.startswith(stage.url))
    return sum(len(gzip.compress((stage.folder / path).read_bytes(), 6)) for path in paths)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--all", action="store_true", help="also time the Check view and the one-file app")
    parser.add_argument("--beside", type=Path, metavar="DIR", help="another built site to time too")
    arguments = parser.parse_args()
    rounds = arguments.rounds
    with staged_site() as stage:
        shutil.copytree(runtime_packages() / "pyodide", stage.folder / "bare")
        one_file = stage.folder / "hallu.html"
        urls = {"Estimate": stage.url}
        if arguments.all:
            urls |= {"Check": f"{stage.url}#check", "one file": one_file.as_uri()}
        if arguments.beside:
            shutil.copytree(arguments.beside, stage.folder / "beside")
            views = {name: url for name, url in urls.items() if url.startswith(stage.url)}
            urls |= {
                f"beside: {n}": url.replace(stage.url, f"{stage.url}beside/") for n, url in views.items()
            }
        bare: list[float] = []
        times: dict[str, list[float]] = {name: [] for name in urls}
        cpu: dict[str, list[float]] = {name: [] for name in urls}
        for turn in range(rounds):
            bare.append(bare_start(stage))
            for name, url in list(urls.items())[:: -1 if turn % 2 else 1]:
                waited, spent = hallu_start(stage, url)
                times[name].append(waited)
                cpu[name].append(spent)
            print(*(f"{own[-1]:.0f}" for own in (bare, *times.values())), "ms", file=sys.stderr)
        print(f"Chromium {stage.browser.version}, medians of {rounds} rounds")
        print(f"{'bare loadPyodide':<18}{median(bare):6.0f} ms")
        for name, own in times.items():
            ratios = [mine / theirs for mine, theirs in zip(own, bare, strict=True)]
            spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
            print(f"{name:<18}{median(own):6.0f} ms   ratio {median(ratios):.2f} ({spread})")
            print(f"{'':<18}{median(cpu[name]):6.0f} ms of CPU")
        print(f"first screen      {downloaded(stage, scripts=False) / 1e3:6.0f} KB gzipped")
        print(f"first live result {downloaded(stage, scripts=True) / 1e6:6.2f} MB gzipped")
        print(f"one file          {one_file.stat().st_size / 1e6:6.2f} MB")


if __name__ == "__main__":
    main()
