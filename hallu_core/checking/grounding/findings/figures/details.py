"""Faults in a figure whose digits are the sources': its sign, rate, bound, direction, row or column."""

import re
from collections.abc import Sequence
from dataclasses import replace

from hallu_core.checking.grounding.findings.figures.figure import Figure
from hallu_core.checking.grounding.findings.figures.mentions import Mention, label_terms, mentions_of
from hallu_core.checking.grounding.findings.finding import Finding, quoted
from hallu_core.text.qualifiers import hedged_span, per_thing, rate_span
from hallu_core.text.quantity import agrees
from hallu_core.text.units import UNITS
from hallu_core.text.words import term_of

_GAIN = re.compile(
    r"\b(?:profit\w*|income|earn\w+|gain\w*|surplus|up|r[io]s(?:e[sn]?|ing)|gr[eo]w\w*|increas\w+|positive"
    r"|inflow|climb\w*|higher|added|return\w*)\b",
    re.IGNORECASE,
)
_LOSS = re.compile(
    r"\b(?:(?P<lost>los[est]\w*|deficit)|down|f[ae]ll\w*|drop\w*|declin\w+|decreas\w+|negative|outflow"
    r"|shr[aiu]nk\w*|lower|reduc\w+|cut|slip\w*|shortfall|minus)\b",
    re.IGNORECASE,
)
# How many characters before a figure, and after it, a word may stand to say that it is a loss.
_BEFORE, _AFTER = 15, 10
_ROLES = {"from": "to", "to": "from"}
_EMPTY = ("", "-", "–", "—", "n/a", "none", "null")
_LONGEST_LABEL = 4
_MOST_ROWS = 200


def detail_finding(figure: Figure, own: Sequence[Mention]) -> Finding | None:
    """`own` holds the sources' figures of the same value, the best placed first. One that fits clears it."""
    for rule in (_lost_minus, _added_minus, _rate, _bound, _reversal, _other_row, _other_column):
        found = rule(figure, own[0])
        if found and all(rule(figure, each) for each in own[1:]):
            return found
    return None


def _says(figure: Figure, mine: str, theirs: str, strict: bool, mention: Mention) -> Finding:
    reason = f"The answer says {quoted(mine)} where the source says {quoted(theirs)}."
    return figure.finding("figure_differs", reason, strict, mention)


def _lost_minus(figure: Figure, mention: Mention) -> Finding | None:
    """A loss given as a profit, or a fall as a rise. A cost in brackets is rightly given without its sign."""
    if not mention.quantity.amount < 0 < figure.quantity.amount:
        return None
    claim = figure.case.claim
    clause = claim.clause_to(figure.quantity.end)
    if claim.negated or _LOSS.search(claim.text) or not _GAIN.search(claim.text, clause.start, clause.end):
        return None
    reason = f"The answer gives {figure.written} as a gain, where the source has {quoted(mention.text)}."
    return figure.finding("figure_differs", reason, True, mention)


def _added_minus(figure: Figure, mention: Mention) -> Finding | None:
    """A fall for a cell that has a plus sign, or a loss for a positive cell of a profit."""
    mine, row, cell = figure.quantity, mention.passage.row, mention.cell
    if not (row and cell and mine.kind == "number" and mine.amount > 0 < mention.quantity.amount):
        return None
    claim = figure.case.claim
    clause = claim.clause_to(mine.end)
    loss = _LOSS.search(
        claim.text, max(clause.start, mine.start - _BEFORE), min(clause.end, mine.end + _AFTER)
    )
    if loss is None or claim.negated or figure.sides.before in _ROLES or mine.year:
        return None
    labels = f"{row.label} {cell.column}"
    of_a_profit = loss["lost"] and _GAIN.search(labels) and not _LOSS.match(labels)
    if not (cell.value.startswith("+") or of_a_profit):
        return None
    reason = f"The answer says {quoted(loss[0])}, where the source’s {quoted(mention.text)} is positive."
    return figure.finding("figure_differs", reason, True, mention)


def _rate(figure: Figure, mention: Mention) -> Finding | None:
    """Finds "30 euros per year" for "30 euros per visit". Two periods are compared by value elsewhere."""
    mine, theirs, case = figure.quantity, mention.quantity, figure.case
    text, sentence = case.claim.text, mention.passage.sentence
    if mine.per and theirs.per:
        return None
    if not (mine.per or per_thing(text, mine.end)) or not (theirs.per or per_thing(sentence, theirs.end)):
        return None
    my_rate, their_rate = text[slice(*rate_span(text, mine))], sentence[slice(*rate_span(sentence, theirs))]
    my_term, their_term = (term_of(re.split("[ /]", rate)[-1]) for rate in (my_rate, their_rate))
    if my_term in case.with_alike(mention.passage.context) or their_term in case.with_alike(case.topic):
        return None
    if UNITS.get(my_rate.split()[-1], my_rate) == UNITS.get(their_rate.split()[-1]):
        return None
    # "Per guest" may be the source's "per person", but no period is, nor a word that the source keeps apart.
    strict = bool(mine.per or theirs.per) or _is_rate_elsewhere(my_rate.split()[-1], figure)
    return _says(figure, my_rate, their_rate, strict, mention)


