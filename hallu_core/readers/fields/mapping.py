"""Which column is which field, decided from the whole header. What cannot be decided becomes a question."""

import difflib
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from hallu_core.errors import HalluError
from hallu_core.readers.column_names import Side, meaning_of, side_of, squash
from hallu_core.readers.fields.dates import possible_timestamps
from hallu_core.readers.fields.survey import Column, shortened
from hallu_core.readers.fields.values import read_label, read_number, read_probabilities, read_severity
from hallu_core.readers.records.record import TURN_COLUMNS, Notes
from hallu_core.rows import FIELDS

Overrides = Mapping[str, str | None]

#: Any one of these sets of fields is enough to measure something.
ENOUGH = (
    ("response",),
    ("confidence", "correct"),
    ("option_probabilities", "gold"),
    ("samples", "gold"),
    ("retrieved_ids", "relevant_ids"),
)
_BY_SIDE: dict[Side, str] = {"input": "question", "output": "response", "reference": "gold"}
_EXAMPLE_IDS = ("exampleid", "referenceexampleid", "datasetitemid")
_BESIDE_GOLD = {"userinput", "prediction", "predictions", squash(TURN_COLUMNS["response"])}
#: A file that joins two tools' rows may have two names for one of these.
_WITH_SPARES = ("question", "response", "sources", "gold")
_LISTED = 30
#: Often a duration or another checker's score, a few of whose values happen to fit.
_LOOSE_NAMES = ("time", "hallucination", "correctness")


@dataclass(frozen=True, slots=True)
class Question:
    """Something that only the user can settle. Each choice has a label, and overrides to add."""

    field: str
    message: str
    choices: tuple[tuple[str, dict[str, str | None]], ...] = ()


def listed(columns: Collection[str]) -> str:
    names = [f"“{shortened(name, 60)}”" for name in list(columns)[:_LISTED]]
    return ", ".join(names) + (f" and {len(columns) - _LISTED} more" if len(columns) > _LISTED else "")


def find_column(wanted: str, columns: Collection[str], field: str) -> str:
    """The column as the file spells it, whatever the case and spacing; `model` finds `metadata.model`."""
    if wanted in columns:
        return wanted
    alike = [name for name in columns if squash(name) == squash(wanted) != ""]
    nested = [name for name in columns if squash(name.rpartition(".")[2]) == squash(wanted) != ""]
    if alike or len(nested) == 1:
        return (alike or nested)[0]
    short = [name for name in columns if len(name) < 100]
    close = nested or difflib.get_close_matches(wanted[:100], short, 1)
    hint = f"Did you mean “{close[0]}”? " if close else ""
    raise HalluError(
        f"There is no column “{shortened(wanted, 60)}”. {hint}The columns are {listed(columns)}.", field
    )


def map_columns(
    columns: Mapping[str, Column], overrides: Overrides, notes: Notes
) -> tuple[dict[str, tuple[str, ...]], Question | None]:
    """For each field the best guess and then its spares; and the first thing that is open."""
    chosen = {
        key: find_column(name, columns, "mapping")
        for key, name in overrides.items()
        if key in FIELDS and name
    }
    free = {name: column for name, column in columns.items() if name not in chosen.values()}
    candidates = _candidates(free, notes)
    settled = {key for key in overrides if key in FIELDS}
    names_used = {squash(name) for name in columns}
    _settle_answers(candidates, chosen, names_used)
    _settle_id(candidates["id"], columns)
    questions = [_settle_reference(candidates, settled, names_used, notes)]
    mapping = dict(chosen)
    for key, names in candidates.items():
        if names and key not in settled:
            mapping[key] = names[0]
            questions.append(_rivals(key, names, columns, notes))
    summary = next((name for name in free if squash(name) == "summary"), None)
    if summary and "sources" in mapping and "response" not in settled:
        # Only as a last resort: beside a model's answer, a summary is as likely the gold or a note.
        mapping.setdefault("response", summary)
    questions += [_by_side(side, mapping, free) for side, key in _BY_SIDE.items() if key not in settled]
    mapping = {key: name for key, name in TURN_COLUMNS.items() if name in columns} | mapping
    questions.append(_missing(mapping, columns, notes))
    spare = {key: [] if key in settled or key not in _WITH_SPARES else candidates[key][1:] for key in mapping}
    return {key: (mapping[key], *spare[key]) for key in FIELDS if key in mapping}, next(
        filter(None, questions), None
    )


