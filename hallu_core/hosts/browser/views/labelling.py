"""The next row for the user to label. It shows no verdict of the checker's, which would sway the label."""

import json

from hallu_core.hosts.browser.views.forms import Form, Reply
from hallu_core.hosts.browser.views.runs import Run
from hallu_core.render.html.markup import h, join
from hallu_core.rows import Row


def labels_for(run: Run, form: Form) -> dict[int, bool]:
    """The page keeps every label given. One counts only for the file and the columns that it was given on."""
    subject = _subject(run)
    return {number: label for of, number, label in form["labels"] if of == subject}


def next_to_label(run: Run, form: Form) -> Reply | None:
    sample, labels = run.tally.to_label(), labels_for(run, form)
    if not sample:
        return None
    status = f"You have labelled {len(labels)} of {len(sample)}. To keep your labels, save the scored rows."
    if len(labels) < len(form["labels"]):
        status += " Your labels on another file, or on other columns, count again when you go back to those."
    reply = {"subject": _subject(run), "status": status}
    for number, scored in sample:
        if number not in labels:
            return {**reply, "row": number, "html": _row_html(scored.row)}
    return {**reply, "row": None, "html": h("p", "Every row of the sample is labelled.")}


def _subject(run: Run) -> str:
    table, file = run.origin
    return json.dumps([file.sha256, table.total, *map(table.mapping.get, ("response", "sources"))])


def _row_html(row: Row) -> str:
    question = [h("h3", "The question"), h("p", row.question, dir="auto")] if row.question else None
    answer = [h("h3", "The answer"), h("p", row.response, class_="marked", dir="auto")]
    passages = (h("blockquote", source, dir="auto") for source in row.sources)
    sources = h("div", passages, class_="passages", tabindex=0, role="group", aria_label="The sources")
    sides = [question, answer], [h("h3", "The sources"), sources]
    return h("div", join(h("div", side, class_="stack") for side in sides), class_="pair")
