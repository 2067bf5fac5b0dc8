"""A result in the format that a button under it asks for."""

from hallu_core.hosts.browser.views.forms import Form, Reply
from hallu_core.render.html.document import to_html
from hallu_core.render.html.rich_text import to_rich_text
from hallu_core.render.markdown import to_markdown
from hallu_core.render.wikitext import to_wikitext
from hallu_core.report import Result


def export(result: Result, form: Form, view: str) -> Reply:
    match form["format"]:
        case "json":
            return {"text": result.to_json(), "name": f"hallu-{view}.json", "type": "application/json"}
        case "html":
            return {"text": to_html(result, form["date"]), "name": f"hallu-{view}.html", "type": "text/html"}
        case "rich":
            return {"text": to_markdown(result), "rich": to_rich_text(result)}
        case "wikitext":
            return {"text": to_wikitext(result)}
        case _:
            return {"text": to_markdown(result), "name": f"hallu-{view}.md", "type": "text/markdown"}
