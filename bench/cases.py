"""Runs files of cases through the check against sources, and prints the cases that come out wrong.

    python bench/cases.py DIR/check.jsonl DIR/reading.jsonl --engine deep

A line has `id`, `why`, `question`, `sources`, `response`, the weakest `engine` that must get it right, and
what to `expect`: `flagged` (null for no verdict), and sometimes `status` and the number of `claims` that
are not skipped. The exit status is 1 if a case that the engine must get right is wrong.
"""

import argparse
import json
from pathlib import Path
from typing import Any

from hallu_core.checking.grounding.check import ground
from hallu_core.checking.grounding.decide import Grounding
from hallu_core.checking.grounding.engines import ENGINES
from hallu_core.checking.grounding.evidence.index import index_sources
from hallu_core.claims import EngineName
from hallu_core.hosts.drivers import run
from hallu_core.readers.documents import pasted_document

Case = dict[str, Any]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", type=Path, nargs="+", help="JSON Lines files of cases")
    parser.add_argument("--engine", choices=list(ENGINES), default="quick")
    parser.add_argument(
        "--only", nargs="+", metavar="ID", help="run these cases, and show them even if right"
    )
    given = parser.parse_args()
    wrong = sum(run_file(path, given.engine, given.only) for path in given.files)
    return 1 if wrong else 0


def run_file(path: Path, engine: EngineName, only: list[str] | None) -> int:
    """Prints the file's wrong cases and its tally, and returns how many are wrong."""
    cases = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]
    due = [case for case in cases if (case["id"] in only if only else is_due(case, engine))]
    wrong = 0
    for case in due:
        found = checked(case, engine)
        got = {key: outcome(found)[key] for key in case["expect"]}
        wrong += got != case["expect"]
        if only or got != case["expect"]:
            print(f"{case['id']}: expected {case['expect']}, got {got}. {case['why']}")
            for claim in found.claims:
                risk = "" if claim.risk is None else f" {claim.risk:.2f}"
                print(f"    {claim.verdict}{risk} {claim.text!r}: {' '.join(claim.reasons)}")
    print(f"{path.name}, {engine} engine: {len(due) - wrong} of {len(due)} right")
    return wrong


def is_due(case: Case, engine: EngineName) -> bool:
    """Whether this engine must get the case right."""
    return ENGINES[engine].reads_meaning or not ENGINES[case["engine"]].reads_meaning


def checked(case: Case, engine: EngineName) -> Grounding:
    sources = [pasted_document(text, f"source {at}") for at, text in enumerate(case["sources"], 1)]
    return run(ground(case["response"], index_sources(sources), case["question"], engine), engine)


def outcome(found: Grounding) -> Case:
    claims = sum(claim.verdict != "skipped" for claim in found.claims)
    return {"flagged": found.flagged, "status": found.status, "claims": claims}


if __name__ == "__main__":
    raise SystemExit(main())
