"""Parametric or contextual: whether the sources of a wrong or flagged answer held the right information.

With a gold answer that is looked up in the sources. Without one it is inferred from the kind of flag.
"""

from hallu_core.measuring.reports.shares import counted, share
from hallu_core.measuring.rows.tally import Tally
from hallu_core.report import Report
from hallu_core.trace import Trace

_MISREAD = "Work on the generator first: ask for quotes, give it fewer passages, or try a stronger model."
_INVENTED = (
    "Work on the sources first: retrieve more of what is asked, and let the model say that it found nothing."
)


def origin_report(tally: Tally) -> Report:
    trace, faults = Trace(), len(tally.faults)
    misread = sum(fault.contextual for fault in tally.faults)
    contextual = trace.count("contextual", "Contextual errors", misread)
    parametric = trace.count("parametric", "Parametric errors", faults - misread)
    errors = trace.add("errors", "Wrong or flagged answers", contextual, parametric, unit="count")
    part = share(trace, "contextual_share", "Errors despite the right sources", contextual, errors)
    return Report(
        "error_origin",
        "Where errors come from",
        "judgement",
        f"Of {counted(faults, 'wrong or flagged answer')}, {misread:,} had the right information in the "
        f"sources (contextual errors), and {faults - misread:,} did not (parametric errors, where the "
        "model may have drawn on its memory).",
        trace.steps,
        (*part.ids, "contextual", "parametric"),
        advice=(_MISREAD if 2 * misread > faults else _INVENTED,),
        caveats=(
            "A wrong answer’s error is contextual if the sources hold most of its gold answer. Otherwise a "
            "claim that the sources contradict counts as contextual, and one that is not found in them as "
            "parametric.",
        ),
        settings=tally.signature,
    )
