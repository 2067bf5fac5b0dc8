"""Makes characters that steer a terminal or reorder a line visible, so that users' text stays text.

Bidirectional controls are shown too, since they can make a line read as its opposite (Boucher and Anderson
2021, "Trojan Source"). Right-to-left scripts need none of them to be legible.
"""

import re

_CONTROLS = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f"  # C0 and C1, but for tab and line feed
    "\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"  # bidirectional
    "\ud800-\udfff]"  # lone surrogates, which no encoding can write
)
_LINE_ENDS = re.compile("\r\n?|[\u2028\u2029]")


def visible(text: str) -> str:
    """The text with each control character spelled out, as in ⟨U+001B⟩. Its lines stay."""
    return _CONTROLS.sub(lambda found: f"⟨U+{ord(found[0]):04X}⟩", _LINE_ENDS.sub("\n", text))


def one_line(text: str) -> str:
    """Visible text on a single line, so that it cannot pass for a line of ours."""
    return " ".join(visible(text).split())
