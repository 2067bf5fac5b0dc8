"""What to do about a planned system's score. The stakes change the advice and never the score."""

from collections.abc import Mapping

Setup = Mapping[str, str]

_DO_NOT_SHIP = "Do not ship this design."
_VERDICTS = {
    "Low": {
        "low": "Fine to ship. Spot-check a few answers now and then.",
        "medium": "Reasonable to ship. Measure it on real questions soon after.",
        "high": "A sound design, but a costly error needs evidence: measure it on real questions first.",
        "critical": "A low score does not clear a safety use. Test it formally, and have an expert sign off.",
    },
    "Moderate": {
        "low": "Acceptable for drafts that someone reads before they are used.",
        "medium": "Good enough for a drafting assistant. Add a control before people rely on it.",
        "high": "Too risky for costly decisions as it stands. Bring it into the Low band, then measure it.",
        "critical": "Not fit for a safety use, such as a clinical aid. Redesign it before any pilot.",
    },
    "High": {
        "low": "Usable only if people are told plainly that it often makes things up.",
        "medium": "Expect frequent errors. Strengthen the design before a launch.",
        "high": "Hold the launch: errors this likely will cost money or bring legal trouble.",
        "critical": "Unsafe for this use. Keep it away from any decision about someone’s safety.",
    },
    "Critical": {
        "low": f"{_DO_NOT_SHIP} Even casual users will meet invented facts.",
        "medium": f"{_DO_NOT_SHIP} People will lose time and stop trusting it.",
        "high": f"{_DO_NOT_SHIP} Costly errors are to be expected.",
        "critical": f"{_DO_NOT_SHIP} It could put someone in danger.",
    },
}

#: How each control is named when it is the change to make.
CHANGES = {
    ("model", "frontier"): "move to a frontier model",
    ("model", "mid"): "move to a mid-tier model",
    ("model", "fine-tuned"): "use a model fine-tuned on this very domain",
    ("grounding", "web"): "let it search the web",
    ("grounding", "rag"): "answer from your own documents",
    ("grounding", "graph"): "answer from a verified database",
    ("verification", "llm"): "have a second model check each answer",
    ("verification", "programmatic"): "have a program check each answer",
    ("verification", "human"): "have a person review each answer",
}

CAVEATS = (
    "This is an opinionated sense-check, not a probability, and no evidence for a regulator. "
    "Another practitioner might choose factors ten times apart.",
    "No fix brings the risk to zero, and a question with a false premise invites invention.",
    "It leaves out images, unreliable sources and adversarial users.",
)


def verdict(band: str, stakes: str) -> str:
    return _VERDICTS[band][stakes]


def fixes(setup: Setup) -> list[str]:
    """Further fixes, the strongest first, leaving out what the setup already has."""
    grounded = setup["grounding"] != "none"
    candidates = (
        (not grounded, "Ground the answers: give the model sources to read instead of trusting its memory."),
        (True, "Let it say “I don’t know”, and do not penalise it for that."),
        (grounded, "Ask for a word-for-word quote behind each claim."),
        (setup["verification"] == "none", "Verify answers before they are used."),
        (setup["task"] != "creative", "Hand sums and live data to tools."),
        (
            setup["task"] in ("code", "numerical", "citations"),
            "For output of a fixed form, use constrained decoding. It secures the form, not the facts.",
        ),
    )
    return [fix for applies, fix in candidates if applies]


def warnings(setup: Setup) -> list[str]:
    """The three habits that make a design look safer than it is."""
    weak = setup["model"] in ("mid", "small")
    exact = {"citations": "references", "numerical": "figures"}.get(setup["task"])
    candidates = (
        (
            weak and exact is not None and setup["grounding"] == "none",
            f"A weaker model with no sources will invent {exact} that look real.",
        ),
        (
            setup["verification"] == "llm",
            "A second model is not a human reviewer: it tends to share the first one’s blind spots.",
        ),
        (
            setup["model"] == "fine-tuned",
            "Fine-tuning helps only inside its domain. For other questions, score the model it was built on.",
        ),
    )
    return [warning for applies, warning in candidates if applies]
