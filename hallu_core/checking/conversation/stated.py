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
    # "May 3 is" and "Will Lund was" open with a name.
    r"(?!(?:will|may) (?:\w+ )?(?:is|was|has|had)\b)"
    rf"(?:please\b|kindly\b|{_AUXILIARY} \w|(?:what|who|which|how|why)\b"
    rf"|(?:when|where)(?:['’]s| {_AUXILIARY}\b)"
    r"|(?:i|we)(?:['’]d| would)? (?:want|need|like|wonder|was wondering|am wondering)\b|let['’]s\b"
    r"|(?:i(?:['’]m| am)? )?(?:wondering|curious|unsure|not sure|(?:do not|don['’]t) know) (?:if|whether)\b)"
)
_OPENING = (
    r"\W*(?:(?:hi|hello|hey|thanks|ok|okay|yes|no|so|and|but|also|then|now|just|great"
    r"|(?:\w+ ){0,2}question(?=:))\b\W*+)*"
)
#: In form a request, but what follows is told.
_OPENS_TELLING = re.compile(
    _OPENING
    + r"(?:(?:please|kindly) )?(?:note|remember|(?:keep|bear) in mind|be aware|given)(?: that|[,:]) ",
    re.IGNORECASE,
)
_OPENING_WORDS = re.compile(_OPENING, re.IGNORECASE)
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
#: Or the tag that stands for one: "It ships on Monday, right".
_QUESTION_MARK = re.compile(r"(?:[?？؟]|, (?:right|correct|\w+n['’]t (?:it|they)))[\W_]*$")
#: Where a request gives way to a fact of the user's own: "I need help, my order number is 17."
_TURNS_TO_TELLING = re.compile(
    r"[,;—–] *+(?:(?:as|because|since) )?(?=(?:my|our) (?:\w+ ){1,3}(?:is|are|was|were|has|have)\b)",
    re.IGNORECASE,
)
_DOUBTS = re.compile(r"\b(?:confirm|verify|check|true|correct|right)\b", re.IGNORECASE)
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
    if telling := _OPENS_TELLING.match(sentence):
        sentence = sentence[telling.end() :]
    is_question = _QUESTION_MARK.search(sentence[-20:]) is not None
    if _OPENS_ASKING.match(sentence) or _is_command(sentence):
        return "" if is_question else _given_with(sentence)
    if turn := _TURNS_TO_ASKING.search(sentence) if is_question or _PLEASE.search(sentence) else None:
        return sentence[: turn.start()] + "."
    return "" if is_question or _PLEASE.search(sentence) else sentence


def _given_with(request: str) -> str:
    """In "Summarise this: …" the text after the colon is given. In "Confirm this: …" it is asked."""
    order, _, text = _OPENING_WORDS.sub("", request, count=1).partition(": ")
    if _DOUBTS.search(order):
        return ""
    turn = _TURNS_TO_TELLING.search(order)
    return text or (order[turn.end() :] if turn else "")


def _is_command(sentence: str) -> bool:
    command = _COMMAND.match(sentence)
    if command is None or command["verb"].lower() in FUNCTION_WORDS:
        return False
    if command["figure"]:
        # "Send 200 euros", but not "Order 17 is late".
        return _FINITE_VERB.search(sentence, command.end()) is None
    noun = command["noun"]
    return noun is None or not (noun.lower() in FUNCTION_WORDS or noun.endswith(("s", "ed")))
