"""Prints the lowest declared version of each dependency that a user installs, as constraints for pip."""

import re
import sys
import tomllib
from pathlib import Path

settings = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))
project = settings["project"]
deep = project["optional-dependencies"]["deep"]
for needs in (settings["build-system"]["requires"], project["dependencies"], deep):
    for need in needs:
        declared = re.match(r"([\w.-]+)(?:\[\w+\])?>=([\d.]+)", need) or sys.exit(
            f"{need} has no lowest version."
        )
        print(f"{declared[1]}=={declared[2]}")
