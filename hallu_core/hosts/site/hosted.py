"""The site as files for a static host.

Every file that a page loads has the hash of its content in its path, and every address is relative. So a page
can only ever load the files of its own release, under any sub-path, and a new release costs a visitor only
the files that changed.
"""

import json
from collections.abc import Mapping
from pathlib import PurePosixPath

from hallu_core.hosts.site.context import PageContext
from hallu_core.hosts.site.pages import render_pages
from hallu_core.hosts.site.parts import Parts, file_table, replace_once
from hallu_core.hosts.site.policy import hosted_policy, integrity
from hallu_core.hosts.site.single import single_file
from hallu_core.hosts.site.store import fingerprint
from hallu_core.version import __version__

DOWNLOAD = "hallu.html"
# People and browsers remember the addresses of these, so they carry no hash.
_AT_ROOT = ("notices.txt", "manifest.webmanifest", "icon.svg", "icon-192.png", "icon-512.png")


def hosted_files(parts: Parts) -> dict[str, bytes]:
    """The site's files by path, in an order in which none is written before a file that it needs."""
    deep = bool(parts.models)
    files = {name: parts.asset(name) for name in _AT_ROOT}

    def place(name: str, data: bytes) -> str:
        path = name if name in _AT_ROOT else _path("assets", name, data)
        files[path] = data
        return path

    engine = {**parts.engine, **parts.hosted_only}
    # The service worker leaves this folder alone: the page keeps the models in a cache of their own.
    models = {name: _path("models", name, data) for name, data in parts.models.items()}
    paths = {name: place(name, data) for name, data in engine.items()} | models
    table = file_table({**engine, **parts.models}, {name: {"url": path} for name, path in paths.items()})
    context = PageContext(
        csp=hosted_policy(),
        asset=lambda path: place(path, parts.asset(path)),
        single_file=False,
        deep=deep,
        download=DOWNLOAD,
        version=__version__,
    )
    pages = render_pages(context)
    pages["index.html"] = replace_once(pages["index.html"], "</body>", f"{table}\n</body>")
    worker = (parts.site / "sw.js").read_text(encoding="utf-8")
    release = fingerprint(worker, *pages.values(), *(files[name] for name in _AT_ROOT))[:12]
    plan = {"id": release, "isolate": deep, "pages": list(pages), "files": _integrities(files)}
    return {
        **files,
        **{path: parts.models[name] for name, path in models.items()},
        DOWNLOAD: single_file(parts),
        **{name: _with_head(page, release).encode() for name, page in pages.items()},
        "sw.js": f"const RELEASE = {json.dumps(plan, indent=2)};\n\n{worker}".encode(),
    }


def _path(folder: str, name: str, data: bytes) -> str:
    return f"{folder}/{fingerprint(data)[:12]}/{PurePosixPath(name).name}"


def _integrities(files: Mapping[str, bytes]) -> dict[str, str]:
    # Hosts may recompress images or rewrite text, which must not cost a visitor the offline copy.
    return {path: "" if path in _AT_ROOT else integrity(data) for path, data in files.items()}


def _with_head(page: str, release: str) -> str:
    head = (
        f'<meta name="hallu-release" content="{release}">\n'
        '<link rel="manifest" href="manifest.webmanifest">\n'
        '<link rel="apple-touch-icon" href="icon-192.png">\n'
    )
    return replace_once(page, "</head>", head + "</head>")
