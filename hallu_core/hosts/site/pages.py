"""Fills in the page templates. The worked examples go through the very views that the browser calls."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from typing import Any, get_args

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from hallu_core.checking.grounding.check import COSINE_THRESHOLD
from hallu_core.claims import Severity
from hallu_core.estimating import answer, design, options
from hallu_core.hosts.browser.host import Host
from hallu_core.hosts.browser.views import examples, handle
from hallu_core.hosts.site.context import SITE, PageContext
from hallu_core.hosts.site.policy import unstarted_script
from hallu_core.measuring.options import MeasureOptions, Window
from hallu_core.render.wording import VERDICTS

_NO_FILES: dict[str, Any] = {"engine": "quick", "files": [], "labels": []}
_EXAMPLE_REQUESTS: dict[str, dict[str, Any]] = {
    "design": examples.DESIGN,
    "answer": examples.ANSWER,
    "check": {
        **_NO_FILES,
        "answer": examples.CHECK["answer"],
        "sources": [examples.CHECK["source"]],
        "samples": [],
        "rulings": [],
        "corrections": [],
        "verifying": False,
    },
    "measure": _NO_FILES,
    "lab": examples.LAB,
}


class _NoPage:
    """At build time there is nobody to tell of progress."""

    def progress(self, call_id: int, update: str) -> None:
        pass


def render_pages(context: PageContext) -> dict[str, str]:
    """The HTML of each page, by file name."""
    templates = Environment(
        loader=FileSystemLoader(SITE),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(asdict(context), **_constants())
    methods = "#methods" if context.single_file else "methods.html"
    return {
        "index.html": templates.get_template("index.html").render(home="", methods=methods, shown=_shown()),
        "methods.html": templates.get_template("methods.html").render(home="index.html", methods=methods),
    }


def _constants() -> dict[str, Any]:
    return {
        "examples": examples,
        "unstarted": unstarted_script(),
        "verdicts": VERDICTS,
        "severities": get_args(Severity),
        "design_choices": options.DESIGN_CHOICES,
        "answer_choices": options.ANSWER_CHOICES,
        "stakes": options.STAKES,
        "design_bands": design.BANDS,
        "answer_bands": answer.BANDS,
        "labels": lambda choice: [(value, option.label) for value, option in choice.options.items()],
        "cosine_threshold": COSINE_THRESHOLD,
        "defaults": MeasureOptions(),
        "windows": [(window, window.capitalize()) for window in get_args(Window)],
    }


def _shown() -> dict[str, Any]:
    async def answered() -> dict[str, Any]:
        host = Host(_NoPage(), 0, {})
        shown = {name: (await handle(name, form, host))["html"] for name, form in _EXAMPLE_REQUESTS.items()}
        shown["source"] = (await handle("source", {"id": shown["check"]["sources"][0]["id"]}, host))["html"]
        return shown

    # A thread of its own, because the caller may already be running an event loop, as a notebook is.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, answered()).result()
