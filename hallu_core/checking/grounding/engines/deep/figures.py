"""Writes a claim's figures as the evidence writes them, where their values agree.

The NLI model cannot convert: it reads "1.5 hours" as contradicting "90 minutes". The quick engine can.
"""

from hallu_core.checking.grounding.evidence.premise import Premise
from hallu_core.text.quantities import Quantity, agrees, find_quantities


def respelled(claim: str, premise: Premise) -> str:
    figures = [figure for figure in find_quantities(claim) if figure.hedge in (None, "about")]
    statements = [passage.statement for passage in premise.passages] if figures else []
    for figure in reversed(figures):
        spellings = [
            statement.text[stated.start : stated.end]
            for statement in statements
            for stated in statement.quantities
            if _same(figure, stated)
        ]
        if spellings and claim[figure.start : figure.end] not in spellings:
            claim = claim[: figure.start] + spellings[0] + claim[figure.end :]
    return claim


def _same(figure: Quantity, stated: Quantity) -> bool:
    """A year agrees with any date in it, but is not another spelling of one."""
    alike = (figure.kind, figure.dimension) == (stated.kind, stated.dimension)
    return alike and agrees(figure, stated) and (figure.kind != "date" or agrees(stated, figure))
