"""Gives each figure of a claim one of four outcomes: stated, worked out, different or missing.

A figure is different when the claim's words point to another figure of the sources, or to a sum of them with
another result. A count of things that the sources only list ("three reasons") is not worked out.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from hallu_core.checking.grounding.evidence.index import Passage
from hallu_core.checking.grounding.findings.figures.affinity import Affinity
from hallu_core.checking.grounding.findings.figures.arithmetic.gathering import REMEMBERED, gather
from hallu_core.checking.grounding.findings.figures.arithmetic.operands import Operand
from hallu_core.checking.grounding.findings.figures.arithmetic.search import (
    Outcome,
    as_sought,
    as_written,
    is_rivalled,
    may_be_a_sum,
    work_out,
)
from hallu_core.checking.grounding.findings.figures.arithmetic.shares import CHANGES
from hallu_core.checking.grounding.findings.figures.arithmetic.totals import Entry, entry_of, table_total
from hallu_core.checking.grounding.findings.figures.arithmetic.written import written_sums
from hallu_core.checking.grounding.findings.figures.details import detail_finding
from hallu_core.checking.grounding.findings.figures.figure import Figure
from hallu_core.checking.grounding.findings.figures.placing import Placing, everywhere, place, with_swaps
from hallu_core.checking.grounding.findings.figures.unstated import (
    absence,
    is_settled,
    misplacement,
    possibility,
)
from hallu_core.checking.grounding.findings.figures.worked import (
    Worked,
    from_conversion,
    from_restating,
    from_sum,
    restated,
)
from hallu_core.checking.grounding.findings.finding import Case, Finding, lies_in
from hallu_core.text.quantity import agrees

# A claim of more figures than this that no source has is a list of its own, and no sum.
_MOST_SOUGHT = 6
_MOST_OWN = 12
_MOST_CELLS = 200
# A later claim goes on from a result more often than from the figures that made it (ours).
_USED = 0.5


@dataclass(frozen=True, slots=True)
class Figures:
    findings: tuple[Finding, ...] = ()
    worked: tuple[Worked, ...] = ()
    #: Its figures that are borne out, which a later claim may go on from.
    operands: tuple[Operand, ...] = field(default=(), repr=False)
    #: The passage that the claim draws on most.
    passage: int | None = None
    #: The rows of tables that state its figures.
    rows: tuple[Passage, ...] = ()
    #: What it is, if it is a cell of the answer's table.
    entry: Entry | None = field(default=None, repr=False)


def read_figures(case: Case, earlier: Sequence[Figures] = ()) -> Figures:
    """`earlier` holds what was made of the answer's claims before this one."""
    best = case.passages[0].id if case.passages else None
    if not case.claim.quantities:
        return Figures(passage=best, entry=entry_of(case.claim))
    affinity = Affinity(case, earlier[-1].passage if earlier else None)
    figures = [Figure(each, case) for each in case.claim.quantities]
    asides = {figure: other for figure in figures if (other := restated(figure))}
    placings = with_swaps([place(each, affinity) for each in figures if each not in asides], affinity)
    stated = [each for each in placings if is_settled(each)]
    operands = [_as_operand(each) for each in placings[:_MOST_OWN] if each.own and not each.own[0].is_label]
    findings = [_detail(each) for each in stated]
    worked = [from_conversion(each.figure, each.own[0]) for each in stated]
    sure = [each.figure.quantity for each in stated]
    worked += [from_restating(figure, other) for figure, other in asides.items() if other in sure]
    doubtful = [each for each in placings if not is_settled(each)]
    outcomes = _work_out_all(doubtful, affinity, operands, earlier) if doubtful else {}
    unexplained = [each for each in outcomes.values() if not (each.right or each.possible or each.constant)]
    for placing in doubtful:
        outcome = outcomes.get(placing.figure, Outcome())
        if outcome.right:
            worked.append(from_sum(placing.figure, outcome.right))
        elif not outcome.constant:
            if _is_compared(placing, outcomes.values()):
                placing = replace(placing, rival=None)
            findings += _doubts(placing, outcome, alone=len(unexplained) == 1)
            if not (placing.own or any(outcome) or is_rivalled(placing)) and len(operands) < _MOST_OWN:
                operands.append(Operand(placing.figure.quantity, placing.figure.text, 1.0, unsure=True))
    # The parts of a version such as "7.4.2" share one span, and one finding is enough for it.
    once = {finding.cues: finding for finding in sorted(filter(None, findings), key=lambda each: each.hard)}
    return Figures(
        tuple(
            sorted(
                (_sharpened(each, case) for each in once.values()), key=lambda finding: finding.cues[0].start
            )
        ),
        tuple(sorted(filter(None, worked), key=lambda each: each.start)),
        tuple(operands),
        stated[-1].own[0].passage.id if stated else best,
        tuple(dict.fromkeys(each.own[0].passage for each in stated if _is_in_a_cell(each))),
        entry_of(case.claim, operands),
    )


