"""The whole app as one HTML file, with the quick engine. Every other file is in it as a `data:` address."""

import base64
import gzip
import re

from hallu_core.hosts.site.context import PageContext
from hallu_core.hosts.site.media import media_type
from hallu_core.hosts.site.pages import render_pages
from hallu_core.hosts.site.parts import MAIN, Parts, file_table, replace_once
from hallu_core.hosts.site.policy import single_file_policy
from hallu_core.hosts.site.store import stored, stored_path
from hallu_core.version import __version__

_COMPRESSED = (".js", ".wasm")


def single_file(parts: Parts) -> bytes:
    script = _inline_safe(parts.asset(MAIN).decode())
    context = PageContext(
        csp=single_file_policy(script.encode()),
        asset=lambda path: path if path == MAIN else _data_url(path, parts.asset(path)),
        single_file=True,
        deep=False,
        download=None,
        version=__version__,
    )
    page = render_pages(context)["index.html"]
    table = file_table(parts.engine, {name: _embed(name, data) for name, data in parts.engine.items()})
    # Last in the file, so that the first screen is drawn before the megabytes are parsed.
    page = replace_once(page, "</body>", f"{table}\n</body>")
    page = replace_once(page, f' src="{MAIN}"></script>', f">{script}</script>")
    return page.encode()


def _inline_safe(script: str) -> str:
    """Escapes what the HTML parser would act on. A minified script has these only in strings and patterns."""
    return re.sub(r"<(?=!--|/?script)", r"\\x3c", script, flags=re.IGNORECASE)


def _embed(name: str, data: bytes) -> dict[str, object]:
    if not name.endswith(_COMPRESSED):
        return {"url": _data_url(name, data)}
    packed = stored(stored_path("gzip", data), lambda: gzip.compress(data, mtime=0))
    return {"url": _data_url(f"{name}.gz", packed), "gzip": True}


def _data_url(name: str, data: bytes) -> str:
    return f"data:{media_type(name)};base64,{base64.b64encode(data).decode()}"
