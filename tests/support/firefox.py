"""Drives a stock Firefox through WebDriver BiDi. Playwright can drive only its own patched build."""

import itertools
import json
import re
import subprocess
import time
from contextlib import contextmanager

from support.browsing import PATIENCE_MS
from websockets.sync.client import connect

PATIENCE = PATIENCE_MS / 1000


class Firefox:
    def __init__(self, socket):
        self._socket = socket
        self._ids = itertools.count(1)
        self.requests = []
        self.errors = []
        self.send("session.new", capabilities={})
        self.tab = self.send("browsingContext.create", type="tab")["context"]
        self.send(
            "session.subscribe", events=["log.entryAdded", "network.beforeRequestSent"], contexts=[self.tab]
        )

    def send(self, method, **params):
        call_id = next(self._ids)
        self._socket.send(json.dumps({"id": call_id, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(PATIENCE))).get("id") != call_id:
            self._note(message["method"], message["params"])
        assert message["type"] == "success", message
        return message["result"]

    def _note(self, event, details):
        if event == "network.beforeRequestSent":
            self.requests.append(details["request"]["url"][:200])
        elif details["type"] == "javascript" and details["level"] == "error":
            self.errors.append(details["text"])

    def goto(self, url):
        self.send("browsingContext.navigate", context=self.tab, url=url, wait="complete")

    def frame(self):
        return self.send("browsingContext.getTree", root=self.tab)["contexts"][0]["children"][0]["context"]

    def evaluate(self, expression, context=None):
        target = {"context": context or self.tab}
        outcome = self.send("script.evaluate", expression=expression, target=target, awaitPromise=True)
        assert outcome["type"] == "success", outcome
        return outcome["result"]

    def until(self, expression, context=None):
        deadline = time.monotonic() + PATIENCE
        while not self.evaluate(f"Boolean({expression})", context)["value"]:
            assert time.monotonic() < deadline, f"never true: {expression}; errors: {self.errors}"
            time.sleep(0.1)

    def choose_file(self, selector, path):
        element = {"sharedId": self.evaluate(f"document.querySelector({selector!r})")["sharedId"]}
        self.send("input.setFiles", context=self.tab, element=element, files=[str(path)])


@contextmanager
def running_firefox(program, profile):
    log = profile / "output.txt"
    command = [program, "--headless", "--no-remote", "--profile", str(profile), "--remote-debugging-port=0"]
    with log.open("wb") as output, subprocess.Popen(command, stdout=output, stderr=output) as process:
        try:
            with connect(f"{_address(log, process)}/session", max_size=None, proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()


def _address(log, process):
    deadline = time.monotonic() + PATIENCE
    while not (found := re.search(r"listening on (ws://\S+)\s", log.read_text(errors="replace"))):
        assert process.poll() is None and time.monotonic() < deadline, log.read_text(errors="replace")
        time.sleep(0.1)
    return found[1]
