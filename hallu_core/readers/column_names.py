"""What evaluation tools and people call each field. Case, spaces and punctuation do not count."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

#: The surest name first. `answer` and `reference` are settled from the whole header, in `fields.mapping`.
_NAMES = {
    "id": "id row_id example_id sample_id case_id test_id item_id query_id question_id qid trace_id uuid "
    "reference_example_id dataset_item_id",
    "question": """question user_input query input inputs problem user_query user_question prompt instruction
        input_text messages request""",
    "response": """response actual_output actual_answer actual_response generated_answer generated_response
        generated_summary model_answer model_response model_output llm_answer llm_response llm_output
        ai_answer ai_response chatbot_answer chatbot_response assistant_response rag_answer predicted_answer
        output outputs prediction predictions completion generation output_text generated_text answer""",
    "sources": """sources retrieved_contexts retrieval_context contexts retrieved_context retrieval_documents
        retrieved_documents retrieved_docs retrieved_chunks retrieved_passages retrieved_text source_documents
        source_nodes passages documents docs ctxs chunks context passage source_text document knowledge
        evidence article source""",
    "gold": """gold gold_answers gold_answer golden_answers golden_answer ground_truth ground_truths
        ground_truth_answer ground_truth_answers gt_answer gt_answers truth
        expected_output expected_answer expected_answers expected_response
        reference_answer reference_answers reference_output reference_outputs correct_answer
        correct_answers true_answer right_answer ideal_answer ideal expected target answers reference""",
    "samples": "samples sampled_responses multi_responses sampled_answers other_responses",
    "confidence": "confidence confidence_score stated_confidence model_confidence confidence_percent "
    "confidence_pct conf certainty",
    "correct": "correct is_correct response_correct human_correct correctness was_correct answer_correct",
    "hallucinated": "hallucinated is_hallucinated is_hallucination has_hallucination hallucination",
    "answerable": "answerable is_answerable",
    "severity": "severity",
    "timestamp": "timestamp start_time created_at datetime date created time",
    "retrieved_ids": "retrieved_ids retrieved_context_ids retrieved_doc_ids",
    "relevant_ids": "relevant_ids reference_context_ids relevant_doc_ids",
    "option_probabilities": "option_probabilities option_probs probabilities probs",
    "source_ids": "source_ids passage_ids passage_id",
    "conversation": "conversation_id session_id thread_id chat_id dialogue_id conv_id conversation",
}
#: Inside an output, as in `outputs.text` or a chat reply, these hold the answer.
_INNER_RESPONSE = (
    "result",
    "text",
    "content",
    "message",
    "messages",
    "choices",
    "generations",
    "value",
    "candidates",
    "parts",
)

Side = Literal["input", "output", "reference", "metadata"]
_SIDES: dict[str, Side] = {
    **dict.fromkeys(("input", "inputs", "vars", "request"), "input"),
    **dict.fromkeys(("output", "outputs", "response", "actualoutput"), "output"),
    **dict.fromkeys(("reference", "referenceoutputs", "expectedoutput", "expected"), "reference"),
    **dict.fromkeys(("metadata", "additionalmetadata", "attributes", "extra", "expectations"), "metadata"),
}
_NESTED_RANK = 100


class Meaning(NamedTuple):
    field: str
    #: Lower is surer.
    rank: int


@lru_cache(maxsize=4096)
def squash(name: str) -> str:
    """`Actual Output`, `actual_output` and `actualOutput` are one name; so is a repeated column's."""
    return re.sub(r"[\W_]+", "", re.sub(r" \(\d+\)$", "", name).casefold())


_MEANINGS = {
    squash(name): Meaning(field, rank)
    for field, names in _NAMES.items()
    for rank, name in enumerate(names.split())
}


def names_of(field: str) -> tuple[str, ...]:
    """The keys under which an object may hold a field, squashed, the surest first."""
    own = tuple(name for name, meaning in _MEANINGS.items() if meaning.field == field)
    return {
        "response": own + _INNER_RESPONSE,
        "question": (*own, "text", "content", "message", "contents", "parts"),
    }.get(field, own)


def is_container(name: str) -> bool:
    return squash(name) in _SIDES


def side_of(column: str) -> tuple[Side | None, str]:
    """For `inputs.topic`, or `input_topic` as LangSmith's CSV has it: ("input", "topic")."""
    first, dot, _ = column.partition(".")
    if dot:
        return _SIDES.get(squash(first)), column.rpartition(".")[2]
    first, _, rest = column.partition("_")
    return (
        _SIDES.get(squash(first)) if first.lower() in ("input", "output", "reference") and rest else None
    ), rest


@lru_cache(maxsize=4096)
def meaning_of(column: str) -> Meaning | None:
    side, leaf = side_of(column)
    if (side is None or "." not in column) and (whole := _MEANINGS.get(squash(column))):
        return whole
    inner = _MEANINGS.get(squash(leaf))
    if inner is None and side in ("output", "reference") and squash(leaf) in _INNER_RESPONSE:
        inner = Meaning("response", _NESTED_RANK + _INNER_RESPONSE.index(squash(leaf)))
    if side is None or inner is None or inner.field == "id":
        return None
    rank = inner.rank + _NESTED_RANK * max(column.count("."), 1)
    if side == "reference":
        return Meaning("gold", rank) if inner.field in ("response", "gold") else None
    if side == "output" and inner.field == "question":
        return None
    if side != "output" and inner.field == "response":
        # A test's variable called `answer` is what the test expects.
        return Meaning("gold" if squash(leaf) == "answer" else "response", rank + 9 * _NESTED_RANK)
    return Meaning(inner.field, rank)


def is_prompt_column(name: str) -> bool:
    """promptfoo heads each prompt's answers with "[provider] label"."""
    return re.match(r"\[[^\]]+\] \S", name) is not None
