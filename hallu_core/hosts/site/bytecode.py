"""Packs the standard library, the core and its packages as zips of bytecode.

Compiling is most of what Python does when it starts from sources, so the build does it once. Bytecode is tied
to a Python version: Pyodide itself compiles it, under Node. Each module is kept by content, so that a rebuild
compiles only what changed.
"""

import base64
import io
import re
import zipfile
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path

from hallu_core.hosts.files import write_file
from hallu_core.hosts.site.context import PACKAGE
from hallu_core.hosts.site.npm import NODE, run_script, runtime_packages
from hallu_core.hosts.site.store import fingerprint, stored, stored_path

Sources = Mapping[str, bytes]

# The packages in each zip. The page loads "core" at once, and the others when a file of their kind is chosen.
BUNDLES = {
    "core": ("defusedxml", "markdown_it", "markupsafe", "mdurl", "snowballstemmer"),
    "documents": ("pypdf",),
    "sheets": ("et_xmlfile", "openpyxl"),
    "text": ("chardet",),
}

# Standard modules for terminals, servers, debugging and testing, which no code in the page imports.
DROPPED = frozenset(
    """
    __hello__ __phello__ _pydatetime _pyio _pyrepl antigravity argparse bdb cProfile cmd compileall
    configparser ctypes doctest filecmp fileinput ftplib getopt getpass imaplib mailbox modulefinder
    multiprocessing netrc optparse pdb pickletools plistlib poplib profile pstats pty py_compile pyclbr pydoc
    rlcompleter runpy sched shelve smtplib socketserver sqlite3 symtable tabnanny this timeit tomllib trace
    tty unittest wave wsgiref xmlrpc zipapp
    """.split()  # noqa: SIM905
)

_HOSTS_IN_BROWSER = ("__init__.py", "browser", "drivers.py", "windows.py")
# The packages' own commands, and notes on how they were made.
_UNUSED = re.compile(r"(markdown_it|chardet)/(cli\b|__main__|.*\.yaml$)")
_NOT_SHIPPED = {".c", ".pyc", ".pyd", ".pyi", ".so", ".typed"}


def python_zips() -> dict[str, bytes]:
    """Every zip that the page loads, by file name."""
    stdlib = _stdlib()
    sources = {name: _package_sources(packages) for name, packages in BUNDLES.items()}
    sources["core"] |= _core_sources()
    _compile({name: data for files in sources.values() for name, data in files.items()}, stdlib)
    zips = {f"{name}.zip": _pack(files) for name, files in sources.items()}
    return {"python_stdlib.zip": stdlib.read_bytes(), **zips}


def _stdlib() -> Path:
    with zipfile.ZipFile(runtime_packages() / "pyodide" / "python_stdlib.zip") as stock:
        names = [name for name in stock.namelist() if name.endswith(".py")]
        kept = [name for name in names if name.split("/")[0].removesuffix(".py") not in DROPPED]
        path = stored_path("stdlib", _compiler(), *kept)
        stored(path, lambda: _compiled_stdlib({name: stock.read(name) for name in kept}))
    return path


def _compiled_stdlib(sources: Sources) -> bytes:
    # Docstrings are a fifth of the size. Pyodide's own modules read theirs.
    levels = {name: 0 if name.startswith(("pyodide/", "_pyodide/")) else 2 for name in sources}
    compiled = _run_compiler(sources, levels, None)
    return _zip({name + "c": code for name, code in compiled.items()})


def _core_sources() -> dict[str, bytes]:
    def wanted(name: str) -> bool:
        _, top, *rest = name.split("/")
        return top not in ("_site", "__main__.py") and (top != "hosts" or rest[0] in _HOSTS_IN_BROWSER)

    files = {name: data for name, data in _read_tree(PACKAGE).items() if wanted(name)}
    # The public API imports the native hosts, which the page has no use for.
    return files | {"hallu_core/__init__.py": b""}


def _package_sources(packages: tuple[str, ...]) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for package in packages:
        spec = find_spec(package)
        assert spec and spec.origin, f"{package} is a dependency"
        tree = _read_tree(Path(spec.origin).parent)
        files |= _english_only(tree) if package == "snowballstemmer" else tree
    return {name: data for name, data in files.items() if not _UNUSED.match(name)}


def _english_only(stemmers: Sources) -> dict[str, bytes]:
    """The core stems only English, but the package's __init__ would import all thirty languages."""
    others = {name for name in stemmers if name.endswith("_stemmer.py") and "/english_" not in name}
    kept = {name: data for name, data in stemmers.items() if name not in others}
    return kept | {"snowballstemmer/__init__.py": b""}


def _read_tree(folder: Path) -> dict[str, bytes]:
    paths = (path for path in folder.rglob("*") if "__pycache__" not in path.parts and path.is_file())
    shipped = (path for path in paths if path.suffix not in _NOT_SHIPPED and not path.name.startswith("."))
    return {path.relative_to(folder.parent).as_posix(): path.read_bytes() for path in shipped}


def _compiler() -> str:
    return fingerprint((NODE / "package-lock.json").read_bytes(), (NODE / "compile.mjs").read_bytes())


def _bytecode_paths(sources: Sources) -> dict[str, Path]:
    compiler = _compiler()
    modules = (name for name in sources if name.endswith(".py"))
    return {name: stored_path("bytecode", compiler, name, sources[name]) for name in modules}


def _compile(sources: Sources, stdlib: Path) -> None:
    paths = _bytecode_paths(sources)
    missing = {name: sources[name] for name, path in paths.items() if not path.is_file()}
    if missing:
        for name, code in _run_compiler(missing, dict.fromkeys(missing, 0), stdlib).items():
            write_file(paths[name], code)


def _run_compiler(sources: Sources, levels: Mapping[str, int], stdlib: Path | None) -> dict[str, bytes]:
    job = [
        {"name": name, "base64": base64.b64encode(data).decode(), "optimize": levels[name]}
        for name, data in sources.items()
    ]
    compiled = run_script(
        "compile.mjs", {"sources": job, "stdlib": stdlib and str(stdlib)}, "compile the page's Python"
    )
    return {name: base64.b64decode(code) for name, code in zip(sources, compiled, strict=True)}


def _pack(sources: Sources) -> bytes:
    paths = _bytecode_paths(sources)
    data_files = {name: data for name, data in sources.items() if name not in paths}
    return _zip(data_files | {name + "c": path.read_bytes() for name, path in paths.items()})


def _zip(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            # A bare ZipInfo has a fixed date, so the same files always give the same zip.
            archive.writestr(zipfile.ZipInfo(name), files[name], zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
