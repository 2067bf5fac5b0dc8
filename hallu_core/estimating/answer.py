"""The risk of one answer: (100 − confidence) × complexity × recency × citations × density, capped at 100.

The formula is a published practitioner's heuristic, and the bands are ours. It never reads the answer for
truth: it only says how much checking the answer deserves.
"""

from hallu_core.errors import HalluError
from hallu_core.estimating.options import ANSWER_CHOICES, number_within
from hallu_core.estimating.scale import Band, band_of, gauge, inputs_table, multiply_through, value_of
from hallu_core.report import Report, Result, Step
from hallu_core.trace import Trace

BANDS = (
    Band("Low", 15, "good"),
    Band("Moderate", 35, "caution"),
    Band("High", 60, "bad"),
    Band("Very high", 100, "severe"),
)
MOST_WORDS = 10_000_000
_RANGES = {"confidence": (0, 100), "claims": (0, MOST_WORDS), "words": (1, MOST_WORDS)}

_ADVICE = {
    "Low": "A quick read is enough. Look up anything that surprises you.",
    "Moderate": "Check the names, numbers and dates, and any claim that a decision rests on.",
    "High": "Treat the answer as a draft, and check every claim against a source.",
    "Very high": "Treat the answer as a draft, check every claim, and consider asking again with sources.",
}
_CAVEATS = (
    "This is a rule of thumb, not a probability. The bands are Hallu’s own.",
    "People undercount claims: named bodies, attributed quotes and procedural steps count too.",
    "It is not meant for creative text, code or opinion, and it does not replace an expert where an error "
    "is very costly.",
)


def count_answer(text: str) -> tuple[int, int]:
    """The claims and the words of an answer."""
    # Imported here so that the calculators start without the text layer.
    from hallu_core.text.claims import count_claims, count_words

    words = count_words(text)
    if not words:
        raise HalluError("The answer has no words to count. Give its text, or the two counts.", "text")
    return count_claims(text), words


def valid_number(name: str, value: object) -> float:
    """The confidence, claims or words, once it is known to be in range."""
    low, high = _RANGES[name]
    return number_within(name, value, low, high, whole=name != "confidence")


def answer_result(
    confidence: float,
    complexity: str,
    recency: str,
    citations: str,
    claims: int | None = None,
    words: int | None = None,
    text: str | None = None,
) -> Result:
    """Scores one answer. `text` supplies whichever of `claims` and `words` is not given."""
    if text is not None:
        counted_claims, counted_words = count_answer(text)
        claims = counted_claims if claims is None else claims
        words = counted_words if words is None else words
    given = {"confidence": confidence, "claims": claims, "words": words}
    numbers = {name: valid_number(name, value) for name, value in given.items()}
    return Result.of(_report(numbers, {"complexity": complexity, "recency": recency, "citations": citations}))


def _report(numbers: dict[str, float], chosen: dict[str, str]) -> Report:
    trace = Trace()
    hundred = trace.constant("hundred", "One hundred", 100, None)
    confidence = trace.given("confidence", "Confidence", numbers["confidence"])
    base = trace.subtract("base", "Base risk", hundred, confidence)
    uncapped, density = _density(trace, hundred, numbers["claims"], numbers["words"])
    factors = [choice.record(trace, chosen[choice.name]) for choice in ANSWER_CHOICES]
    raw, effects, waterfall = multiply_through(trace, base, [*factors, density])
    score = trace.round("score", "Risk score", trace.clamp("capped", "Capped", raw, 0, 100), 1)
    band = band_of(score, BANDS)
    bands, dial = gauge(BANDS)
    return Report(
        "answer_risk",
        "One answer",
        "rule_of_thumb",
        f"This answer has a {band.name.lower()} risk of holding an error: {score.value} out of 100.",
        trace.steps,
        ("score", "base", "density", "raw"),
        higher_is_worse=True,
        band=band.name,
        tone=band.tone,
        advice=(_ADVICE[band.name],),
        warnings=_warnings(numbers, chosen["citations"], value_of(uncapped), value_of(raw)),
        caveats=_CAVEATS,
        tables=(effects, bands, inputs_table(numbers, ANSWER_CHOICES, chosen)),
        charts=(dial, waterfall),
        settings={**numbers, **chosen},
    )


def _density(trace: Trace, hundred: Step, claims: float, words: float) -> tuple[Step, Step]:
    """1 + 0.1 × claims per hundred words, before and after it is held between 1 and 2."""
    hundreds = trace.divide("hundreds", "Hundreds of words", trace.given("words", "Words", words), hundred)
    rate = trace.divide("rate", "Claims per hundred words", trace.given("claims", "Claims", claims), hundreds)
    weight = trace.constant("claim_weight", "Weight of a claim", 0.1, "heuristic")
    extra = trace.multiply("extra", "Added by the claims", weight, rate)
    floor = trace.constant("floor", "Density with no claims", 1, "heuristic")
    uncapped = trace.add("uncapped_density", "Claim density, uncapped", floor, extra)
    return uncapped, trace.clamp("density", "Claim density", uncapped, 1, 2)


def _warnings(numbers: dict[str, float], citations: str, density: float, raw: float) -> tuple[str, ...]:
    confidence = numbers["confidence"]
    candidates = (
        (
            confidence == 100,
            "At a confidence of 100 the formula gives 0 whatever else you choose. "
            "Stated confidence is no audit: models are often sure and wrong.",
        ),
        (0 < confidence < 1, f"Confidence runs from 0 to 100, so {confidence} means almost none."),
        (raw > 100, f"The score is capped at 100. Uncapped, it is {raw:.1f}."),
        (density > 2, f"Claim density is capped at 2. Uncapped, it is {density:.3g}."),
        (numbers["claims"] > numbers["words"], "There are more claims than words. Are the two swapped?"),
        (citations != "none", "Citations lower the score, but they can be invented. Open them."),
    )
    return tuple(warning for applies, warning in candidates if applies)
