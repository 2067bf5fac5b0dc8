"""The numbers that a page's styles put before its clauses and headings (CSS Lists and Counters, level 3)."""

import re
from collections.abc import Mapping

from hallu_core.limits import MAX_NESTING
from hallu_core.readers.documents.markdown import list_number

#: For each of CSS's styles, its first number, as `list_number` takes it.
NUMBER_STYLES = {"lower-alpha": "a", "upper-alpha": "A", "lower-roman": "i", "upper-roman": "I"}
NUMBER_STYLES |= {"lower-latin": "a", "upper-latin": "A", "decimal-leading-zero": "01", "decimal": "1"}

_CHANGE = re.compile(r"([a-z_][\w-]*)(?:\s+(-?\d{1,9}))?", re.IGNORECASE)
_PIECE = re.compile(
    r"""["'](?P<text>[^"']*)["']|counters?\(\s*(?P<name>[\w-]+)"""
    r"""(?:\s*,\s*["'](?P<joint>[^"']*)["'])?(?:\s*,\s*(?P<style>[\w-]+))?"""
)
_ESCAPE = re.compile(r"\\([0-9a-f]{1,4}) ?", re.IGNORECASE)
_LONGEST_LABEL = 100


class Counters:
    def __init__(self) -> None:
        #: Each counter in scope, the outermost first, as the depth at which it began, and its name.
        self._open: list[tuple[int, str]] = []
        self._values: list[int] = []

    def count(self, tag: str, declared: Mapping[str, str], depth: int) -> str:
        """Takes each element that is shown, in order. Gives the number before it, if it has one."""
        while self._open and self._open[-1][0] > depth:
            self._open.pop()
            self._values.pop()
        resets = declared.get("counter-reset", "") + " list-item" * (tag in ("ol", "ul"))
        for name, start in _CHANGE.findall(resets):
            self._reset(name, int(start or 0), depth)
        for name, step in _CHANGE.findall(declared.get("counter-increment", "list-item" * (tag == "li"))):
            if not self._places(name):
                self._reset(name, 0, depth)
            for at in self._places(name)[-1:]:
                self._values[at] += int(step or 1)
        content = declared.get("content", "")
        pieces = map(self._written, _PIECE.finditer(content)) if "counter" in content else ()
        return " ".join("".join(pieces)[:_LONGEST_LABEL].split())

    def _places(self, name: str) -> list[int]:
        return [at for at, (_, each) in enumerate(self._open) if each == name]

    def _reset(self, name: str, start: int, depth: int) -> None:
        """It holds for the element's later siblings too, and takes the place of an earlier sibling's."""
        if (depth, name) in self._open:
            self._values[self._open.index((depth, name))] = start
        elif len(self._open) < MAX_NESTING:
            self._open.append((depth, name))
            self._values.append(start)

    def _written(self, piece: re.Match[str]) -> str:
        if piece["name"] is None:
            return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), piece["text"])
        values = [self._values[at] for at in self._places(piece["name"])] or [0]
        shown = values[-1:] if piece["joint"] is None else values
        style = NUMBER_STYLES.get(piece["style"], "1")
        return (piece["joint"] or "").join(list_number(value, style) for value in shown)
