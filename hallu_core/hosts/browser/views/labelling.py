"""The next row for the user to label. It shows no verdict of the checker's, which would sway the label."""

from hallu_core.hosts.browser.views.forms import Form, Reply
from hallu_core.hosts.browser.views.runs import Run
from hallu_core.measuring.reports.shares import counted
from hallu_core.render.html.conversation import messages_html
from hallu_core.render.html.markup import h, join
from hallu_core.rows import Row


def labels_for(run: Run, form: Form) -> dict[int, bool]:
    """The page keeps every label given. One counts wherever the same row reads as it did when labelled."""
    return {number: label for subject, number, label in form["labels"] if run.subject(number) == subject}


def next_to_label(run: Run, form: Form) -> Reply | None:
    """The first row of the sample that has no label, from this visit or from the file."""
    sample, labels = run.tally.to_label(), labels_for(run, form)
    if not sample:
        return None
    saved = {number for number, scored in sample if scored.row.hallucinated is not None} - labels.keys()
    waiting = [
        (number, scored.row) for number, scored in sample if number not in labels and number not in saved
    ]
    own = [
        place for place, (subject, number, _) in enumerate(form["labels"]) if run.subject(number) == subject
    ]
    status = [f"You have labelled {len(sample) - len(waiting)} of {len(sample)}."]
    if saved:
        status.append(f"{counted(len(saved), 'label')} came with the file.")
    if labels or not saved:
        status.append("To keep your labels, save the scored rows: that file resumes where you stopped.")
    if len(own) < len(form["labels"]):
        status.append(
            "Your labels on another file, or on other columns, count again when you go back to those."
        )
    reply = {"status": " ".join(status), "undo": own[-1] if own else None}
    if not waiting:
        return {**reply, "row": None, "html": h("p", "Every row of the sample is labelled.")}
    number, row = waiting[0]
    return {**reply, "subject": run.subject(number), "row": number, "html": _row_html(row)}


def _row_html(row: Row) -> str:
    question = [h("h3", "The question"), h("p", row.question, dir="auto")] if row.question else None
    answer = [h("h3", "The answer"), h("p", row.response, class_="marked", dir="auto")]
    passages = [h("blockquote", source, dir="auto") for source in row.sources]
    if row.turn:
        passages = [h("div", passages, messages_html(row.turn.before))]
    title = "The conversation until then" if row.turn else "The sources"
    sources = h(
        "div",
        passages,
        class_="passages" + " latest" * bool(row.turn),
        tabindex=0,
        role="group",
        aria_label=title,
    )
    sides = [question, answer], [h("h3", title), sources]
    return h("div", join(h("div", side, class_="stack") for side in sides), class_="pair")
