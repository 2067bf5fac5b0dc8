"""Runs the `hallu` command for its tests: in this process, or in a real one where that matters."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass

from hallu_core.hosts.cli import build_parser, main

COMMAND = (sys.executable, "-m", "hallu_core")

SOURCE = "The Harbour Bridge opened in 1932. It is made of steel. It carries eight lanes of traffic."
RIGHT = "The Harbour Bridge opened in 1932. It is made of steel."
WRONG = "The Harbour Bridge opened in 1937. It is made of steel."
REFUSAL = "I don't know."


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status in (0, 1), self.err
        return json.loads(self.out, parse_constant=_refuse_constant)

    def values(self, method):
        return self.json["reports"][method]["values"]

    def assert_refused(self, *causes):
        """Status 2, nothing printed, and one message that names each cause."""
        assert (self.status, self.out) == (2, ""), self.err
        assert self.err.startswith("hallu: ") and self.err.count("\n") == 1, self.err
        assert "unexpected" not in self.err, self.err
        for cause in causes:
            assert cause in self.err


def run_here(capfd, *arguments):
    status = main([str(argument) for argument in arguments])
    return Outcome(status, *capfd.readouterr())


def run_apart(*arguments, stdin="", env=None, command=COMMAND, **options):
    done = subprocess.run(
        [*command, *map(str, arguments)],
        input=stdin,
        encoding="utf-8",
        env=os.environ | (env or {}),
        timeout=120,
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options,
    )
    return Outcome(done.returncode, done.stdout, done.stderr)


def flags_by_command(parser=None):
    """{"hallu check": {"--answer", ...}, ...}"""
    parser = parser or build_parser()
    found = {parser.prog: {flag for action in parser._actions for flag in action.option_strings} - {"-h"}}
    for action in parser._actions:
        for child in action.choices.values() if isinstance(action.choices, dict) else ():
            found |= flags_by_command(child)
    return found


def rows_of(*responses, **columns):
    return [
        {"id": f"q{number}", "response": response, "sources": [SOURCE], **columns}
        for number, response in enumerate(responses, 1)
    ]


def json_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def _refuse_constant(name):
    raise AssertionError(f"{name} is not JSON")
