"""What every method returns. One report feeds the page, the terminal and JSON.

A report has no score field of its own: its figures are steps, and `hallu_core.trace` computes a step's value
as it records it, so the proof cannot drift from the number.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any, Literal

from hallu_core.claims import Claim
from hallu_core.conversations import Said
from hallu_core.version import __version__

#: The version of the JSON format. Fields may be added under one version; none is removed or redefined.
SCHEMA = 1

Kind = Literal["rule_of_thumb", "judgement", "measured"]
#: How a number is shown: a `share` from 0 to 1 appears as a percentage.
Unit = Literal["number", "share", "count", "text"]
Origin = Literal["heuristic", "paper", "fitted", "ours"]
Tone = Literal["good", "caution", "bad", "severe", "neutral"]
Op = Literal[
    "input", "constant", "named",
    "add", "subtract", "multiply", "divide", "power", "mean", "max", "min", "clamp", "round", "ln", "exp",
]  # fmt: skip
Cell = str | int | float | bool | None


@dataclass(frozen=True, slots=True)
class Step:
    """One number and how it came about. `inputs` are the ids of earlier steps."""

    id: str
    label: str
    op: Op
    value: float | None
    inputs: tuple[str, ...] = ()
    params: Mapping[str, Cell] = field(default_factory=dict)
    unit: Unit = "number"
    #: Where a constant comes from.
    origin: Origin | None = None
    #: Why the value is None.
    reason: str | None = None
    #: Shown with all its digits, as a threshold must be: a rounded one lets other rows through.
    exact: bool = False


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    unit: Unit = "text"
    #: As for a step.
    exact: bool = False


@dataclass(frozen=True, slots=True)
class Table:
    """Evidence by row. A `proof` table belongs under Prove it; the others are part of the result."""

    id: str
    title: str
    columns: tuple[Column, ...]
    rows: tuple[tuple[Cell, ...], ...]
    #: Says so whenever the table shows only some of the rows.
    note: str | None = None
    proof: bool = False


@dataclass(frozen=True, slots=True)
class Chart:
    """A drawing of one of the report's tables. `x` and `y` name its columns.

    - gauge: the headline on a scale; `x` is each band's name and `y` its upper end.
    - waterfall: a running total, row by row; `y` is the total, then the words for what changed it.
    - bars: one bar for each row; `y` is the value, or the value with the two ends of its interval.
    - lines: one line for each `y` against a numeric `x` (or against the rows' order if `x` is text).
    - reliability: `y` (accuracy, then the bin's count) against `x` (confidence), with the diagonal.
    - heat: running text; `x` is each token and `y` its probability.
    """

    kind: Literal["gauge", "waterfall", "bars", "lines", "reliability", "heat"]
    table: str
    x: str
    y: tuple[str, ...]
    #: Labelled vertical rules, at values of `x`.
    marks: tuple[tuple[str, float], ...] = ()


@dataclass(frozen=True, slots=True)
class Report:
    """The result of one method, in the order in which it is read."""

    method: str
    title: str
    kind: Kind
    #: The finding, as a plain sentence.
    summary: str
    steps: tuple[Step, ...]
    #: The ids of the steps that make up `values`. The first is the headline.
    figures: tuple[str, ...]
    #: Of the headline; None where neither direction is worse.
    higher_is_worse: bool | None = None
    band: str | None = None
    tone: Tone = "neutral"
    #: What to do, the most useful first.
    advice: tuple[str, ...] = ()
    #: What is wrong with these inputs in particular.
    warnings: tuple[str, ...] = ()
    #: What the method can never tell.
    caveats: tuple[str, ...] = ()
    #: The answer that `claims` point into.
    text: str | None = None
    claims: tuple[Claim, ...] = ()
    tables: tuple[Table, ...] = ()
    charts: tuple[Chart, ...] = ()
    #: Whatever else decides the numbers: options, engine, seed, model hash. Never a time.
    settings: Mapping[str, Cell] = field(default_factory=dict)
    #: Where `text` is the transcript of a conversation, its messages.
    messages: tuple[Said, ...] = ()

    @property
    def values(self) -> dict[str, float | None]:
        return {name: self.step(name).value for name in self.figures}

    @property
    def signature(self) -> dict[str, Cell]:
        return {"version": __version__, **self.settings}

    def step(self, id: str) -> Step:
        return {step.id: step for step in self.steps}[id]

    def table(self, id: str) -> Table:
        return {table.id: table for table in self.tables}[id]

    def to_dict(self) -> dict[str, Any]:
        """The report as plain JSON values."""
        body = plain(self)
        del body["settings"], body["figures"]
        return {"values": self.values, **body, "signature": self.signature}


@dataclass(frozen=True, slots=True)
class NotRun:
    """A method that did not run, and the input that would enable it."""

    method: str
    title: str
    needs: str


@dataclass(frozen=True, slots=True)
class InputFile:
    """An input of a result, so that a record can be tied to the very bytes that were checked."""

    name: str
    sha256: str | None


@dataclass(frozen=True, slots=True)
class Result:
    """The reports of every method that the inputs allowed, by method name, the main one first."""

    reports: Mapping[str, Report]
    not_run: tuple[NotRun, ...] = ()
    #: About the inputs as a whole, such as a page that could not be read.
    notices: tuple[str, ...] = ()
    inputs: tuple[InputFile, ...] = ()
    #: Whether a guard lets it through; None for a result that guards nothing, such as an estimate.
    passed: bool | None = None
    #: Why it did not pass, as a sentence.
    failure: str | None = None
    #: What the checked answer was an answer to, where that was given.
    question: str | None = None

    @classmethod
    def of(cls, *reports: Report) -> "Result":
        return cls({report.method: report for report in reports})

    def __getitem__(self, method: str) -> Report:
        return self.reports[method]

    def to_dict(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        return {
            "schema": SCHEMA,
            "reports": {method: report.to_dict() for method, report in self.reports.items()},
            "not_run": plain(self.not_run),
            "notices": plain(self.notices),
            "inputs": plain(self.inputs),
            "passed": self.passed,
            "failure": self.failure,
            "question": self.question,
        }

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2, allow_nan=False)


def plain(value: Any) -> Any:
    """Dataclasses, mappings and tuples as the dicts and lists that JSON has."""
    if value is None or isinstance(value, str | int | float):
        return value
    if is_dataclass(value):
        return {item.name: plain(getattr(value, item.name)) for item in fields(value)}
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    return [plain(item) for item in value]
