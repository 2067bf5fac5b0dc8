"""Gathers what both forms of the site are made of: bundled scripts, the Python runtime and the notices."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from hallu_core.hosts.models import site_files
from hallu_core.hosts.site.bytecode import python_zips
from hallu_core.hosts.site.context import PACKAGE
from hallu_core.hosts.site.notices import notices
from hallu_core.hosts.site.npm import deep_packages, pdf_packages, run_script, runtime_packages

MAIN = "js/main.js"
_ENGINE_SCRIPTS = {"pyscript.js": "js/worker/pyscript.js", "worker.js": "js/worker/thread.js"}
_DEEP_SCRIPTS = {"deep.js": "js/deep/index.js"}
_PDF_SCRIPTS = {"pdf.js": "js/pdf/pages.js", "pdf-worker.js": "js/pdf/thread.js"}
#: What pdf.js needs for scans and for symbols. It takes the other standard fonts from the system.
_PDF_DATA = (
    "wasm/jbig2.wasm",
    "wasm/openjpeg.wasm",
    "standard_fonts/FoxitDingbats.pfb",
    "standard_fonts/FoxitSymbol.pfb",
)


@dataclass(frozen=True)
class Parts:
    site: Path
    assets: Mapping[str, bytes]  # bundled scripts and style sheets, by their path in site/
    engine: Mapping[str, bytes]  # the files that the page's scripts ask for by name
    hosted_only: Mapping[str, bytes]  # more of those, which the one-file app leaves out
    models: Mapping[str, bytes]  # and those that are downloaded only when the user asks
    notices: bytes

    def asset(self, path: str) -> bytes:
        if path == "notices.txt":
            return self.notices
        return self.assets[path] if path in self.assets else (self.site / path).read_bytes()


def gather(site: Path, deep: bool) -> Parts:
    models = _models() if deep else {}
    modules = [runtime_packages(), pdf_packages(), *([deep_packages()] if deep else [])]
    hosted_scripts = _PDF_SCRIPTS | (_DEEP_SCRIPTS if deep else {})
    assets = {path.relative_to(site).as_posix(): str(path) for path in [site / MAIN, *site.rglob("*.css")]}
    assets["report.css"] = str(PACKAGE / "render" / "html" / "report.css")  # exported reports share it
    entries = [*assets.values(), *_ENGINE_SCRIPTS.values(), *hosted_scripts.values()]
    job = {"site": str(site), "entries": entries, "modules": [str(folder) for folder in modules]}
    bundled = run_script("bundle.mjs", job, "bundle the page's scripts")
    outputs = {entry: text.encode() for entry, text in bundled["outputs"].items()}
    pyodide = modules[0] / "pyodide"
    engine = {
        **{name: outputs[entry] for name, entry in _ENGINE_SCRIPTS.items()},
        # Many hosts do not know .mjs, and send it with a type that browsers refuse to import.
        "pyodide.asm.js": (pyodide / "pyodide.asm.mjs").read_bytes(),
        "pyodide.asm.wasm": (pyodide / "pyodide.asm.wasm").read_bytes(),
        **python_zips(),
        "worker.py": (site / "worker.py").read_bytes(),
    }
    return Parts(
        site=site,
        assets={name: outputs[entry] for name, entry in assets.items()},
        engine=engine,
        hosted_only={name: outputs[entry] for name, entry in hosted_scripts.items()} | _pdf_data(),
        models=models,
        notices=notices([Path(folder) for folder in bundled["packages"]], deep).encode(),
    )


def _pdf_data() -> dict[str, bytes]:
    package = pdf_packages() / "pdfjs-dist"
    return {f"pdf/{Path(path).name}": (package / path).read_bytes() for path in _PDF_DATA}


def _models() -> dict[str, bytes]:
    runtime = deep_packages() / "onnxruntime-web" / "dist" / "ort-wasm-simd-threaded.wasm"
    files = {**site_files(), runtime.name: runtime}
    return {f"deep/{name}": path.read_bytes() for name, path in files.items()}


def file_table(files: Mapping[str, bytes], places: Mapping[str, Mapping[str, object]]) -> str:
    """The element from which js/files.js learns where each file is and what it must contain."""
    table = {
        name: {"size": len(data), "sha256": hashlib.sha256(data).hexdigest(), **places[name]}
        for name, data in files.items()
    }
    return f'<script type="application/json" id="hallu-files">{json.dumps(table)}</script>'


def replace_once(page: str, old: str, new: str) -> str:
    if page.count(old) != 1:
        raise RuntimeError(f"expected {old!r} exactly once in the page")
    return page.replace(old, new)
