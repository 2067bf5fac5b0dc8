"""The two calculators. Both are rules of thumb that run from 0 to 100, and neither is a probability."""

from collections.abc import Mapping
from dataclasses import replace

from hallu_core.estimating.answer import answer_result
from hallu_core.estimating.design import design_result
from hallu_core.hosts.api.arguments import Text, expect
from hallu_core.hosts.api.inputs import Inputs
from hallu_core.report import Result


def estimate_design(
    *,
    task: str,
    model: str,
    grounding: str,
    verification: str,
    stakes: str = "medium",
    steps: int = 1,
    proposed: Mapping[str, str] | None = None,
) -> Result:
    """Scores a planned system. The report is `design_risk`.

    Args:
        task: creative, general, code, factual, numerical or citations.
        model: frontier, mid, small or fine-tuned.
        grounding: none, web, rag or graph.
        verification: none, llm, programmatic or human.
        stakes: low, medium, high or critical. They change the advice, never the score.
        steps: For an agent, how many steps it takes in a row.
        proposed: The choices that differ in a second design, such as `{"grounding": "rag"}`. Adds the
            report `design_comparison`.

    Raises:
        HalluError: A value is not one of the options.
    """
    expect("proposed", proposed, Mapping | None, "a dict of choices")
    return design_result(task, model, grounding, verification, stakes, steps, proposed)


def estimate_answer(
    *,
    confidence: float,
    complexity: str,
    recency: str,
    citations: str,
    claims: int | None = None,
    words: int | None = None,
    text: Text | None = None,
) -> Result:
    """Scores how much checking one answer deserves; it is not read for truth. The report is `answer_risk`.

    Args:
        confidence: The confidence that the model stated, from 0 to 100.
        complexity: simple, moderate, complex or expert.
        recency: current, recent, unknown or outdated.
        citations: provided, partial or none.
        claims: How many factual claims the answer makes.
        words: How many words it has.
        text: The answer, or the `Path` of its file. It supplies whichever of the two counts is not given.

    Raises:
        HalluError: A value is missing or out of range, or the file cannot be read.
    """
    inputs = Inputs()
    answer = inputs.optional_text("text", text)
    result = answer_result(confidence, complexity, recency, citations, claims, words, answer)
    return replace(result, inputs=tuple(inputs.files))
