"""The next row for the user to label. It shows no verdict of the checker's, which would sway the label."""

from collections.abc import Mapping

from hallu_core.hosts.browser.views.forms import Reply
from hallu_core.measuring.tally import Tally
from hallu_core.render.html.markup import h, join
from hallu_core.rows import Row


def next_to_label(tally: Tally, labels: Mapping[int, bool]) -> Reply | None:
    sample = tally.to_label()
    if not sample:
        return None
    status = f"You have labelled {len(labels)} of {len(sample)}. To keep your labels, save the scored rows."
    for number, scored in sample:
        if number not in labels:
            return {"row": number, "html": _row_html(scored.row), "status": status}
    return {"row": None, "html": h("p", "Every row of the sample is labelled."), "status": status}


def _row_html(row: Row) -> str:
    question = [h("h3", "The question"), h("p", row.question, dir="auto")] if row.question else None
    answer = [h("h3", "The answer"), h("p", row.response, class_="marked", dir="auto")]
    passages = (h("blockquote", source, dir="auto") for source in row.sources)
    sources = h("div", passages, class_="passages", tabindex=0, role="group", aria_label="The sources")
    sides = [question, answer], [h("h3", "The sources"), sources]
    return h("div", join(h("div", side, class_="stack") for side in sides), class_="pair")
