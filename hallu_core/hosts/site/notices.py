"""The text of notices.txt: everything of others' that the site bundles, each with its licence.

The npm packages are those that the bundler really took in, and the Python packages those in the zips. What is
compiled into Pyodide cannot be found out from its files, and is listed here.
"""

import json
import re
from collections.abc import Iterable
from importlib.metadata import distribution
from pathlib import Path

from hallu_core.hosts.site.bytecode import BUNDLES
from hallu_core.hosts.site.npm import pdf_packages

_LICENCES = Path(__file__).parent / "licences"
_NOTICE_FILE = re.compile(r"(licen[cs]e|copying|notice|thirdpartynotices)(\.(?!pyc?$)\w+)?$", re.IGNORECASE)
_RULE = "=" * 78
#: Packages that are installed under another name than they are imported by.
_DISTRIBUTIONS = {"markdown_it": "markdown-it-py"}

_PREFACE = """\
Hallu bundles the software below. Its build makes small changes to PyScript, polyscript, coincident
and Pyodide's loader (see hallu_core/hosts/site/node/patches.mjs in Hallu's source), and ships Python
code as bytecode, without the standard modules that the page does not use. The source of Pyodide is at
https://github.com/pyodide/pyodide."""

# By licence, each with its copyright holders.
_IN_PYODIDE = {
    "Python-2.0": "CPython and its standard library: Python Software Foundation",
    "MIT": """Emscripten: the Emscripten authors
musl: Rich Felker and others
libffi: Anthony Green, Red Hat, Inc. and others
Expat: Thai Open Source Software Center Ltd, Clark Cooper and the Expat maintainers
HACL*: INRIA, CMU, Microsoft Corporation and the HACL* contributors
error-stack-parser and stackframe: Eric Wendelin and other contributors""",
    "BSD-3-Clause": """Zstandard: Meta Platforms, Inc. and affiliates
mpdecimal (without clause 3): Stefan Krah""",
}
_WITHOUT_CONDITIONS = """zlib: Jean-loup Gailly and Mark Adler (zlib licence)
bzip2: Julian Seward (bzip2 licence)
XZ Utils' liblzma and SQLite: public domain"""


def notices(npm_packages: Iterable[Path], deep: bool) -> str:
    python_packages = sorted(_DISTRIBUTIONS.get(name, name) for names in BUNDLES.values() for name in names)
    sections = [
        *sorted(set(map(_npm_notice, npm_packages))),
        *(_section("Inside Pyodide", holders, _licence(name)) for name, holders in _IN_PYODIDE.items()),
        _section("Inside Pyodide", _WITHOUT_CONDITIONS),
        *_pdf_notices(),
        *map(_python_notice, python_packages),
        *(_deep_notices() if deep else ()),
    ]
    return "\n\n".join([_PREFACE, *sections]) + "\n"


def _npm_notice(folder: Path) -> str:
    package = json.loads((folder / "package.json").read_bytes())
    author = package.get("author") or f"the authors of {package['name']}"
    holder = author["name"] if isinstance(author, dict) else author
    texts = _notice_files(folder.iterdir()) or [f"Copyright {holder}", _licence(package["license"])]
    return _section(f"{package['name']} {package['version']} ({package['license']})", *texts)


def _python_notice(name: str) -> str:
    package = distribution(name)
    texts = _notice_files(Path(str(file.locate())) for file in package.files or ())
    # A system's package manager may keep the licence files elsewhere.
    stated = package.metadata.get_all("License-Expression") or package.metadata.get_all("License") or []
    return _section(f"{name} {package.version}", *(texts or stated))


def _pdf_notices() -> list[str]:
    package = pdf_packages() / "pdfjs-dist"
    files = [*sorted(package.glob("wasm/LICENSE*J*")), package / "standard_fonts" / "LICENSE_FOXIT"]
    return [
        _section("Inside pdf.js", "core-js: Denis Pushkarev and CoreJS Company", _licence("MIT")),
        _section("pdf.js’s image decoders and symbol fonts", *(file.read_text("utf-8") for file in files)),
    ]


def _deep_notices() -> list[str]:
    nli = """MoritzLaurer/deberta-v3-base-zeroshot-v2.0, by Moritz Laurer from Microsoft's
DeBERTa-v3. It is shipped as an ONNX graph with 8-bit and 4-bit weights, changed by Hallu's own training."""
    embedding = """Xenova/all-MiniLM-L6-v2, an export of sentence-transformers/all-MiniLM-L6-v2. It is
shipped as an ONNX graph with 8-bit weights, followed by a mean over its tokens."""
    return [
        # The npm package omits the notices of what is compiled into it; the native build of it has them.
        _python_notice("onnxruntime"),
        _section("The NLI model (MIT)", nli, _licence("MIT")),
        _section("The embedding model (Apache-2.0)", embedding, _licence("Apache-2.0")),
    ]


def _notice_files(paths: Iterable[Path]) -> list[str]:
    found = sorted(path for path in paths if _NOTICE_FILE.match(path.name) and path.is_file())
    return [path.read_text(encoding="utf-8", errors="replace") for path in found]


def _licence(name: str) -> str:
    return (_LICENCES / f"{name}.txt").read_text(encoding="utf-8")


def _section(title: str, *texts: str) -> str:
    return "\n\n".join([f"{_RULE}\n{title}\n{_RULE}", *(text.strip("\n") for text in texts)])
