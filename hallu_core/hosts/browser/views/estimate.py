"""The Estimate view. It is the first to open, so it imports only what its first result needs."""

from hallu_core.estimating.answer import answer_result, count_answer, valid_number
from hallu_core.estimating.design import design_result
from hallu_core.estimating.options import ANSWER_CHOICES, DESIGN_CHOICES
from hallu_core.hosts.browser.host import Host
from hallu_core.hosts.browser.views.forms import Form, Reply, error_entry, number, read_each
from hallu_core.render.html.result import result_html
from hallu_core.report import Result


async def design(form: Form, host: Host) -> Reply:
    names = [choice.name for choice in DESIGN_CHOICES]
    proposed = {name: value for name in names if (value := form.get(f"proposed_{name}"))}
    chosen = {name: form[name] for name in (*names, "stakes")}
    return _reply(design_result(**chosen, steps=number(form, "steps"), proposed=proposed or None), form)


async def answer(form: Form, host: Host) -> Reply:
    chosen = {choice.name: form[choice.name] for choice in ANSWER_CHOICES}
    numbers, errors = read_each(
        ("confidence", "claims", "words"),
        lambda name: valid_number(name, number(form, name, percent=100 if name == "confidence" else None)),
    )
    if errors and "format" in form:
        raise errors[0]
    if errors:
        return {"errors": [error_entry(error) for error in errors]}
    return _reply(answer_result(**numbers, **chosen), form)


async def count(form: Form, host: Host) -> Reply:
    claims, words = count_answer(form["text"])
    return {"claims": claims, "words": words}


def _reply(result: Result, form: Form) -> Reply:
    if "format" not in form:
        return {"html": result_html(result)}
    from hallu_core.hosts.browser.views.exports import export

    return export(result, form, "estimate")
