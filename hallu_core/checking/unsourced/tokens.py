"""How sure a model was of each token that it wrote, from the log-probabilities that its API returned.

Perplexity is exp(−mean log-probability). Entropy and margin come from the listed alternatives, so the entropy
is a lower bound. A low probability can mean a free choice of words as well as a doubtful fact.
"""

import math
from collections.abc import Sequence
from itertools import groupby
from statistics import fmean

from hallu_core.checking.unsourced.entropy import entropy
from hallu_core.checking.unsourced.masking import candidates, mask, masking_table, record_masking
from hallu_core.errors import HalluError
from hallu_core.readers.tokens import Token
from hallu_core.report import Cell, Chart, Column, Report, Table
from hallu_core.trace import Trace, stable

#: A token is low when the model gave all other tokens together more than this one.
LOW = 0.5
# Beyond this a float cannot hold the perplexity.
_LARGEST_EXPONENT = 700
_CONTEXT = 4
_CAVEATS = (
    "A probability says how expected a word was, not whether it is true. A model can be sure and wrong, and "
    "unsure only because there are many ways to say one thing.",
    "Perplexity depends on the model, its tokens and its temperature: compare it only between answers of one "
    "model.",
)


def tokens_report(
    tokens: Sequence[Token], allowed: Sequence[str] = (), notices: tuple[str, ...] = ()
) -> Report:
    """The heat map and its figures; with `allowed`, also the choice among only those answers."""
    known = [(place, token.logprob) for place, token in enumerate(tokens) if token.logprob is not None]
    if not known:
        raise HalluError(
            "No token has a log-probability. Ask the model’s API for logprobs and paste its whole reply.",
            "tokens",
        )
    runs = _low_runs(tokens)
    lowest, logprob = min(known, key=lambda item: (not tokens[item[0]].at_most, item[1]))
    masked = mask(tokens, allowed)
    trace = Trace()
    figures = _record_probabilities(trace, [value for _, value in known], runs)
    figures += _record_alternatives(trace, tokens)
    tables = [_token_table(tokens), *([_run_table(tokens, runs)] if runs else [])]
    charts = [Chart("heat", "tokens", "Token", ("Probability",))]
    if masked:
        figures += record_masking(trace, masked)
        tables.append(masking_table(masked))
        charts.append(Chart("bars", "allowed", "Allowed answer", ("After masking",)))
    return Report(
        method="tokens",
        title="Token probabilities",
        kind="measured",
        summary=_summary(tokens[lowest], math.exp(logprob), sum(map(len, runs)), len(known)),
        steps=trace.steps,
        figures=figures,
        higher_is_worse=True,
        tone="caution" if runs else "neutral",
        advice=("Check first any name, number or date that falls in a low stretch.",) if runs else (),
        warnings=notices + _warnings(tokens, len(tokens) - len(known)) + (masked.warnings if masked else ()),
        caveats=_CAVEATS,
        tables=tuple(tables),
        charts=tuple(charts),
        settings={"low_below": LOW},
    )


def _record_probabilities(trace: Trace, logprobs: list[float], runs: list[list[int]]) -> tuple[str, ...]:
    count = trace.count("tokens", "Tokens with a probability", len(logprobs))
    total = trace.named("surprise", "Total surprise", "−Σ log-probability", 0.0 - math.fsum(logprobs), count)
    mean = trace.divide("mean_surprise", "Surprise per token", total, count)
    if -fmean(logprobs) > _LARGEST_EXPONENT:
        trace.named("perplexity", "Perplexity", "exp", None, mean, reason="it is too large to write")
    else:
        trace.exp("perplexity", "Perplexity", mean)
    least = trace.given("lowest_logprob", "Lowest log-probability", min(logprobs))
    trace.exp("lowest", "Lowest token probability", least, "share")
    limit = trace.constant("low_below", "A token is low below", LOW, "ours", "share")
    lengths = [len(run) for run in runs]
    trace.named("low_tokens", "Low tokens", "count below the limit", sum(lengths), limit, unit="count")
    longest = max(lengths, default=0)
    trace.named(
        "longest_run",
        "Longest run of low tokens",
        "most in a row below the limit",
        longest,
        limit,
        unit="count",
    )
    return ("perplexity", "lowest", "low_tokens", "longest_run")


