"""Files of rows, written and read in memory."""

import csv
import io
import json

from hallu_core.readers.tables import inspect_table, open_table


def _opener(content):
    data = content.encode() if isinstance(content, str) else content
    return lambda: io.BytesIO(data)


def table_of(content, name="rows.csv", /, **overrides):
    return open_table(_opener(content), name, overrides)


def guess_for(content, name="rows.csv", /, **overrides):
    return inspect_table(_opener(content), name, overrides)


def rows_of(content, name="rows.csv", /, **overrides):
    return list(table_of(content, name, **overrides).rows())


def as_csv(rows, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(rows)
    return text.getvalue()


def as_lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)
