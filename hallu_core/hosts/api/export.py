"""A result written out for people."""

from typing import Literal, get_args

from hallu_core.errors import HalluError
from hallu_core.hosts.api.arguments import expect
from hallu_core.render.markdown import to_markdown
from hallu_core.render.text import to_text
from hallu_core.render.wikitext import to_wikitext
from hallu_core.report import Result

Format = Literal["text", "markdown", "wikitext", "html", "json"]


def export(result: Result, format: Format = "markdown", *, date: str | None = None) -> str:
    """The whole of a result, Prove it included, with users' text escaped for the format.

    Args:
        result: What `check`, `measure` or another verb returned.
        format: text, markdown, wikitext (MediaWiki), html (one self-contained page) or json.
        date: For html, the date to put on the record. A result holds no time of its own.

    Raises:
        HalluError: The format is not one of these.
    """
    expect("result", result, Result, "a Result")
    match format:
        case "text":
            return to_text(result, prove=True)
        case "markdown":
            return to_markdown(result)
        case "wikitext":
            return to_wikitext(result)
        case "json":
            return result.to_json() + "\n"
        case "html":
            from hallu_core.render.html.document import to_html

            return to_html(result, date)
    raise HalluError(f"{format!r} is not a format. Choose one of: {', '.join(get_args(Format))}.", "format")
