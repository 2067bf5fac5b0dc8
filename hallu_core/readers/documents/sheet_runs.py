"""The cells of a workbook whose text is set in several fonts, which openpyxl streams as plain text."""

import zipfile
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element, iterparse

_SHARED = "xl/sharedStrings.xml"


class Run(NamedTuple):
    text: str
    #: None where it has the font of its cell.
    struck: bool | None
    raised: bool


def shared_runs(package: zipfile.ZipFile) -> dict[str, list[Run]]:
    """By the number under which cells refer to the text."""
    strings = _elements(package, _SHARED, "si") if _SHARED in package.namelist() else ()
    return {str(number): runs for number, string in enumerate(strings) if (runs := _runs(string))}


def cell_runs(package: zipfile.ZipFile, path: str, shared: dict[str, list[Run]]) -> dict[str, list[Run]]:
    """By the cell's name, such as "B2"."""
    found = {}
    for row in _elements(package, path, "row"):
        for cell in row:
            own = cell.find("{*}is")
            number = cell.findtext("{*}v", "") if cell.get("t") == "s" else ""
            if runs := shared.get(number) if own is None else _runs(own):
                found[cell.get("r", "")] = runs
    return found


def _elements(package: zipfile.ZipFile, path: str, tag: str) -> Iterator[Element]:
    """`check_package` has passed the member. Each element is emptied once it has been used."""
    with package.open(path) as stream:
        for _, element in iterparse(stream):
            if element.tag.endswith("}" + tag):
                yield element
                element.clear()


def _runs(string: Element) -> list[Run]:
    return [_run(run) for run in string if run.tag.endswith("}r")]


def _run(run: Element) -> Run:
    struck = any(mark.get("val") not in ("0", "false") for mark in run.iterfind("{*}rPr/{*}strike"))
    raised = run.find("{*}rPr/{*}vertAlign[@val='superscript']") is not None
    return Run(run.findtext("{*}t", ""), None if run.find("{*}rPr") is None else struck, raised)
