"""Whether what the answers are about has moved since the first time window.

See `stats.centroids` for the test. A shift says that the answers changed, not that they got worse.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import get_args

from hallu_core.errors import HalluError
from hallu_core.measuring.options import MeasureOptions, Window
from hallu_core.measuring.reports.shares import counted, percent, ratio
from hallu_core.measuring.rows.records import UNKNOWN
from hallu_core.measuring.rows.tally import Tally
from hallu_core.report import Cell, Chart, Column, Report, Table
from hallu_core.stats.centroids import PERMUTATIONS, PackedVector, Shift, centroid_shifts
from hallu_core.trace import Trace, stable

#: The chance of any false alert in a file.
ALERT_LEVEL = 0.05
#: A window with fewer rows to compare is joined to the next.
FEWEST_ROWS = 5
#: The shortest length that gives no more windows than this is chosen; a user may ask for up to the second.
_USUAL_WINDOWS, _MOST_WINDOWS = 24, 120
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_SECONDS_AN_HOUR = 3600


@dataclass(slots=True)
class _Period:
    first: str
    last: str
    numbers: list[int] = field(default_factory=list)
    vectors: list[PackedVector] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.first if self.first == self.last else f"{self.first} to {self.last}"


def drift_report(tally: Tally, options: MeasureOptions) -> Report | None:
    """None if the rows make only one window."""
    window, periods = _periods(tally, options.window)
    if len(periods) < 2:
        return None
    shifts = centroid_shifts([one.vectors for one in periods], ALERT_LEVEL, options.seed)
    alerts = [
        one.name for one, shift in zip(periods[1:], shifts, strict=True) if shift.p_value <= ALERT_LEVEL
    ]
    trace = Trace()
    windows = trace.count("windows", "Time windows", len(periods))
    level = trace.constant("level", "Chance of any false alert", ALERT_LEVEL, "ours", "share")
    for id, label, value in (
        ("alerts", "Windows with an alert", len(alerts)),
        ("p_value", "p-value of “no change”", min(shift.p_value for shift in shifts)),
        ("largest_distance", "Largest distance", max(shift.distance for shift in shifts)),
    ):
        trace.named(
            id,
            label,
            "permutation test of centroids",
            value,
            windows,
            level,
            permutations=PERMUTATIONS,
            seed=options.seed,
        )
    summary, advice = _finding(window, periods, alerts)
    return Report(
        "drift",
        "Drift",
        "measured",
        summary,
        trace.steps,
        ("alerts", "windows", "p_value", "largest_distance"),
        higher_is_worse=True,
        band="Drift" if alerts else None,
        tone="caution" if alerts else "neutral",
        advice=advice,
        warnings=_warnings(tally, periods),
        caveats=(
            f"An alert says that the answers’ {'meaning' if tally.reads_meaning else 'vocabulary'} has "
            "changed, perhaps only because the questions did. It does not say that they got worse.",
            f"If nothing has changed and the rows are independent, {percent(ALERT_LEVEL)} of files get any "
            "alert, however many windows they have.",
        ),
        tables=(_table(tally, periods, shifts),),
        charts=(Chart("lines", "windows", "Window", ("Distance", "Alert above")),),
        settings={**tally.signature, "window": window, "seed": options.seed},
    )


def _start(hour: int, window: Window) -> str:
    """The name of the window that an hour since 1970 lies in. Names sort by time."""
    moment = _EPOCH + timedelta(hours=hour)
    if window == "week":
        moment -= timedelta(days=moment.weekday())
    length = {"hour": 16, "day": 10, "week": 10, "month": 7, "year": 4}[window]
    return moment.isoformat(" ")[:length]


def _choose_window(hours: Iterable[int], rows: int) -> Window:
    most = max(2, min(_USUAL_WINDOWS, rows // (2 * FEWEST_ROWS)))
    lengths: tuple[Window, ...] = get_args(Window)
    counts = {window: len({_start(hour, window) for hour in hours}) for window in lengths}
    # Too many windows can be joined; a single one leaves nothing to compare.
    several = [window for window in lengths if counts[window] > 1] or [lengths[0]]
    return next((window for window in several if counts[window] <= most), several[-1])


def _periods(tally: Tally, chosen: Window | None) -> tuple[Window, list[_Period]]:
    hours: dict[int, list[int]] = {}
    for number, seconds in tally.dated:
        hours.setdefault(int(seconds // _SECONDS_AN_HOUR), []).append(number)
    window = chosen or _choose_window(hours, len(tally.dated))
    named: dict[str, list[int]] = {}
    for hour in sorted(hours):
        named.setdefault(_start(hour, window), []).extend(hours[hour])
    if chosen and len(named) > _MOST_WINDOWS:
        raise HalluError(
            f"A window of one {window} gives {len(named):,} windows, and at most {_MOST_WINDOWS} can be "
            "compared. Choose a longer one.",
            "window",
        )
    vectors = dict(tally.vectors())
    spare = len(vectors)
    periods: list[_Period] = []
    for name, numbers in named.items():
        if not periods or min(len(periods[-1].vectors), spare) >= FEWEST_ROWS:
            periods.append(_Period(name, name))
        sampled = [vectors[number] for number in numbers if number in vectors]
        periods[-1].last = name
        periods[-1].numbers += numbers
        periods[-1].vectors += sampled
        spare -= len(sampled)
    return window, periods


def _table(tally: Tally, periods: Sequence[_Period], shifts: Sequence[Shift]) -> Table:
    """Each window's shift, beside the rates that would show whether it did harm."""
    rates = {
        "Flagged": {row.number: row.flagged for row in tally.checked},
        "Wrong": {
            number: not correct for number, correct in enumerate(tally.correct, 1) if correct != UNKNOWN
        },
    }
    rates = {name: marks for name, marks in rates.items() if marks}

    def cells(period: _Period, shift: Shift | None) -> tuple[Cell, ...]:
        tested = (
            (stable(shift.distance), stable(shift.limit), shift.p_value <= ALERT_LEVEL)
            if shift
            else (0, None, None)
        )
        marked = ([marks[number] for number in period.numbers if number in marks] for marks in rates.values())
        return period.name, len(period.numbers), *tested, *(ratio(sum(one), len(one)) for one in marked)

    numbers = (Column("Rows", "count"), Column("Distance", "number"), Column("Alert above", "number"))
    return Table(
        "windows",
        "Each window against the first",
        (Column("Window"), *numbers, Column("Alert"), *(Column(name, "share") for name in rates)),
        tuple(cells(period, shift) for period, shift in zip(periods, [None, *shifts], strict=True)),
        f"Times are in UTC. A window of fewer than {FEWEST_ROWS} rows is joined to its neighbour.",
    )


def _finding(
    window: Window, periods: Sequence[_Period], alerts: Sequence[str]
) -> tuple[str, tuple[str, ...]]:
    later = f"{counted(len(periods) - 1, 'later window')} of one {window}"
    first = f"{'the week of ' if window == 'week' else ''}{periods[0].name}"
    if not alerts:
        return f"No drift was found: the answers in {later} are like those of {first}.", ()
    return (
        f"The answers have moved away from those of {first} in {len(alerts)} of {later}, first in "
        f"{alerts[0]}.",
        (f"Look at what changed around {alerts[0]}: the questions, the sources, the prompt or the model.",),
    )


def _warnings(tally: Tally, periods: Sequence[_Period]) -> tuple[str, ...]:
    dated, compared, warnings = len(tally.dated), sum(len(one.vectors) for one in periods), []
    if left := len(tally) - tally.count("error") - dated:
        warnings.append(f"Left out for lack of a timestamp or a text: {counted(left, 'row')}.")
    if compared < dated:
        warnings.append(f"The distances come from a random {compared:,} of the {dated:,} dated answers.")
    return tuple(warnings)
