"""The prepared models in the user's cache.

Each file is written atomically and the list of their hashes comes last, so an interrupted run leaves nothing
that looks finished.
"""

import hashlib
import json
import shutil
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from hallu_core.errors import HalluError
from hallu_core.hosts.cache import cache_folder
from hallu_core.hosts.files import write_file
from hallu_core.hosts.models.sources import SOURCES, download, find_in
from hallu_core.inference import MODEL_HASH, Progress

FILES = ("nli.onnx", "nli.tokenizer.json", "embedding.onnx", "embedding.tokenizer.json")

_HASHES = "hashes.json"
_EXTRA = ("huggingface_hub", "numpy", "onnx", "onnxruntime", "safetensors", "tokenizers")


def prepare_models(
    source: Path | None = None, on_progress: Callable[[Progress], object] | None = None
) -> Path:
    """Fetches, checks and prepares the deep engine's models, unless that is done. Returns their folder.

    Models that another version of Hallu prepared are removed afterwards.
    `source` is a local folder that holds the published files, for a machine with no access to Hugging Face.
    """
    require_extra()
    if source is None and _intact():
        return _folder()
    from hallu_core.hosts.models.preparation import prepared_files

    report = on_progress or (lambda progress: None)
    paths = _gather(source, report)
    hashes: dict[str, str] = {}
    report(Progress("Preparing the models", 0, len(FILES)))
    for name, content in prepared_files(paths):
        write_file(_folder() / name, content)
        hashes[name] = hashlib.sha256(content).hexdigest()
        report(Progress("Preparing the models", len(hashes), len(FILES)))
    write_file(_folder() / _HASHES, json.dumps(hashes, indent=2).encode())
    for folder in _other_versions():
        shutil.rmtree(folder, ignore_errors=True)
    return _folder()


def site_files() -> dict[str, Path]:
    """The files that a site needs for the deep engine, by name. They are prepared first if need be."""
    folder = _folder() if _intact() else prepare_models()
    return {name: folder / name for name in FILES}


def read_prepared(name: str) -> bytes:
    """The content of one of `FILES`, checked against its hash."""
    if not (_folder() / _HASHES).exists():
        state = "are from another version of Hallu" if _other_versions() else "are not prepared yet"
        raise HalluError(
            f"The deep engine's models {state}. Run “hallu models” once, or use the quick engine."
        )
    try:
        content = (_folder() / name).read_bytes()
        if hashlib.sha256(content).hexdigest() == json.loads((_folder() / _HASHES).read_bytes())[name]:
            return content
    except (OSError, ValueError, KeyError, TypeError):
        pass
    raise HalluError(
        f"The deep engine's models in “{_folder()}” are damaged. Run “hallu models” to mend them."
    )


def require_extra() -> None:
    if missing := [package for package in _EXTRA if find_spec(package) is None]:
        raise HalluError(
            f"The deep engine needs packages that are not installed ({', '.join(missing)}). "
            "Install Hallu with its “deep” extra: in its clone, run pip install '.[deep]'."
        )


def _folder() -> Path:
    return cache_folder() / "models" / MODEL_HASH


def _other_versions() -> list[Path]:
    named_by_hash = _folder().parent.glob("[0-9a-f]" * len(MODEL_HASH))
    return [folder for folder in named_by_hash if folder != _folder() and (folder / FILES[0]).exists()]


def _intact() -> bool:
    try:
        return all(read_prepared(name) for name in FILES)
    except HalluError:
        return False


def _gather(folder: Path | None, report: Callable[[Progress], object]) -> dict[str, Path]:
    label = "Fetching the models" if folder is None else "Checking the models' files"
    total = sum(source.size for source in SOURCES.values())
    done = 0

    def on_bytes(count: int) -> None:
        report(Progress(label, done + count, total))

    paths = {}
    for role, source in SOURCES.items():
        on_bytes(0)
        paths[role] = download(source, on_bytes) if folder is None else find_in(folder, source)
        done += source.size
    on_bytes(0)
    return paths
