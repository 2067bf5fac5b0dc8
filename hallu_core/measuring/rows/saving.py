"""The headings under which a file's own columns are saved beside its scored rows."""

from hallu_core.readers.column_names import meaning_of, squash
from hallu_core.readers.tables import RowFile
from hallu_core.render.csv import COLUMNS

_MARK = " (original)"
_OURS = frozenset(map(squash, COLUMNS))


def own_headings(table: RowFile) -> list[str]:
    """One for each of `table.extra_columns`.

    A name is marked where it is one of Hallu's, or could be taken for a field when the file is opened again.
    """
    headings, taken = [], set(table.extra_columns)
    for name in table.extra_columns:
        heading = name
        if squash(name) in _OURS or meaning_of(name):
            while heading in taken:
                heading += _MARK
            taken.add(heading)
        headings.append(heading)
    return headings
