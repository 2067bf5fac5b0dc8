"""How often the grader agrees with people on EVOUNA, through the public API, beside two simple rules."""

import re
from collections.abc import Callable

import numpy as np
from labelled import Record, load, parser
from resampling import with_interval

import hallu_core

#: FiD writes a few words, as the systems of NQ301 do; the others write sentences.
SUBSETS: dict[str, Callable[[str], bool]] = {
    "All": lambda id: True,
    "Natural Questions": lambda id: "-NQ-" in id,
    "TriviaQA": lambda id: "-TQ-" in id,
    "Short answers (FiD)": lambda id: id.endswith("-fid"),
}


def tokens(text: str) -> list[str]:
    return [word for word in re.findall(r"\w+", text.lower()) if word not in ("a", "an", "the")]


def substring(row: Record) -> bool:
    response = " ".join(tokens(row["response"]))
    return any(" ".join(words) in response for words in map(tokens, row["gold"]) if words)


def word_recall(row: Record) -> bool:
    response = set(tokens(row["response"]))
    return any(
        2 * len(response & set(words)) >= len(set(words)) for words in map(tokens, row["gold"]) if words
    )


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--engine", choices=("quick", "deep"), default="quick")
    arguments.add_argument("--split", choices=("fit", "report"), default="report")
    options = arguments.parse_args()
    rows = load(options.data, "evouna", options.split)
    scored: list[Record] = []
    given = [{name: row[name] for name in ("question", "response", "gold")} for row in rows]
    hallu_core.measure(given, engine=options.engine, on_row=scored.append)
    graders = {
        f"Hallu, {options.engine}": [line["grade"] == "correct" for line in scored],
        "Half of a gold answer's words": list(map(word_recall, rows)),
        "A gold answer as a substring": list(map(substring, rows)),
        "Always correct": [True] * len(rows),
    }
    people = np.array([row["human_correct"] for row in rows])
    subsets = {name: [n for n, row in enumerate(rows) if holds(row["id"])] for name, holds in SUBSETS.items()}
    print("| Grader |", *(f"{name}, {len(at):,} answers |" for name, at in subsets.items()))
    print("|---" * (len(subsets) + 1) + "|")
    for name, verdicts in graders.items():
        agreed = np.array(verdicts) == people
        print(
            f"| {name} |", *(f"{agreement(agreed[at], [rows[n] for n in at])} |" for at in subsets.values())
        )


def agreement(agreed: np.ndarray, rows: list[Record]) -> str:
    return with_interval(lambda at: agreed[at].mean(), [row["group"] for row in rows])


if __name__ == "__main__":
    main()
