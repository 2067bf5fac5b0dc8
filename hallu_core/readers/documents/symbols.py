"""The signs of Adobe's Symbol font, in which Word sets an inserted µ, ≤ or minus by the font's own codes."""

_RANGES = {
    0x20: " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼",
    0xA0: "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…",
    0xC4: "⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑",
}
_SIGNS = {code: sign for first, signs in _RANGES.items() for code, sign in enumerate(signs, first)}


def symbol(font: str, code: int) -> str | None:
    """None in any other font, and for the pieces of tall brackets."""
    return _SIGNS.get(code & 0xFF) if font.lower() == "symbol" else None
