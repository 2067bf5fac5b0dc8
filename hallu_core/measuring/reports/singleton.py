"""The floor under a base model's errors on arbitrary facts.

Source: Kalai et al. (2025), after Good and Turing's estimate of what was never seen. It is a bound for large
training sets, without its small-sample terms, and it says nothing of a model that abstains or looks things
up.
"""

from hallu_core.measuring.options import MeasureOptions
from hallu_core.measuring.reports.shares import percent
from hallu_core.report import Report
from hallu_core.trace import Trace


def singleton_report(share: float) -> Report:
    """`share` of the facts asked about, such as birthdays, appear exactly once in the training data."""
    MeasureOptions(singleton_share=share)  # Raises on a share that is out of range.
    trace = Trace()
    floor = trace.given("floor", "Lowest error to expect: the share of facts seen once", share, "share")
    everything = trace.constant("all", "All questions", 1, None, "share")
    trace.subtract("ceiling", "Highest accuracy to expect", everything, floor, "share")
    return Report(
        "singleton_floor",
        "Singleton floor",
        "rule_of_thumb",
        f"If {percent(share)} of such facts appear just once in the training data, expect a base model that "
        f"always answers to get at least about {percent(share)} of them wrong.",
        trace.steps,
        ("floor", "ceiling"),
        higher_is_worse=True,
        advice=(
            "For rare facts, give the model sources or let it abstain: a larger model does not lower this "
            "floor.",
        ),
        caveats=(
            "The floor is for facts with no pattern to learn, such as birthdays, and for a model before any "
            "training to abstain.",
            "The share is your estimate. Few makers publish their training data.",
        ),
    )