def _candidates(columns: Mapping[str, Column], notes: Notes) -> dict[str, list[str]]:
    """For each field, the columns that bear one of its names: those with values first, then the surest."""
    ranked: dict[str, list[tuple[bool, int, str]]] = {key: [] for key in FIELDS}
    for name, column in columns.items():
        meaning = meaning_of(name)
        if meaning is None or (column.sample and column.grouping and _has_inner(name, columns)):
            continue
        if meaning.field == "conversation" and any(
            str(value).startswith(("[", "{")) for value in column.sample
        ):
            continue
        if _misnamed(name, meaning.field, column):
            label = FIELDS[meaning.field].lower().removesuffix(" (label)")
            misfit = min(column.sample, key=lambda value: _fits(value, meaning.field))
            notes[f"unused {name}"] = (
                f"The column “{name}” was not read as “{label}”: it holds values such as "
                f"“{shortened(misfit, 40)}”."
            )
        else:
            ranked[meaning.field].append((not column.sample, meaning.rank, name))
    return {
        key: [name for *_, name in sorted(found, key=lambda entry: entry[:2])]
        for key, found in ranked.items()
    }


def _has_inner(name: str, columns: Mapping[str, Column]) -> bool:
    return side_of(name + ".")[0] is not None and any(other.startswith(name + ".") for other in columns)


def _misnamed(name: str, key: str, column: Column) -> bool:
    """Whether a column only shares a field's name: `time` in seconds, or `source` naming a data set."""
    if not column.sample or (squash(name) == squash(key) and len(column.sample) < 3):
        return False
    if key == "sources" and squash(name.rpartition(".")[2]) in ("source", "document", "article"):
        return all(
            len(shortened(value, 300).split()) < 3 and shortened(value, 300).isascii()
            for value in column.sample
        )
    fitting = sum(_fits(value, key) for value in column.sample)
    return fitting < 0.8 * len(column.sample) if squash(name) in _LOOSE_NAMES else not fitting


def _fits(value: object, key: str) -> bool:
    try:
        if key in ("correct", "hallucinated", "answerable"):
            read_label(value, key)
        elif key == "confidence":
            read_number(value)
        elif key == "severity":
            read_severity(value)
        elif key == "option_probabilities":
            read_probabilities(value)
        return key != "timestamp" or bool(possible_timestamps(value))
    except HalluError:
        return False


def _settle_answers(candidates: dict[str, list[str]], chosen: dict[str, str], names: set[str]) -> None:
    """`answer` and `outputs` are the gold beside another response, and in a set that no model has run on."""
    responses, golds = candidates["response"], candidates["gold"]
    has_gold = bool(golds) or "gold" in chosen
    unrun = not has_gold and not candidates["correct"]
    answer = next((name for name in responses if squash(name) == "answer"), None)
    is_simpleqa = unrun and "problem" in names and not candidates["sources"]
    if answer and ("response" in chosen or len(responses) > 1 or is_simpleqa):
        responses.remove(answer)
        golds.insert(sum(squash(name) != "reference" for name in golds), answer)
    outputs = [name for name in responses if name.lower().startswith("outputs")]
    beside_response = "response" in chosen or len(outputs) < len(responses)
    if not has_gold and (beside_response or (unrun and "datasetid" in names)):
        candidates["response"] = [name for name in responses if name not in outputs]
        golds += outputs


def _settle_id(ids: list[str], columns: Mapping[str, Column]) -> None:
    """LangSmith's `id` is the run's, and differs between experiments. The example's id is what pairs them."""
    if any(side_of(name)[0] == "input" for name in columns):
        ids.sort(key=lambda name: not (squash(name) in _EXAMPLE_IDS and columns[name].sample))