def _is_rate_elsewhere(thing: str, figure: Figure) -> bool:
    return any(f"per {thing}" in passage.sentence for passage in figure.case.wider)


def _bound(figure: Figure, mention: Mention) -> Finding | None:
    """Finds "more than 12" for "12" or "at least 12", and "at least 12" for "up to 12"."""
    mine, theirs = figure.quantity, mention.quantity
    if mine.hedge not in ("over", "under") or theirs.hedge == "about":
        return None
    opposed = theirs.hedge not in (None, mine.hedge)
    same_value = agrees(figure.unbounded, theirs) and agrees(replace(theirs, hedge=None), figure.unbounded)
    claim, stated = figure.case.claim, mention.passage.statement
    if not same_value or not (opposed or mine.strict > theirs.strict) or claim.negated != stated.negated:
        return None
    my_span, their_span = hedged_span(claim.text, mine), hedged_span(stated.text, theirs)
    # "Bags over 20 kg cost extra" is true to "up to 20 kg", so the rest has to be the same too.
    same_words = figure.case.content <= figure.case.shared_with(mention.passage) and not claim.negated
    same_place = claim.beside(*my_span).before == stated.beside(*their_span).before
    # "At least" and "at most" are never the two sides of one line.
    both_inclusive = opposed and not mine.strict and not theirs.strict
    if not (same_words or same_place or opposed):
        return None
    strict = both_inclusive or (same_words and (same_place or mention.passage.structured))
    return _says(figure, claim.text[slice(*my_span)], stated.text[slice(*their_span)], strict, mention)


def _reversal(figure: Figure, mention: Mention) -> Finding | None:
    """Finds "from 20 to 10" where the source has "from 10 to 20"."""
    role, claim = figure.sides.before, figure.case.claim
    if role not in _ROLES or mention.sides.before != _ROLES[role]:
        return None
    ends = [each for each in claim.quantities if claim.beside(each.start, each.end).before == _ROLES[role]]
    for other in mentions_of(mention.passage):
        in_role = other.sides.before == role and figure.could_replace(other) and not figure.agrees_with(other)
        if in_role and any(agrees(each, other.quantity) for each in ends):
            return _says(figure, f"{role} {figure.text}", f"{role} {other.text}", True, other)
    return None


def _other_row(figure: Figure, mention: Mention) -> Finding | None:
    """The claim names what a column has in another row, and not what it has in the figure's own."""
    row, case = mention.passage.row, figure.case
    if row is None or mention.cell is None or figure.vague or len(case.claim.quantities) > 1:
        return None
    rows = [each.row for each in case.index.tables[row.table][:_MOST_ROWS] if each.row]
    unmatched = figure.clause - mention.passage.context
    for at, cell in enumerate(row.cells):
        own = label_terms(cell.text)
        is_label = 0 < len(own) <= _LONGEST_LABEL and cell is not mention.cell and not cell.text[0].isdigit()
        if not is_label or not own.isdisjoint(case.topic):
            continue
        for other in (each.cells[at] for each in rows if at < len(each.cells)):
            named = label_terms(other.text)
            if named and named <= unmatched and other.column == cell.column:
                reason = (
                    f"The source gives {figure.written} for {quoted(cell.text)}, not {quoted(other.text)}."
                )
                return figure.finding("figure_differs", reason, True, mention)
    return None


def _other_column(figure: Figure, mention: Mention) -> Finding | None:
    """The claim names a column whose cell in this row is empty, and takes another column's figure."""
    row, case = mention.passage.row, figure.case
    if row is None or mention.cell is None or figure.vague or not mention.column or mention.is_row_label:
        return None
    if not mention.column.isdisjoint(case.with_alike(case.topic)):
        return None
    for cell in row.cells:
        named = label_terms(cell.column)
        if named and named <= figure.clause and cell.text.lower() in _EMPTY:
            given = f"The source gives {figure.written} under {quoted(mention.cell.column)}"
            return figure.finding(
                "figure_differs", f"{given}, and no figure under {quoted(cell.column)}.", True, mention
            )
    return None
