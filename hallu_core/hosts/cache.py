"""Where Hallu keeps what it can fetch or compute again: the browser runtime, bytecode and models."""

import os
import sys
from pathlib import Path


def cache_folder() -> Path:
    """`HALLU_CACHE` if it is set, else Hallu's folder in the user's cache. It may not exist yet."""
    if chosen := os.environ.get("HALLU_CACHE"):
        return Path(chosen).expanduser().absolute()
    if sys.platform == "win32":
        base = Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData" / "Local")
    elif sys.platform == "darwin":
        base = Path.home() / "Library" / "Caches"
    else:
        base = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return base / "hallu"