def _settle_reference(
    candidates: dict[str, list[str]], settled: set[str], names: set[str], notes: Notes
) -> Question | None:
    """`reference` is the gold answer in RAGAS and beside a `prediction`, and the sources in Phoenix."""
    golds = candidates["gold"]
    reference = next((name for name in golds if squash(name) == "reference"), None)
    if reference is None or candidates["sources"] or "sources" in settled or names & _BESIDE_GOLD:
        return None
    if len(golds) > 1 or "gold" in settled or {"input", "output"} <= names:
        golds.remove(reference)
        candidates["sources"].append(reference)
        notes["reference"] = (
            f"“{reference}” was read as the sources, as Phoenix uses it, and not as a gold answer."
        )
        return None
    return Question(
        "gold",
        f"The column “{reference}” is ambiguous: some tools put the gold answer there, and others the "
        f"sources. Say which it is: map gold or sources to “{reference}”.",
        (("It is the gold answer", {"gold": reference}), ("It holds the sources", {"sources": reference})),
    )


def _rivals(key: str, names: list[str], columns: Mapping[str, Column], notes: Notes) -> Question | None:
    first, *others = names
    others = [name for name in others if columns[name].sample and not name.startswith(first + ".")]
    if twins := [name for name in others if squash(name) == squash(first)]:
        return _which(key, [first, *twins])
    if others and key in ("response", "sources", "gold", "confidence"):
        stand_in = ", which serves only in a row that lacks it" * (key in _WITH_SPARES)
        notes[f"rivals {key}"] = (
            f"“{first}” was read as the {FIELDS[key].lower()}, before {listed(others)}{stand_in}."
        )
    return None


def _which(key: str, names: list[str]) -> Question:
    return Question(
        key,
        f"It is ambiguous which column is the {FIELDS[key].lower()}: {listed(names)}. "
        f"Map {key} to one of them.",
        tuple((name, {key: name}) for name in names[:_LISTED]),
    )


def _by_side(side: Side, mapping: dict[str, str], columns: Mapping[str, Column]) -> Question | None:
    """The keys of `inputs`, `outputs` and `reference` are the user's own; a lone text needs no name."""
    key = _BY_SIDE[side]
    inner = [name for name in columns if side_of(name)[0] == side and "." in name]
    unknown = [name for name in inner if meaning_of(name) is None and not columns[name].grouping]
    texts = [name for name in unknown if isinstance(columns[name].sample[0], str)] or unknown
    if key in mapping or not texts or (key == "question" and len(texts) > 1):
        return None
    mapping[key] = texts[0]
    if len(texts) == 1:
        return None
    group = texts[0].partition(".")[0]
    if group in columns and not group.endswith("s") and not any(map(meaning_of, inner)):
        # One structured answer, as `output: {"city": …, "country": …}`.
        mapping[key] = group
        return None
    return _which(key, texts + [group] * (group in columns))


def _which_marks(mapping: dict[str, str], columns: Mapping[str, Column], unused: list[str]) -> Question:
    message = [
        f"“{mapping['confidence']}” was read as the confidence, but no column among {listed(columns)} says "
        "whether each answer is correct.",
        *unused,
        "Map correct to a column of yes or no, or map response to the model’s answers.",
    ]
    marks = [
        name
        for name, column in columns.items()
        if name not in mapping.values() and any(_fits(value, "correct") for value in column.sample)
    ]
    return Question(
        "correct", " ".join(message), tuple((name, {"correct": name}) for name in marks[:_LISTED])
    )


def _missing(mapping: dict[str, str], columns: Mapping[str, Column], notes: Notes) -> Question | None:
    if any(all(key in mapping for key in keys) for keys in ENOUGH):
        return None
    unused = [text for topic, text in notes.items() if topic.startswith("unused")]
    if "confidence" in mapping and "sources" not in mapping and "gold" not in mapping:
        return _which_marks(mapping, columns, unused)
    gold = [f"“{mapping['gold']}” was read as the gold answer."] if "gold" in mapping else []
    message = [
        f"No column with the model’s answers was found among {listed(columns)}.",
        *gold,
        *unused,
        "Map response to the column that holds them, or add one. "
        "For calibration alone, map confidence and correct.",
    ]
    choices = [name for name in columns if name not in mapping.values() or name == mapping.get("gold")]
    return Question(
        "response", " ".join(message), tuple((name, {"response": name}) for name in choices[:_LISTED])
    )
