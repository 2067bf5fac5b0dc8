"""Suggests how much an unsupported claim matters. It is a rule of thumb of ours, for the user to overrule.

Critical: a definite fault in a claim about medicine, law or money, unless it is a close call. Major: any
other definite fault, or a claim that is mostly new. Minor: the rest, where only some of the wording goes
beyond the sources.
"""

from functools import cache

from hallu_core.checking.grounding.reading import Reading
from hallu_core.claims import Severity
from hallu_core.text.units import CURRENCIES
from hallu_core.text.words import terms

_HIGH_STAKES = """dose dosage overdose drug medication medicine tablet pill prescription allergy allergic
    allergen pregnant pregnancy surgery diagnosis symptom patient vaccine toxic poison fatal mg insulin
    infection cancer contract clause liable liability lawsuit court statute illegal legal law licence
    licensee warranty penalty guilty convicted plaintiff defendant terminate indemnity tax loan mortgage
    refund fee invoice payment revenue profit dividend debt insurance salary pension"""
_MOSTLY_NEW = 0.5


def suggest_severity(reading: Reading, contradicted: bool = False, close_call: bool = False) -> Severity:
    definite = (
        contradicted or reading.hard or len(reading.missing) >= _MOSTLY_NEW * len(reading.statement.content)
    )
    if not definite:
        return "minor"
    if close_call:
        return "major"
    statement = reading.statement
    money = any(quantity.dimension in CURRENCIES for quantity in statement.quantities)
    case_law = any(reference.kind == "court case" for reference in reading.references)
    return "critical" if money or case_law or not statement.terms.isdisjoint(_stakes()) else "major"


@cache
def _stakes() -> frozenset[str]:
    return frozenset(terms(_HIGH_STAKES))
