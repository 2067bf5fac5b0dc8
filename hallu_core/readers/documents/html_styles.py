"""What a page's own styles hide. Only inline styles and plain class or id rules are worked out."""

import re

_HIDING = re.compile(
    r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden|(?:font-size|opacity)\s*:\s*0(?![.\d]*[1-9]))",
    re.IGNORECASE,
)


def hides(declarations: str) -> bool:
    return _HIDING.search(declarations) is not None


def hidden_selectors(source: str) -> set[str]:
    """The classes and ids that a rule hides, and that no rule shows. Rules under @media are passed over."""
    hidden, shown = set[str](), set[str]()
    for sheet in re.findall(r"<style\b[^<>]*+>([^<]*+(?:<!--[^<]*+)?)", source, re.IGNORECASE):
        depth = 0
        for block in re.sub(r"/\*.*?(?:\*/|\Z)|<!--", "", sheet, flags=re.DOTALL).split("}"):
            *heads, body = block.split("{")
            depth += len(heads)
            selectors = [selector.strip() for selector in heads[-1].split(",")] if heads else []
            if hides(body):
                hidden.update(selectors if depth == 1 else ())
            elif "display" in body:
                shown.update(selectors)
            depth = max(depth - 1, 0)
    return hidden - shown
