"""Checks an answer against sources given as plain text."""

from hallu_core.checking.grounding.check import ground_quickly
from hallu_core.checking.grounding.evidence.index import index_sources
from hallu_core.documents import Document


def indexed(sources):
    texts = [sources] if isinstance(sources, str) else sources
    return index_sources([Document.from_text(text, f"source {at}") for at, text in enumerate(texts, 1)])


def grounded(sources, answer, question=None):
    return ground_quickly(answer, indexed(sources), question)


def flagged_texts(grounding):
    return [claim.text for claim in grounding.claims if claim.flagged]


def explained(grounding):
    return [(claim.text, claim.verdict, claim.risk, claim.reasons) for claim in grounding.claims]
