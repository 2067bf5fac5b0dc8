"""A fresh build of the site, served on loopback and open to Chromium, for the scripts that time the page."""

import shutil
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from hallu_core.hosts.site.build import build
from hallu_core.hosts.site.serve import LOOPBACK, open_server


@dataclass(frozen=True)
class Stage:
    browser: Browser
    folder: Path
    url: str


def cpu_ms(browser: Browser) -> float:
    """The CPU time so far of the browser's living processes."""
    session = browser.new_browser_cdp_session()
    processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
    session.detach()
    return 1000 * sum(process["cpuTime"] for process in processes)


@contextmanager
def staged_site(deep: bool = False) -> Iterator[Stage]:
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = build(Path(name), deep)
        with (
            open_server(folder, 0) as server,
            playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
        ):
            threading.Thread(target=server.serve_forever, daemon=True).start()
            try:
                yield Stage(browser, folder, f"http://{LOOPBACK}:{server.server_port}/")
            finally:
                server.shutdown()
