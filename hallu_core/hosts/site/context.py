"""Where the site's sources are, and what the build tells the page templates."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

PACKAGE = Path(__file__).parents[2]
# A wheel carries the sources inside the package; a checkout has them beside it.
SITE = PACKAGE / "_site" if (PACKAGE / "_site").is_dir() else PACKAGE.parent / "site"


@dataclass(frozen=True)
class PageContext:
    csp: str
    asset: Callable[[str], str]  # from a path in site/ to its address in the built page
    single_file: bool
    deep: bool
    download: str | None  # the address of the one-file app
    version: str
