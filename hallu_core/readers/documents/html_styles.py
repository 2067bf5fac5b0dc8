"""What a page's own styles hide, strike out, number or set apart.

Inline styles are worked out, and rules whose selectors are tags, classes and ids. The ancestors that a
selector names only have to be open, in any order.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Set
from typing import Literal, NamedTuple

Effect = Literal["hidden", "shown", "struck"]

_EFFECTS: dict[Effect, re.Pattern[str]] = {
    "hidden": re.compile(
        r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden|(?:font-size|opacity)\s*:\s*0(?![.\d]*[1-9]))",
        re.IGNORECASE,
    ),
    "struck": re.compile(r"text-decoration(?:-line)?\s*:[^;]{0,60}?line-through", re.IGNORECASE),
    "shown": re.compile(r"(?<![\w-])display\s*:", re.IGNORECASE),
}
_PLAIN_SELECTOR = re.compile(r"[\w.#> -]{1,200}")
_NUMBERING = re.compile(
    r"(?<![\w-])(counter-reset|counter-increment|content|list-style)(?:-type)?\s*:([^;]{1,200})",
    re.IGNORECASE,
)
_DISPLAY = re.compile(r"(?<![\w-])display\s*:\s*([\w-]+)", re.IGNORECASE)
_BEFORE = re.compile(r"::?(?:before|marker)$")
_NAME = re.compile(r"[.#]?[\w-]+")
#: For one tag, class or id. Each is tried on every element that has it.
_MOST_RULES = 50


class _Rule(NamedTuple):
    own: frozenset[str]
    ancestors: list[str]
    effect: Effect


class _Ranked(NamedTuple):
    #: Of two rules the higher one holds: that with more ids, classes and tags, or else the later.
    rank: tuple[int, ...]
    own: frozenset[str]
    ancestors: Counter[str]
    declared: dict[str, str]


def numbering_of(declarations: str) -> dict[str, str]:
    return {name.lower(): value for name, value in _NUMBERING.findall(declarations)}


def _display_of(declarations: str) -> dict[str, str]:
    values = _DISPLAY.findall(declarations)
    return {"display": values[-1].lower()} if values else {}


def effect_of(declarations: str) -> Effect | None:
    return next((effect for effect, pattern in _EFFECTS.items() if pattern.search(declarations)), None)


def names_of(tag: str, attributes: dict[str, str]) -> set[str]:
    """What selectors can call an element: "p", ".old", "#price"."""
    ids = [f"#{attributes['id']}"] if "id" in attributes else []
    return {tag, *ids, *(f".{name}" for name in attributes.get("class", "").split())}


def _selectors(head: str) -> list[str]:
    return [" ".join(selector.split()) for selector in head.split(",")]


def _parts(selector: str) -> tuple[list[str], list[str]]:
    """The names that it asks of an element's ancestors, and of the element. None, unless it is plain."""
    ancestors, _, last = selector.replace(">", " ").rpartition(" ")
    return (
        (_NAME.findall(ancestors), _NAME.findall(last)) if _PLAIN_SELECTOR.fullmatch(selector) else ([], [])
    )


class _Cascade:
    """Declarations by selector, of which the highest in rank holds."""

    def __init__(self) -> None:
        self._rules: dict[str, list[_Ranked]] = defaultdict(list)
        self._count = 0

    def add(self, selector: str, declared: dict[str, str]) -> None:
        ancestors, own = _parts(selector)
        if own and len(self._rules[own[-1]]) < _MOST_RULES:
            self._count += 1
            rank = (selector.count("#"), selector.count("."), len(ancestors), self._count)
            self._rules[own[-1]].append(_Ranked(rank, frozenset(own), Counter(ancestors), declared))

    def declared(self, names: Set[str], open_names: Counter[str]) -> dict[str, str]:
        rules = sorted(rule for name in names for rule in self._rules.get(name, ()))
        return {
            key: value
            for rule in rules
            if rule.own <= names and all(open_names[name] >= times for name, times in rule.ancestors.items())
            for key, value in rule.declared.items()
        }


class StyleSheet:
    """The page's <style> elements. What hides or strikes out only under @media is passed over."""

    def __init__(self, source: str) -> None:
        self._rules: dict[str, list[_Rule]] = defaultdict(list)
        self._numberings, self._displays = _Cascade(), _Cascade()
        for sheet in re.findall(r"<style\b[^<>]*+>([^<]*+(?:<!--[^<]*+)?)", source, re.IGNORECASE):
            depth = 0
            for block in re.sub(r"/\*.*?(?:\*/|\Z)|<!--", "", sheet, flags=re.DOTALL).split("}"):
                *heads, body = block.split("{")
                depth += len(heads)
                if heads and (effect := effect_of(body)) and (depth == 1 or effect == "shown"):
                    for selector in _selectors(heads[-1]):
                        self._add(selector, effect)
                if heads and depth == 1 and (declared := numbering_of(body)):
                    for selector in _selectors(heads[-1]):
                        self._numberings.add(_BEFORE.sub("", selector), declared)
                if heads and depth == 1 and (declared := _display_of(body)):
                    for selector in _selectors(heads[-1]):
                        self._displays.add(selector, declared)
                depth = max(depth - 1, 0)

    def _add(self, selector: str, effect: Effect) -> None:
        ancestors, own = _parts(selector)
        # A reset that shows every <div> says nothing against a class that hides one.
        if own and (effect != "shown" or own[-1][0] in ".#") and len(self._rules[own[-1]]) < _MOST_RULES:
            self._rules[own[-1]].append(_Rule(frozenset(own), ancestors, effect))

    def numbering(self, names: Set[str], open_names: Counter[str]) -> dict[str, str]:
        """What is declared of counters and list styles, for an element and for what stands before it."""
        return self._numberings.declared(names, open_names)

    def display(self, names: Set[str], open_names: Counter[str], own_style: str) -> str:
        """Empty where no style sets it."""
        return (_display_of(own_style) or self._displays.declared(names, open_names)).get("display", "")

    def effects(self, names: Set[str], open_names: Container[str]) -> set[Effect]:
        """On an element with these names, inside elements with those."""
        rules = (rule for name in names for rule in self._rules.get(name, ()))
        return {
            rule.effect
            for rule in rules
            if rule.own <= names and all(name in open_names for name in rule.ancestors)
        }
