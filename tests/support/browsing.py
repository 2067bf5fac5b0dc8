"""What the page tests share: a served site, a browser, and a watch on what must never happen in a page."""

import contextlib
import os
import shutil
import threading
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import Error, expect

from hallu_core.hosts.site.serve import open_server

# Python starts in about a second, but CI machines are shared.
PATIENCE_MS = 90_000
SUB_PATH = "team/hallu"
LOG_VIOLATIONS = """addEventListener("securitypolicyviolation", (event) =>
  console.error(`Content Security Policy: ${event.effectiveDirective} refused ${event.blockedURI}`))"""


class Served:
    """A folder on a loopback port. The site in it is at SUB_PATH, as on GitHub Pages."""

    def __init__(self, root, handler=None):
        self.root = Path(root)
        self.folder = self.root / SUB_PATH
        self._server = open_server(self.root, 0)
        if handler:
            self._server.RequestHandlerClass = lambda *args: handler(*args, directory=str(root))
        self.port = self._server.server_port
        self.origin = f"http://127.0.0.1:{self.port}"
        self.url = f"{self.origin}/{SUB_PATH}/"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()


@dataclass
class Watch:
    """Collects requests to other origins, policy violations and uncaught errors in a browser context."""

    origins: set = field(default_factory=set)
    problems: list = field(default_factory=list)
    requests: list = field(default_factory=list)

    def attach(self, context):
        context.on("request", lambda request: self.requests.append(request.url))
        context.on("weberror", lambda event: self.problems.append(f"uncaught: {event.error}"))
        context.on("console", self._console)
        context.on("page", lambda page: page.on("worker", self._worker))

    def _worker(self, worker):
        # Playwright hears of a worker's violations only if the worker logs them itself.
        with contextlib.suppress(Error):  # it may have ended already
            worker.evaluate(LOG_VIOLATIONS)

    def _console(self, message):
        if "Content Security Policy" in message.text:
            self.problems.append(message.text[:500])

    def findings(self):
        network = [urlsplit(url) for url in self.requests if not url.startswith(("blob:", "data:", "file:"))]
        foreign = [url.geturl() for url in network if f"{url.scheme}://{url.netloc}" not in self.origins]
        return self.problems + [f"request to another origin: {url}" for url in foreign]


def shared_folder(tmp_path_factory):
    """A temporary folder that all of a run's parallel workers see."""
    base = tmp_path_factory.getbasetemp()
    return base.parent if "PYTEST_XDIST_WORKER" in os.environ else base


def first_on_path(*names):
    return next(filter(None, map(shutil.which, names)), None)


def _chromium_path():
    """The system's Chromium if there is one. With None, Playwright takes its own."""
    return first_on_path("chromium", "chromium-browser", "google-chrome")


def launch_chromium(playwright, *args):
    return playwright.chromium.launch(executable_path=_chromium_path(), args=list(args))


def launch_with_profile(playwright, profile):
    """A context that is no private window. The channel picks Playwright's full build over its bare shell."""
    launch = playwright.chromium.launch_persistent_context
    return launch(profile, executable_path=_chromium_path(), channel="chromium")


def wait_for(page, name, value):
    """Waits for <html data-NAME=VALUE> in a page or a frame."""
    expect(page.locator("html")).to_have_attribute(f"data-{name}", value, timeout=PATIENCE_MS)


def wait_ready(page):
    wait_for(page, "engine", "ready")


def framing_page(wiki, url, attributes=""):
    """The address of a page of the served folder `wiki` that shows `url` in a frame."""
    frame = f'<iframe src="{url}" width="1100" height="900" {attributes}></iframe>'
    (wiki.root / "index.html").write_text(f'<!doctype html><link rel="icon" href="data:,">{frame}')
    return wiki.origin