def _is_compared(placing: Placing, outcomes: Iterable[Outcome]) -> bool:
    """The claim rightly gives the change from the rival to this figure, so it has the words of both."""
    changes = (each.right.operands for each in outcomes if each.right and each.right.form in CHANGES)
    return not placing.figure.baseline and any(
        old.mention is placing.rival and new.mention in placing.own for old, new in changes
    )


def _is_in_a_cell(placing: Placing) -> bool:
    figure = placing.figure
    return placing.own[0].cell is not None and not (figure.vague or figure.quantity.year)


def _sharpened(finding: Finding, case: Case) -> Finding:
    """Where the figure is all that differs from the best passage, the finding is of a surer kind."""
    if not (finding.kind == "figure_differs" and finding.hard and finding.evidence and case.passages):
        return finding
    best, figures = case.passages[0], [each for each in case.claim.quantities if not each.year]
    if len(figures) > 1 or not case.content or not case.content <= case.shared_with(best):
        return finding
    # Which of a sentence's own figures a word belongs to is a guess.
    stated = () if best.structured else best.statement.quantities
    guessed = any(agrees(mine, theirs) for mine in figures or case.claim.quantities for theirs in stated)
    sure = not guessed and lies_in(finding.evidence, best.evidence)
    return replace(finding, kind="figure_changed") if sure else finding


def _detail(placing: Placing) -> Finding | None:
    """A fault stands only if it holds wherever the sources have the figure."""
    figure, own = placing.figure, placing.own
    return detail_finding(figure, own) and detail_finding(figure, [*own, *everywhere(figure)])


def _doubts(placing: Placing, outcome: Outcome, alone: bool) -> list[Finding | None]:
    """A right value is named only if the figure is `alone` in doubt, since it may go on from another."""
    if outcome.possible:
        return [possibility(placing.figure, outcome.possible)]
    if not placing.own:
        return [absence(placing, outcome.meant if alone else None)]
    return [_detail(placing), misplacement(placing)]


def _as_operand(placing: Placing) -> Operand:
    """The source's own figure, which may be more exact, unless the claim's adds a unit or a period."""
    figure, mention = placing.figure, placing.own[0]
    mine, theirs = figure.quantity, mention.quantity
    fuller = (
        theirs.amount < 0 < mine.amount or (mine.unit and not theirs.unit) or (mine.per and not theirs.per)
    )
    quantity, text = (mine, figure.text) if fuller and not mine.hedge else (theirs, mention.text)
    return Operand(quantity, text, 1.0 if is_settled(placing) else _USED, mention, (mention.passage,))


def _work_out_all(
    doubtful: Sequence[Placing], affinity: Affinity, own: list[Operand], earlier: Sequence[Figures]
) -> dict[Figure, Outcome]:
    """Adds each result and its operands to `own`, and starts again, since one sum may need another."""
    outcomes: dict[Figure, Outcome] = {}
    claim, lent = affinity.case.claim, [each.operands for each in earlier[-REMEMBERED:]]
    written = {each.result: each for each in written_sums(claim)}
    entry = entry_of(claim)
    above = [each.entry for each in earlier[-_MOST_CELLS:]] if entry else []
    waiting = [
        each for each in doubtful[:_MOST_SOUGHT] if each.figure.quantity in written or may_be_a_sum(each)
    ]
    at = 0
    while at < len(waiting):
        figure = waiting[at].figure
        operands = gather(figure, affinity, own, lent)
        outcome = outcomes[figure] = as_written(figure, list(written.values()), operands) or work_out(
            waiting[at], operands, table_total(figure.quantity, entry, above)
        )
        found = outcome.right or outcome.possible
        if found is None:
            at += 1
            continue
        result = replace(figure.quantity, per=as_sought(figure).per)
        own.append(
            Operand(
                result,
                figure.text,
                1.0,
                passages=found.passages,
                made=found,
                unsure=found.is_unsure,
            )
        )
        own += [replace(each, weight=_USED) for each in found.operands if len(found.operands) == 2]
        del waiting[at]
        at = 0
    return outcomes
