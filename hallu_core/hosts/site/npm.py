"""Installs pinned packages with the npm client, and runs Node scripts that use them.

The client, rather than a download of our own, because it checks the lock file's hashes and knows the user's
registry, proxy and certificates. No package's install script is run.
"""

import json
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hallu_core.errors import HalluError
from hallu_core.hosts.cache import cache_folder
from hallu_core.hosts.files import file_error
from hallu_core.hosts.site.store import stored_path

NODE = Path(__file__).parent / "node"
_MANIFESTS = ("package.json", "package-lock.json")
_INSTALL = ("ci", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error")


def runtime_packages() -> Path:
    """The node_modules folder that holds PyScript, Pyodide and the bundler."""
    return install(NODE)


def deep_packages() -> Path:
    """The node_modules folder that holds onnxruntime-web and the tokenizer."""
    return install(NODE / "deep")


def pdf_packages() -> Path:
    """The node_modules folder that holds pdf.js, without the native canvas that it can use under Node."""
    return install(NODE / "pdf", optional=False)


def install(manifests: Path, optional: bool = True) -> Path:
    """The node_modules folder for the manifest and lock file in a folder. Only the first call needs npm."""
    contents = [(manifests / name).read_bytes() for name in _MANIFESTS]
    # The bundler is a native program, and a home folder may be shared between machines.
    home = stored_path("npm", *contents, sys.platform, platform.machine())
    if not (home / "node_modules").is_dir():
        try:
            _install_into(home, manifests, optional)
        except OSError as error:
            raise file_error("write", home, error) from None
    return home / "node_modules"


def run_script(script: str, job: dict[str, Any], purpose: str) -> Any:
    """Runs a script of the node folder, which reads a job as JSON and prints its result as JSON."""
    command = [_program("node"), str(NODE / script), str(runtime_packages())]
    done = subprocess.run(command, input=json.dumps(job).encode(), capture_output=True, check=False)
    if done.returncode:
        raise HalluError(
            f"Could not {purpose}. Check that Node.js is version 20 or later; if it is, deleting "
            f"“{cache_folder() / 'site'}” makes the next build start afresh. Node.js said:\n{_said(done)}"
        )
    return json.loads(done.stdout)


def _install_into(home: Path, manifests: Path, optional: bool) -> None:
    command = [_program("npm"), *_INSTALL, "--include=optional" if optional else "--omit=optional"]
    home.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=home) as draft:
        for name in _MANIFESTS:
            shutil.copyfile(manifests / name, Path(draft, name))
        done = subprocess.run(command, cwd=draft, capture_output=True, check=False)
        if done.returncode:
            raise HalluError(
                "npm could not fetch the browser runtime. Check the network and npm's registry and proxy "
                f"settings, then try again. npm said:\n{_said(done)}"
            )
        try:
            Path(draft, "node_modules").rename(home / "node_modules")
        except OSError:
            # Another build may have finished the same install first.
            if not (home / "node_modules").is_dir():
                raise


def _program(name: str) -> str:
    found = shutil.which(name)
    if found is None:
        raise HalluError(
            f"Building the page needs {name}, which is not on PATH. "
            "Install Node.js 20 or later, which comes with npm, and try again."
        )
    return found


def _said(done: subprocess.CompletedProcess[bytes]) -> str:
    lines = done.stderr.decode(errors="replace").strip().splitlines()
    return "\n".join(f"  {line[:300]}" for line in lines[:12])
