"""Keeps the models' outputs in a file, so that only a script's first run is slow.

Several processes may share the file, and so share the work. It is no use for measuring speed.
"""

import hashlib
import json
import sqlite3
from dataclasses import asdict
from pathlib import Path

from hallu_core.hosts.models import native
from hallu_core.hosts.windows import Call, Output
from hallu_core.inference import MODEL_HASH


def use_cache(file: Path) -> None:
    """Call it before the first check. It holds for this process alone."""
    kept = sqlite3.connect(file, isolation_level=None, timeout=60)
    kept.executescript("pragma synchronous=off; create table if not exists outputs (key primary key, output)")
    compute = native.infer

    def infer(call: Call) -> Output:
        key = hashlib.sha256(ascii((call, MODEL_HASH)).encode()).digest()
        if row := kept.execute("select output from outputs where key = ?", (key,)).fetchone():
            return Output(**json.loads(row[0]))
        output = compute(call)
        kept.execute("insert or ignore into outputs values (?, ?)", (key, json.dumps(asdict(output))))
        return output

    native.infer = infer
