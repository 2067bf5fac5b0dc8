"""Coverage-guided fuzzing of the parsers, with atheris (`pip install atheris`; Linux and macOS).

    python bench/fuzz.py TARGET [-max_total_time=40] [other libFuzzer options]

It starts from the valid inputs of the property tests and checks the same invariants. A failing input
is saved in the current folder; give its path after the target to run it again.
"""

import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

with atheris.instrument_imports(include=["hallu_core"]):
    from support.files import unzipped, zipped
    from support.invariants import check_cell, check_document, check_table, check_tokens
    from support.samples import CELLS, DOCUMENTS, TABLES, TOKENS

    # The readers import these on first use, which would be too late to instrument them.
    import hallu_core.readers.documents.mail
    import hallu_core.readers.documents.pdf
    import hallu_core.readers.documents.sheets
    import hallu_core.readers.documents.slides
    import hallu_core.readers.documents.word  # noqa: F401
    from hallu_core.text.claims import split_claims
    from hallu_core.text.quantities import find_quantities

Check = Callable[[bytes], None]

PROSE = (
    'Sure! Dr. Lee said "it rose 4.5%" [2], but it fell.',
    "## Fees\n- **Tea**: $3\n\n| a | b |\n|---|---|\n| 1 | 2 |",
    "From 3 March 2021 to 04/05/22 at 5:30 pm: €1,2 million.",
    "Twenty-one km/h, 1.5e3 kg, ½, 10³, 3–4 °C, 三十。",
)


def check_claims(text: str) -> None:
    end = 0
    for segment in split_claims(text):
        assert end <= segment.start < segment.end <= len(text)
        assert text[segment.start : segment.end] == segment.text
        end = segment.end


def check_quantities(text: str) -> None:
    for quantity in find_quantities(text):
        assert 0 <= quantity.start < quantity.end <= len(text)
        assert "=nan" not in repr(quantity).lower()


def on_text(check: Callable[[str], None], seeds: Iterable[str]) -> tuple[Check, list[bytes]]:
    return lambda data: check(data.decode(errors="replace")), [seed.encode() for seed in seeds]


def on_files(
    check: Callable[[bytes, str], None], files: dict[str, bytes], name: str
) -> tuple[Check, list[bytes]]:
    seeds = [data for path, data in files.items() if Path(name).suffix in path]
    return lambda data: check(data, name), seeds


def on_member(check: Callable[[bytes, str], None], name: str, member: str) -> tuple[Check, list[bytes]]:
    """Damage the XML inside the archive, since damage to the archive only fails its checksum."""
    members = unzipped(DOCUMENTS[name])
    return lambda data: check(zipped(members | {member: data}), name), [members[member]]


TARGETS = {
    "csv": on_files(check_table, TABLES, "a.csv"),
    "json": on_files(check_table, TABLES, "a.json"),
    "xlsx": on_member(check_table, "a.xlsx", "xl/worksheets/sheet1.xml"),
    "word": on_member(check_document, "a.docx", "word/document.xml"),
    "slides": on_member(check_document, "a.pptx", "ppt/slides/slide9.xml"),
    "mail": on_files(check_document, DOCUMENTS, "a.eml"),
    "html": on_files(check_document, DOCUMENTS, "a.html"),
    "pdf": on_files(check_document, DOCUMENTS, "a.pdf"),
    "table-source": on_files(check_document, DOCUMENTS, "a.csv"),
    "cells": on_text(check_cell, CELLS),
    "tokens": on_text(check_tokens, TOKENS),
    "claims": on_text(check_claims, PROSE),
    "quantities": on_text(check_quantities, PROSE),
}


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(f"Name a target: {', '.join(TARGETS)}")
    check, seeds = TARGETS[sys.argv[1]]
    options = sys.argv[2:]
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(seeds):
            Path(corpus, str(number)).write_bytes(seed)
        inputs = [corpus] if all(option.startswith("-") for option in options) else []
        atheris.Setup([sys.argv[0], "-max_total_time=40", "-timeout=10", *options, *inputs], check)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
