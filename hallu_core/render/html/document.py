"""A result as one self-contained HTML file."""

import pkgutil

from markupsafe import Markup

from hallu_core.render.html.markup import h
from hallu_core.render.html.result import result_html
from hallu_core.report import SCHEMA, Result
from hallu_core.version import __version__

# The file runs no script and loads nothing, wherever it is opened.
_HEAD = Markup(
    '<meta charset="utf-8">'
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">"
    '<meta name="viewport" content="width=device-width, initial-scale=1">'
    '<meta name="generator" content="Hallu {}, report format {}">'
).format(__version__, SCHEMA)


def to_html(result: Result, date: str | None = None) -> str:
    """The whole report. `date` makes it a dated record; a result holds no time of its own."""
    styles = Markup((pkgutil.get_data(__name__, "report.css") or b"").decode())
    head = h("head", _HEAD, h("title", "Hallu report"), h("style", styles))
    made = h("p", f"Made with Hallu {__version__}", f" on {date}" if date else None, ".", class_="note")
    body = h("body", h("main", h("h1", "Hallu report"), made, result_html(result, "file"), class_="sheet"))
    return f"<!doctype html>\n{h('html', head, body, lang='en')}\n"