def _record_alternatives(trace: Trace, tokens: Sequence[Token]) -> tuple[str, ...]:
    spreads = [spread for spread in map(_spread, tokens) if spread]
    if not spreads:
        return ()
    count = trace.count("with_alternatives", "Tokens with alternatives", len(spreads))
    entropies, margins = zip(*spreads, strict=True)
    method = "mean of −Σ p ln p, all unlisted tokens as one outcome"
    trace.named("entropy", "Mean entropy (nats, at least)", method, fmean(entropies), count)
    method = "smallest lead of the first choice over the second"
    trace.named("margin", "Narrowest margin", method, min(margins), count, unit="share")
    return ("entropy", "margin")


def _spread(token: Token) -> tuple[float, float] | None:
    """The entropy and the margin at one position, where at least two candidates are known."""
    shares = sorted((share for _, share in candidates(token)), reverse=True)
    if len(shares) < 2:
        return None
    return stable(entropy([*shares, round(1 - math.fsum(shares), 12)])), round(shares[0] - shares[1], 12)


def _probability(token: Token) -> float | None:
    return None if token.logprob is None else stable(math.exp(token.logprob))


def _low_runs(tokens: Sequence[Token]) -> list[list[int]]:
    def low(place: int) -> bool:
        share = _probability(tokens[place])
        return share is not None and share < LOW

    return [list(run) for is_low, run in groupby(range(len(tokens)), low) if is_low]


def _summary(token: Token, share: float, low: int, count: int) -> str:
    text = token.text
    chance = "under 1%" if share < 0.01 else "over 99%" if share > 0.99 else f"{share:.0%}"
    shown = f"“{text.strip()}”" if text.strip() else "a space or part of a character"
    least = f"The least expected was {shown}, at {chance}{' or less' * (token.at_most and share >= 0.01)}."
    if not low:
        return f"The model gave every token at least an even chance. {least}"
    return f"The model gave {low} of {count} token{'s' * (count > 1)} less than an even chance. {least}"


def _warnings(tokens: Sequence[Token], unknown: int) -> tuple[str, ...]:
    warnings = []
    if unknown:
        warnings.append(
            f"Tokens that came without a probability are left out of the figures: {unknown} of "
            f"{len(tokens)}. Some APIs do that for the first token."
        )
    if unlikely := sum(token.at_most for token in tokens):
        warnings.append(
            f"Tokens that the API marked only as very unlikely (−9999): {unlikely}. Each is given the most "
            "probability that it can have had, so the true perplexity is higher."
        )
    if not any(map(_spread, tokens)):
        warnings.append("For entropy and margin, ask the API for at least two alternatives (top_logprobs).")
    return tuple(warnings)


def _token_table(tokens: Sequence[Token]) -> Table:
    columns = [Column("Token"), Column("Probability", "share")]
    rows: list[tuple[Cell, ...]] = [(token.text, _probability(token)) for token in tokens]
    spreads = [_spread(token) for token in tokens]
    if any(spreads):
        columns += [Column("Entropy", "number"), Column("Margin", "share"), Column("Best alternative")]
        rows = [
            (*row, *(spread or (None, None)), _rival(token))
            for row, spread, token in zip(rows, spreads, tokens, strict=True)
        ]
    return Table("tokens", "Each token", tuple(columns), tuple(rows))


def _rival(token: Token) -> str | None:
    others = [item for item in candidates(token) if item[0] != token.text]
    return max(others, key=lambda item: item[1])[0] if others else None


def _run_table(tokens: Sequence[Token], runs: list[list[int]]) -> Table:
    def text(start: int, end: int) -> str:
        return "".join(token.text for token in tokens[max(start, 0) : end]).strip()

    def lowest(run: list[int]) -> float:
        return min(_probability(tokens[place]) or 0.0 for place in run)

    columns = (Column("After"), Column("Low stretch"), Column("Tokens", "count"), Column("Lowest", "share"))
    rows = tuple(
        (text(run[0] - _CONTEXT, run[0]), text(run[0], run[-1] + 1), len(run), lowest(run))
        for run in sorted(runs, key=lowest)
    )
    return Table("low_runs", "Where the model was unsure, least sure first", columns, rows)
