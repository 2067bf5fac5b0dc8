"""Drives the page's views as a person does."""

import json
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect
from support.browsing import wait_ready

CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}


def settle(page):
    """Waits until every result on show belongs to the inputs as they now are."""
    wait_ready(page)
    expect(page.locator(".result[aria-busy]")).to_have_count(0)


def go_to(page, view):
    page.get_by_role("navigation").get_by_role("link", name=view).click()
    expect(page.locator(f"[data-view={view.lower()}]")).to_be_visible()
    settle(page)


def unfold(page, *titles):
    for title in titles:
        page.locator("summary", has_text=title).first.click()


def run_check(page, answer, source):
    page.get_by_test_id("answer").fill(answer)
    page.get_by_test_id("source").fill(source)
    page.get_by_test_id("run-check").click()
    settle(page)


def verdicts(page):
    return page.get_by_test_id("claim").evaluate_all("marks => marks.map(mark => mark.dataset.verdict)")


def choose(page, name, files):
    """`files` maps a file's name to its bytes."""
    chosen = [{"name": n, "mimeType": "application/octet-stream", "buffer": b} for n, b in files.items()]
    page.locator(f"input[name={name}]").set_input_files(chosen)
    settle(page)


def saved(page, button):
    with page.expect_download() as download:
        page.get_by_role("group", name="Save the result").get_by_role("button", name=button).click()
    return Path(download.value.path()).read_text(encoding="utf-8")


def copied(page, button, flavour="text/plain"):
    page.evaluate("document.getElementById('toast').textContent = ''")
    page.get_by_role("button", name=button).first.click()
    expect(page.locator("#toast")).to_have_text("Copied")
    read = "async type => (await (await navigator.clipboard.read())[0].getType(type)).text()"
    return page.evaluate(read, flavour)


def command_json(*arguments, cwd=None):
    command = [Path(sys.executable).with_name("hallu"), *arguments, "--json"]
    return json.loads(subprocess.run(command, cwd=cwd, capture_output=True, check=True).stdout)
