"""Checks a claim's numbers, dates and times against the sources', by value and by what they are said of."""

from hallu_core.checking.grounding.findings.figures.check import Figures, read_figures
from hallu_core.checking.grounding.findings.figures.worked import Worked

__all__ = ["Figures", "Worked", "read_figures"]
