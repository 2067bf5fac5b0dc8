"""Builds the site: a folder for any static host, or the whole app in one HTML file."""

from pathlib import Path

from hallu_core.errors import HalluError
from hallu_core.hosts.files import writing
from hallu_core.hosts.site.context import SITE
from hallu_core.hosts.site.folder import earlier_files, write_folder
from hallu_core.hosts.site.hosted import hosted_files
from hallu_core.hosts.site.parts import gather
from hallu_core.hosts.site.single import single_file


def build(target: Path, deep: bool = False) -> Path:
    """Writes one file if `target` ends in .html, and otherwise a folder. `deep` adds the models."""
    if target.suffix.lower() in (".html", ".htm"):
        _build_file(target, deep)
    else:
        _build_folder(target, deep)
    return target


def _build_file(target: Path, deep: bool) -> None:
    if deep:
        raise HalluError("The deep engine's models do not fit in one file. Name a folder instead.")
    with writing(target) as file:
        file.write(single_file(gather(SITE, deep=False)))


def _build_folder(target: Path, deep: bool) -> None:
    earlier_files(target)  # a wrong folder is refused before the slow steps
    write_folder(target, hosted_files(gather(SITE, deep)))
