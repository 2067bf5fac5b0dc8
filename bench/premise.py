"""How often the deep engine's premise holds a faithful claim's evidence. It caps what any model can reach.

    python bench/premise.py DATA_FOLDER [--drills N]

No label says where a claim's evidence is, so two stand-ins count. Where a drill's edit changes a figure or a
name that stands in just one passage of the source, that passage is the evidence: the premise must hold it for
the faithful claim, and for the faulty one too. In the long setting each source is hidden among those of
eleven other drills of its field.
"""

import argparse
import re
from pathlib import Path

from drills import load_drills

from hallu_core.checking.grounding.evidence.index import index_sources
from hallu_core.checking.grounding.evidence.premise import choose_premise
from hallu_core.checking.grounding.reading import read_claims
from hallu_core.documents import Document
from hallu_core.hosts.drivers import run
from hallu_core.text.claims import split_claims

OTHERS = 11


def premise_at(text, start, end, index, question):
    for reading in filter(None, read_claims(split_claims(text), index, question)):
        if reading.segment.start <= start and end <= reading.segment.end:
            return run(choose_premise(reading, index), "deep")
    return None


def trials(drill, sources):
    """For each edit whose evidence is known: whether each side's premise holds it, and its length."""
    index = index_sources([Document.from_text(text, "source") for text in sources])
    faithful = drill.answer()
    for right, (text, wrong) in zip(faithful.edits, drill.single_faults(), strict=True):
        words = faithful.text[right.start : right.end]
        if not re.search(r"\d\d|[A-Z][a-z]", words):
            continue
        own = [each for each in index.passages if each.source <= len(drill.sources)]
        holders = [each for each in own if re.search(rf"(?<!\w){re.escape(words)}(?!\w)", each.sentence)]
        if len(holders) == 1:
            premises = [
                premise_at(faithful.text, right.start, right.end, index, drill.question),
                premise_at(text, wrong.start, wrong.end, index, drill.question),
            ]
            if all(premises):
                yield *(holders[0] in each.passages for each in premises), len(premises[0].text)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--drills", type=int, default=120)
    arguments = parser.parse_args()
    drills = load_drills(arguments.data, "drills")
    chosen = list(enumerate(drills))[:: len(drills) // arguments.drills]
    for name, others in (("alone", 0), ("long", OTHERS)):
        rows = []
        for at, drill in chosen:
            beside = [text for other in range(others) for text in drills[at - 1 - other].sources]
            rows += trials(drill, [*drill.sources, *beside])
        faithful, faulty, length = (sum(column) / len(rows) for column in zip(*rows, strict=True))
        print(
            f"{name}, of {len(rows)}: faithful {faithful:.1%}, faulty {faulty:.1%}; {length:.0f} characters"
        )


if __name__ == "__main__":
    main()
