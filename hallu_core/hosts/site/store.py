"""Keeps the results of slow build steps in the cache folder, named by a hash of all that went into them."""

import hashlib
from collections.abc import Callable
from pathlib import Path

from hallu_core.hosts.cache import cache_folder
from hallu_core.hosts.files import write_file


def fingerprint(*parts: bytes | str) -> str:
    digest = hashlib.sha256()
    for part in parts:
        data = part.encode() if isinstance(part, str) else part
        digest.update(b"%d:" % len(data))
        digest.update(data)
    return digest.hexdigest()[:24]


def stored_path(kind: str, *inputs: bytes | str) -> Path:
    return cache_folder() / "site" / kind / fingerprint(*inputs)


def stored(path: Path, make: Callable[[], bytes]) -> bytes:
    """What is kept at `path`, made first if it is not there."""
    if not path.is_file():
        write_file(path, make())
    return path.read_bytes()
