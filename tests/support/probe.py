"""A build whose page does nothing by itself, and whose worker runs any Python that a test sends."""

import shutil
import textwrap
from unittest.mock import patch

from hallu_core.hosts.site import build, bytecode, hosted

MAIN = """
import * as engine from "./engine.js";
import { goOffline } from "./offline.js";

const states = [];
engine.onState((state, why) => {
  states.push(state);
  Object.assign(document.documentElement.dataset, { state, why: why ?? "" });
});
const run = (code, options) =>
  engine.call("run", { code }, options).catch(({ kind, message, field }) => ({ kind, message, field }));
const onUpdate = () => (document.documentElement.dataset.update = "ready");
Object.assign(window, { engine, states, run, goOffline: () => goOffline(onUpdate), edition: EDITION });
"""

VIEWS = """
import textwrap

kept = {}

async def handle(name, request, host):
    scope = {"host": host, "kept": kept}
    exec("async def body():\\n" + textwrap.indent(request["code"], "    "), scope)
    return await scope["body"]()
"""


def _pages(context):
    return {
        "index.html": f"""<!doctype html><html><head><meta charset="utf-8">
        <meta http-equiv="Content-Security-Policy" content="{context.csp}">
        <link rel="icon" href="{context.asset("icon.svg")}">
        <script type="module" src="{context.asset("js/main.js")}"></script></head><body></body></html>"""
    }


def build_probe(target, scratch, edition=1):
    """Builds into `target`. Another `edition` differs in its script, its core and its document reader."""
    source = scratch / f"probe-source-{edition}"
    shutil.copytree(build.SITE, source, dirs_exist_ok=True)
    (source / "js" / "main.js").write_text(MAIN.replace("EDITION", str(edition)))
    core, packages = bytecode._core_sources(), bytecode._package_sources
    core["hallu_core/hosts/browser/views/__init__.py"] += VIEWS.encode()

    def marked(names):
        return packages(names) | {f"{names[0]}/edition.txt": str(edition).encode()}

    with (
        patch.object(build, "SITE", source),
        patch.object(hosted, "render_pages", _pages),
        patch.object(hosted, "single_file", lambda _: b""),
        patch.object(bytecode, "_core_sources", lambda: core),
        patch.object(bytecode, "_package_sources", marked),
    ):
        build.build(target)


def run(page, code):
    """What the body of an async function returns in the worker, or the failure as {kind, message, field}."""
    return page.evaluate("code => run(code)", textwrap.dedent(code))
