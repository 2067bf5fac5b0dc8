"""promptfoo's JSON and CSV results as one record for each test and prompt.

Its own ids change with every run and could not pair two runs, so a row's id is "test-prompt".
"""

import re
from functools import lru_cache
from typing import Any

from hallu_core.readers.column_names import is_prompt_column, meaning_of
from hallu_core.readers.decoding import clean_text
from hallu_core.readers.records.record import Notes, Record

#: Older versions write the verdict and the score into the answer's cell.
_STATUS = re.compile(r"\[(PASS|FAIL|ERROR)\] (?:\(\d[^\n]{0,200}?\) )?")
#: The apostrophe that keeps a spreadsheet from running a cell as a formula.
_GUARD = re.compile(r"\A'(?=\s*[-=+@]|[\t\r\n])")


def by_prompt(record: Record, number: int, notes: Notes) -> list[Record]:
    """Any other tool's record comes back as it is."""
    values = record.values
    if "promptIdx" in values and ("vars" in values or "testCase" in values):
        results = [_json_result(values, number)]
    elif prompts := _prompt_columns(tuple(values)):
        results = _csv_results(values, prompts, number)
    else:
        return [record]
    if any(result["promptIdx"] for result in results):
        notes["prompts"] = (
            "The file holds answers to several prompts. Group by “promptIdx” to see each apart."
        )
    failed = "promptfoo got no answer here ({}). Run the test again."
    return [
        Record(
            record.place,
            result,
            failed.format(clean_text(str(result["error"]))[:200]) if result["error"] else None,
        )
        for result in results
    ]


def _json_result(values: dict[str, Any], number: int) -> dict[str, Any]:
    def inner(key: str, *names: str) -> Any:
        group = values.get(key)
        return (
            next((group[name] for name in names if group.get(name)), None)
            if isinstance(group, dict)
            else group
        )

    reply = values.get("response")
    output = reply.get("output") if isinstance(reply, dict) else reply
    return {
        "id": f"{values.get('testIdx', number)}-{values['promptIdx']}",
        "vars": values.get("vars") or inner("testCase", "vars"),
        "response.output": output,
        "promptIdx": values["promptIdx"],
        "prompt_label": inner("prompt", "label"),
        "provider": inner("provider", "label", "id"),
        "success": values.get("success"),
        "score": values.get("score"),
        "metadata": values.get("metadata"),
        # `error` also holds the reason of a failed assertion.
        "error": values.get("error") if output is None else None,
    }


@lru_cache(maxsize=64)
def _prompt_columns(names: tuple[Any, ...]) -> tuple[str, ...]:
    """Beside a column of answers, "[internal] Notes" is no prompt unless more speaks for promptfoo."""
    prompts = tuple(name for name in names if is_prompt_column(str(name)))
    answers = [name for name in names if (meaning := meaning_of(str(name))) and meaning.field == "response"]
    is_promptfoo = "Status" in names or any(":" in name.partition("]")[0] for name in prompts)
    return prompts if not answers or (is_promptfoo and "response" not in answers) else ()


def _csv_results(values: dict[str, Any], prompts: tuple[str, ...], number: int) -> list[dict[str, Any]]:
    """The variables come first; then each prompt's answer, followed by its own Status, Score and so on."""
    variables: dict[str, Any] = {}
    results: list[dict[str, Any]] = []
    for name, cell in values.items():
        plain = re.sub(r" \(\d+\)$", "", name)
        value = _GUARD.sub("", cell) if isinstance(cell, str) else cell
        if name in prompts:
            provider, _, label = plain[1:].partition("] ")
            index = len(results)
            result = {
                "id": f"{number}-{index}",
                "vars": variables,
                "response.output": value,
                "promptIdx": index,
            }
            results.append(result | {"prompt_label": label, "provider": provider})
            if isinstance(value, str) and (status := _STATUS.match(value)):
                answer = re.split(r"\n\n(?:Pass|Fail) Reason: ", value[status.end() :])[0]
                results[-1] |= {"response.output": answer, "Status": status[1]}
        elif results:
            results[-1].setdefault(plain, value)
        elif plain != "Description":
            variables[name] = value
    for result in results:
        result["error"] = (
            (result["response.output"] or "no reason given") if result.get("Status") == "ERROR" else None
        )
    return results
