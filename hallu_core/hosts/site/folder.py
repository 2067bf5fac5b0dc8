"""Writes a build into a folder, replacing an earlier build and nothing else.

A record in the folder lists the files that the build wrote. Only those are ever replaced or removed, so
whatever its owner adds (a CNAME file, a .git folder) stays.
"""

import contextlib
import json
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from hallu_core.errors import HalluError
from hallu_core.hosts.files import file_error

RECORD = ".hallu-build.json"
_DRAFT = ".hallu-draft-"


def earlier_files(folder: Path) -> list[str]:
    """The files of the build that is in a folder. Refuses a folder that holds something else."""
    try:
        if (folder / RECORD).is_file():
            return _read_record(folder)
        if folder.is_file():
            raise HalluError(f"“{folder}” is a file. Name a folder, or a file that ends in .html.")
        if folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
            raise HalluError(
                f"“{folder}” holds files that are not a Hallu build. Name a new or empty folder."
            )
    except OSError as error:
        raise file_error("write", folder, error) from None
    return []


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """All files are written aside first, so a full disk or an interruption leaves the earlier build whole."""
    earlier = earlier_files(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=_DRAFT, dir=folder) as draft:
            for name, content in files.items():
                _write(Path(draft, name), content)
            _record(folder, Path(draft), {*earlier, *files})
            for name in files:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                Path(draft, name).replace(folder / name)
            _remove(folder, set(earlier) - set(files))
            _record(folder, Path(draft), files)
    except OSError as error:
        raise file_error("write", folder, error) from None


def _read_record(folder: Path) -> list[str]:
    try:
        names = json.loads((folder / RECORD).read_bytes())["files"]
        return [name for name in names if (folder / name).resolve().is_relative_to(folder.resolve())]
    except (ValueError, KeyError, TypeError):
        raise HalluError(f"The record “{folder / RECORD}” is damaged. Name a new or empty folder.") from None


def _record(folder: Path, draft: Path, names: Iterable[str]) -> None:
    _write(draft / RECORD, json.dumps({"schema": 1, "files": sorted(names)}, indent=2).encode())
    (draft / RECORD).replace(folder / RECORD)


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def _remove(folder: Path, names: Iterable[str]) -> None:
    for name in names:
        (folder / name).unlink(missing_ok=True)
        # Removing a folder fails if anything is left in it, which is when it must stay.
        with contextlib.suppress(OSError):
            for parent in Path(name).parents[:-1]:
                (folder / parent).rmdir()
