"""The calculators' choices and their factors, declared once for the page, the command and the API.

The factors are those of a published practitioner's heuristic. They are opinions, not measurements.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from hallu_core.errors import HalluError
from hallu_core.report import Step
from hallu_core.trace import Trace


@dataclass(frozen=True, slots=True)
class Option:
    label: str
    hint: str
    factor: float = 1


@dataclass(frozen=True, slots=True)
class Choice:
    """One question of a calculator, and its options by value."""

    name: str
    label: str
    question: str
    options: Mapping[str, Option]

    def pick(self, value: object, field: str | None = None) -> Option:
        if not isinstance(value, str) or value not in self.options:
            known = ", ".join(self.options)
            message = f"{value!r} is not an option for {self.name}. Choose one of: {known}."
            raise HalluError(message, field or self.name)
        return self.options[value]

    def record(self, trace: Trace, value: str, prefix: str = "", whose: str = "") -> Step:
        """`whose` names the design, where a report holds more than one."""
        option = self.pick(value)
        label = f"{whose} {self.label.lower()}" if whose else self.label
        return trace.constant(prefix + self.name, f"{label}: {option.label}", option.factor, "heuristic")


TASK = Choice(
    "task",
    "Task",
    "What will the model be asked for?",
    {
        "creative": Option("Creative writing", "Stories, slogans, ideas", 10),
        "general": Option("General Q&A", "Everyday questions", 30),
        "code": Option("Code", "Programs and queries", 45),
        "factual": Option("Factual lookup", "Names, dates, events", 55),
        "numerical": Option("Numbers", "Sums and statistics", 70),
        "citations": Option("Citations", "Papers, cases, links", 85),
    },
)
MODEL = Choice(
    "model",
    "Model",
    "Which kind of model?",
    {
        "frontier": Option("Frontier", "The most capable", 1.0),
        "mid": Option("Mid-tier", "Cheaper and faster", 1.4),
        "small": Option("Small", "Runs on a laptop", 2.2),
        "fine-tuned": Option("Fine-tuned", "In its own domain", 0.7),
    },
)
GROUNDING = Choice(
    "grounding",
    "Grounding",
    "Where do its facts come from?",
    {
        "none": Option("Memory only", "No sources", 1.0),
        "web": Option("Web search", "Live pages", 0.7),
        "rag": Option("Your documents", "Retrieval (RAG)", 0.5),
        "graph": Option("Verified data", "Database or graph", 0.3),
    },
)
VERIFICATION = Choice(
    "verification",
    "Verification",
    "Who checks the answers?",
    {
        "none": Option("Nobody", "Used as they come", 1.0),
        "llm": Option("A second model", "Another pass", 0.7),
        "programmatic": Option("A program", "Tests or lookups", 0.5),
        "human": Option("A person", "Reads each one", 0.4),
    },
)
STAKES = Choice(
    "stakes",
    "Stakes",
    "What does a wrong answer cost?",
    {
        "low": Option("Low", "An annoyance"),
        "medium": Option("Medium", "Time or trust"),
        "high": Option("High", "Money, or the law"),
        "critical": Option("Critical", "Someone’s safety"),
    },
)
COMPLEXITY = Choice(
    "complexity",
    "Complexity",
    "How hard is the subject?",
    {
        "simple": Option("Simple", "Widely known", 0.8),
        "moderate": Option("Moderate", "Takes reading", 1.0),
        "complex": Option("Complex", "Many parts", 1.4),
        "expert": Option("Expert", "Specialists only", 1.8),
    },
)
RECENCY = Choice(
    "recency",
    "Recency",
    "How fresh is the model’s knowledge of it?",
    {
        "current": Option("Current", "Has live sources", 0.7),
        "recent": Option("Recent", "Little is new", 1.0),
        "unknown": Option("Unknown", "You cannot tell", 1.2),
        "outdated": Option("Outdated", "It has moved on", 1.5),
    },
)
CITATIONS = Choice(
    "citations",
    "Citations",
    "Does the answer cite sources?",
    {
        "provided": Option("Throughout", "For every claim", 0.6),
        "partial": Option("In part", "For some claims", 0.9),
        "none": Option("Not at all", "No sources named", 1.2),
    },
)

#: What a design's score is the product of. All but the task can be changed by the people who build it.
DESIGN_CHOICES = (TASK, MODEL, GROUNDING, VERIFICATION)
CONTROLS = DESIGN_CHOICES[1:]
ANSWER_CHOICES = (COMPLEXITY, RECENCY, CITATIONS)


def number_within(field: str, value: object, low: int, high: int, *, whole: bool = False) -> float:
    """`value`, once it is known to be a number in the range."""
    wanted = f"{field.capitalize()} must be a {'whole ' if whole else ''}number from {low:,} to {high:,}"
    if value is None:
        raise HalluError(f"{wanted}, and none was given.", field)
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise HalluError(f"{wanted}, not {value!r}.", field)
    if not low <= value <= high or (whole and value != math.floor(value)):
        raise HalluError(f"{wanted}, not {str(value).removesuffix('.0')}.", field)
    return int(value) if value == int(value) else value
