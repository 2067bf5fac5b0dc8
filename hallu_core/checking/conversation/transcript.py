"""A whole conversation as one text to read and review, with each answer checked at its own point in it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from hallu_core.checking.conversation.given import Given
from hallu_core.checking.grounding.check import ground
from hallu_core.checking.grounding.decide import Grounding, answer_terms
from hallu_core.checking.grounding.engines import ENGINES
from hallu_core.checking.grounding.evidence.index import SourceIndex, index_sources
from hallu_core.checking.grounding.evidence.passages import CONTEXT_MARK
from hallu_core.checking.grounding.weights import load_model, log_odds, logistic
from hallu_core.claims import Claim, Cue, EngineName
from hallu_core.conversations import Conversation, Message, Said
from hallu_core.documents import Document
from hallu_core.inference import Job, Progress
from hallu_core.readers.conversation import read_conversation
from hallu_core.trace import stable

#: A prompt, a passage or a result is a source to open, and only its start stands in the transcript.
_EXCERPT = 160
_LABEL = "Reading each turn for meaning"
_IN_ORDER = (
    "Each turn is checked against what came before it: the system prompt, retrieved passages, tools’ results "
    "and what the user stated. The user’s questions and the assistant’s own words are no evidence."
)
#: Opens the warning on turns that had nothing to rest on.
UNCHECKED = "Not checked: "


@dataclass(frozen=True, slots=True)
class Transcript:
    conversation: Conversation
    text: str
    #: Parallel to the conversation's messages.
    said: tuple[Said, ...]
    #: Those given beside the conversation. They come first in `index`, which has every source.
    sources: tuple[Document, ...]
    index: SourceIndex
    unread: tuple[str, ...]


def read_transcript(answer: str, sources: Sequence[Document]) -> Transcript | None:
    """None unless the answer is a conversation in JSON."""
    log = read_conversation(answer)
    if log is None:
        return None
    own = (Document.from_text(text, f"source {n}") for n, text in enumerate(log.sources, len(sources) + 1))
    beside = (*sources, *own)
    given = Given(log.conversation, beside)
    index = given.until(len(log.conversation.messages))
    pieces, said, length, answers = [], [], 0, 0
    for at, message in enumerate(log.conversation.messages):
        answers += message.role == "assistant"
        speaker, words = _speaker(message, answers), _shown(message)
        start = length + len(speaker) + len(":\n")
        said.append(
            Said(message.role, speaker, start, start + len(words), given.numbers.get(at), message.failed)
        )
        pieces.append(f"{speaker}:\n{words}")
        length = start + len(words) + len("\n\n")
    return Transcript(log.conversation, "\n\n".join(pieces), tuple(said), beside, index, log.unread)


def _speaker(message: Message, answers: int) -> str:
    return f"Assistant, turn {answers}" if message.role == "assistant" else message.speaker


def _shown(message: Message) -> str:
    if message.role in ("user", "assistant"):
        return message.text
    line = " ".join(message.text[: 4 * _EXCERPT].split())
    return line if len(message.text) <= _EXCERPT else line[:_EXCERPT].rstrip() + "…"


def ground_transcript(transcript: Transcript, engine: EngineName, cosine_threshold: float) -> Job[Grounding]:
    """Each answer gets the verdicts that it would get as a row. Their offsets are into the transcript."""
    conversation, given = transcript.conversation, Given(transcript.conversation, transcript.sources)
    sourced_from = (
        0 if any(not source.blank for source in transcript.sources) else conversation.first_source + 1
    )
    total = sum(message.role == "assistant" for message in conversation.messages)
    turns: list[tuple[Said, Grounding]] = []
    question = None
    for at, (message, said) in enumerate(zip(conversation.messages, transcript.said, strict=True)):
        question = message.text if message.role == "user" else question
        if message.role == "assistant":
            index = given.until(at) if at >= sourced_from else index_sources(())
            job = ground(message.text, index, question, engine, cosine_threshold)
            turns.append((said, (yield from _told_as(Progress(_LABEL, len(turns), total), job))))
    return _joined(transcript, turns, engine)


def _told_as(progress: Progress, job: Job[Grounding]) -> Job[Grounding]:
    """One turn's progress and partial result would pass for the whole conversation's."""
    reply = None
    while True:
        try:
            request = job.send(reply)
        except StopIteration as finished:
            found: Grounding = finished.value
            return found
        reply = yield progress if isinstance(request, Progress) else request


def _joined(transcript: Transcript, turns: list[tuple[Said, Grounding]], engine: EngineName) -> Grounding:
    claims: list[Claim] = []
    pairs = []
    for said, found in turns:
        pairs += [(len(claims) + first, len(claims) + second) for first, second in found.contradictions]
        claims += (_placed(claim, said) for claim in found.claims)
    unsourced = sum(found.status == "no_source" for _, found in turns)
    risks = [claim.risk for claim in claims if claim.risk is not None]
    model = load_model(ENGINES[engine].weights_file)
    opinions = [opinion for _, found in turns for opinion in found.opinions if opinion]
    terms = answer_terms(risks, opinions, model) if risks else ()
    return Grounding(
        transcript.text,
        "scored" if risks else "no_source" if unsourced else "abstained",
        tuple(claims),
        stable(logistic(log_odds(terms))) if risks else None,
        any(claim.flagged for claim in claims) if risks or not unsourced else None,
        engine,
        readings=tuple(reading for _, found in turns for reading in found.readings),
        terms=terms,
        threshold=model.threshold if risks else None,
        contradictions=tuple(pairs),
        entailed=tuple(passage for _, found in turns for passage in found.entailed),
        warnings=(*transcript.unread, *([_unchecked_turns(unsourced)] if unsourced else [])),
        caveats=(_IN_ORDER, *dict.fromkeys(caveat for _, found in turns for caveat in found.caveats)),
        settings=turns[-1][1].settings,
        messages=transcript.said,
    )


def _unchecked_turns(count: int) -> str:
    which = "1 turn makes claims" if count == 1 else f"{count:,} turns make claims"
    return f"{UNCHECKED}{which} before any system prompt, retrieved passage or tool’s result."


def _placed(claim: Claim, said: Said) -> Claim:
    return replace(
        claim,
        start=said.start + claim.start,
        end=said.start + claim.end,
        cues=tuple(Cue(said.start + cue.start, said.start + cue.end) for cue in claim.cues),
        context=CONTEXT_MARK.join(filter(None, (said.speaker, claim.context))),
    )
