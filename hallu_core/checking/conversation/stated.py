"""What a user stated, without what they asked or asked for.

"Was it sent on Monday?" and "Cancel my order" would otherwise support "It was sent on Monday" and "Your order
is cancelled". Both are told by their form in English; in another language, only by a question mark.
"""

import re

from hallu_core.text.lexicon import FUNCTION_WORDS
from hallu_core.text.sentences import split_sentences

_AUXILIARY = (
    r"(?:am|is|are|was|were|do|does|did|has|have|had|can|could|will|would|shall|should|may)(?:n['’]t)?"
)
_ASKS = (
    rf"(?:please\b|kindly\b|{_AUXILIARY} \w|(?:what|who|which|how|why)\b"
    rf"|(?:when|where)(?:['’]s| {_AUXILIARY}\b)"
    r"|(?:i|we)(?:['’]d| would)? (?:want|need|like|wonder|was wondering|am wondering)\b|let['’]s\b)"
)
_OPENING = r"\W*(?:(?:hi|hello|hey|thanks|ok|okay|yes|no|so|and|but|also|then|now|just|great)\b\W*)*"
_OPENS_ASKING = re.compile(_OPENING + _ASKS, re.IGNORECASE)
#: A verb that opens a sentence and has its object next: "Cancel my order", "Tell me", "Refund order 17".
_COMMAND = re.compile(
    _OPENING + r"(?P<verb>[a-z]+(?<!ly)(?<!ed)(?<!ing)(?<!day)) "
    r"(?:(?:me|us|it|them|my|our|the|this|that|these|those|an?|all|if|whether|up)\b"
    r"|(?P<noun>[a-z]+) #?[a-z]*-?\d|(?P<figure>[$€£#]?\d))",
    re.IGNORECASE,
)
#: Where a statement gives way to the question about it: "I paid on Monday, so where is it?"
_TURNS_TO_ASKING = re.compile(r"(?:[,;—–]|\s-)\s*+(?:(?:so|and|but) )?" + _ASKS, re.IGNORECASE)
_FINITE_VERB = re.compile(rf"\b(?:{_AUXILIARY}|\w+ed|came|went|costs?)\b")
_QUESTION_MARK = re.compile(r"[?？؟][\W_]*$")
_PLEASE = re.compile(r"\bplease\b", re.IGNORECASE)


def stated(message: str) -> str:
    """The message with its questions and requests cut out. All else keeps its layout, as a table needs."""
    kept, position = [], 0
    for start, end in split_sentences(message):
        kept += [message[position:start], _statement(message[start:end])]
        position = end
    text = "".join([*kept, message[position:]]).strip()
    return text if any(map(str.isalnum, text)) else ""


def _statement(sentence: str) -> str:
    is_question = _QUESTION_MARK.search(sentence[-20:]) is not None
    if _OPENS_ASKING.match(sentence) or _is_command(sentence):
        # In "Summarise this: …", the text after the colon is given, and not asked.
        return "" if is_question else sentence.partition(": ")[2]
    if turn := _TURNS_TO_ASKING.search(sentence) if is_question or _PLEASE.search(sentence) else None:
        return sentence[: turn.start()] + "."
    return "" if is_question or _PLEASE.search(sentence) else sentence


def _is_command(sentence: str) -> bool:
    command = _COMMAND.match(sentence)
    if command is None or command["verb"].lower() in FUNCTION_WORDS:
        return False
    if command["figure"]:
        # "Send 200 euros", but not "Order 17 is late".
        return _FINITE_VERB.search(sentence, command.end()) is None
    noun = command["noun"]
    return noun is None or not (noun.lower() in FUNCTION_WORDS or noun.endswith(("s", "ed")))
