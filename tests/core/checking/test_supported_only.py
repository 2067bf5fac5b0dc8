import re

import pytest
from support.results import bridge_result

from hallu_core.checking.grounding.report.supported import supported_only
from hallu_core.claims import Claim
from hallu_core.text.claims import split_claims


def cut(answer):
    """Every claim with the word "wrong", or the figure 99, is flagged, and the others are supported."""

    def judged(segment):
        flagged = re.search("wrong|99", segment.text, re.IGNORECASE)
        verdict = "skipped" if segment.skip else "not_found" if flagged else "supported"
        return Claim(segment.start, segment.end, segment.text, verdict, None, (segment.skip or "",))

    return supported_only(
        bridge_result(text=answer, claims=tuple(map(judged, split_claims(answer))))["grounding"]
    )


@pytest.mark.parametrize(
    ("answer", "left"),
    [
        ("Sure! The hall is open. The roof is wrong. It is old.", "The hall is open. It is old."),
        ("The roof is wrong.\n\nHope this helps!", ""),
        (
            "## Covered\n- Fire damage\n- Wrong things\n\n## Not covered\n- Flood damage\n\nHope this helps!",
            "## Covered\n- Fire damage\n\n## Not covered\n- Flood damage",
        ),
        (
            "**Covered**\n- Wrong things\n\n**Not covered**\n- Flood damage",
            "**Not covered**\n- Flood damage",
        ),
        (
            "Covered:\n- Fire damage\n\nNot covered:\n\n- Wrong things\n- Flood damage",
            "Covered:\n- Fire damage\n\nNot covered:\n\n- Flood damage",
        ),
        (
            "# Policy\n## Covered\nIt pays for wrong things.\n## Excluded\nFloods are left out.",
            "# Policy\n## Excluded\nFloods are left out.",
        ),
        ("- Not covered:\n  - Wrong things\n  - Flood damage", "- Not covered:\n  - Flood damage"),
        ("It is old.\n\n- The 99 plan pays nothing for these.\n  - Flood damage", "It is old."),
        (
            "**Not covered:** The wrong things. Flood damage to cellars.",
            "Not covered: Flood damage to cellars.",
        ),
        (
            "| Room | Area | Beds |\n|---|---|---|\n| Hall | 99 | 99 |\n| Attic | 22 | 99 |\n\nIt is old.",
            "| Room | Area | Beds |\n|---|---|---|\n| Attic | 22 | (removed) |\n\nIt is old.",
        ),
        ("It is old.\n\n| Room | Area |\n|---|---|\n| Hall | 99 |\n\nIt is dry.", "It is old.\n\nIt is dry."),
    ],
)
def test_what_is_left_says_what_it_said(answer, left):
    assert cut(answer) == left
