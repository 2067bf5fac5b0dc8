"""Tells the parts of an answer that assert nothing: greetings, lead-ins, questions and refusals.

The patterns are English. They err towards checking: a sentence that also holds a fact stays a claim.
"""

import re

from hallu_core.text.lexicon import listed
from hallu_core.text.words import normalise, words

REFUSAL = "It says that the answer is not known."
PLEASANTRY = "It is a courtesy or general advice, with no fact to check."
LEAD_IN = "It only introduces what follows."
QUESTION = "It is a question."
HEADING = "It is a heading."
CODE = "It is code, which is not checked."
NO_WORDS = "It has no words to check."

_SOURCE = (
    r"(?:passages?|documents?|sources?|context|texts?|articles?|information|data|excerpts?|materials?|files?"
    r"|docs|documentation|records?|results|knowledge base)"
)
_TELL = (
    r"(?:mention|provid|specif|contain|includ|say|stat|discuss|address|cover|giv|offer|indicat|explain|describ"
    r"|list|detail|answer|clarif|tell|have (?:any |enough )?(?:information|details))"
)
_KNOW = (
    r"(?:find|locate|answer|provide|give|say|tell|determine|confirm|verify|help|assist|see|know|identify"
    r"|access|recall|offer|share|comment|speak|be sure|be certain)"
)
_GAP = r"(?: [\w,']+){0,3}?"
_REFUSAL = re.compile(
    rf"\b(?:(?:i|we)(?:'m|'re)?{_GAP} (?:\w+n't|cannot|not|unable){_GAP} {_KNOW}\b"
    rf"|i(?:'m| am)?{_GAP} (?:not (?:sure|certain|aware|familiar)|unsure|no (?:idea|way|information|knowledge))"
    rf"|(?:i|we) (?:do not|don't|did not|didn't) have{_GAP} (?:{_SOURCE}|access|details|answer|knowledge)"
    rf"|{_SOURCE}(?: \d| provided| given| above| available| you \w+| i have)? (?:\w+ ){{0,2}}?"
    rf"(?:(?:do|does|did)(?: not|n't)|fails? to|never)(?: \w+ly| seem to| appear to)? {_TELL}"
    rf"|(?:none|neither|nothing) (?:of|in) (?:the|these|your)(?: \w+)? {_SOURCE}"
    rf"|(?:no|not enough|insufficient|n't enough|n't any|not any)(?: \w+){{0,2}}? (?:information|mention|details)\b"
    rf"|(?:not|n't)(?: \w+ly)? (?:mentioned|specified|stated)\b"
    rf"|(?:not|n't|no){_GAP} (?:in|from|by) (?:the|these|your|any)(?: of the)?(?: \w+)? {_SOURCE}\b(?! [a-z])"
    rf"|{_SOURCE} (?:is|are) silent|{_SOURCE} says? nothing"
    r"|(?:unable|not possible|impossible|difficult) to (?:\w+ly )?(?:answer|determine|say|provide an? )"
    r"|(?:cannot|can't|can not) be (?:answered|determined)|(?:beyond|outside) (?:of )?my)"
    r"|^(?:unknown|n/a|not sure|no idea|no answer|unanswerable|unclear|(?:cannot|can't) (?:answer|say|tell))\W*$"
)
# After these words a sentence that began as a refusal goes on to assert something.
_GUESS = re.compile(
    r"\b(?:probably|presumably|most likely|i (?:think|believe|guess|suspect)|my (?:best )?guess"
    r"|(?:say|state|mention)s? that|because (?:it|he|she) (?:is|was))\b"
)
_COURTESY = re.compile(
    r"^(?:(?:i |we )?(?:really |do )?hope (?:this|that|it|these|the|you)|(?:please )?(?:let (?:me|us) know|feel free)"
    r"|(?:please )?(?:do not|don't) hesitate|thanks?(?: you)?(?: so much| very much)? for|as an ai"
    r"|if you(?:'d| would| have| need| want| can| could)? [^.]{0,90}?"
    r"(?:let me know|feel free|just ask|happy to|glad to|i can|i'll|i will|hesitate)"
    r"|(?:i'm|i am|i'd be|i would be|i'll be) (?:\w+ )?(?:happy|glad|here) to|i apologi[sz]e|my apologies"
    r"|(?:could|can|would) you|please (?:provide|share|clarify|rephrase))"
)
_REFERRAL = re.compile(
    r"^(?:please|i (?:would )?(?:recommend|suggest)|you (?:may|might|could|can|should)(?: want to| wish to)?)"
    r"(?: try)? (?:that you |you )?(?:consult|contact|check|ask|refer|reach|look|search|visit)"
)
_CHAT = listed(
    """hi hello hey dear greetings good great excellent interesting nice morning afternoon evening day question
    sure certainly course absolutely okay ok alright well thing thanks thank welcome sorry unfortunately
    apologies afraid happy glad help helps helped helpful hope luck enjoy cheers best kind regards wishes
    asking problem pleasure let let's see look take know goodbye bye oh wow"""
)
_FRAMING = listed(
    """based according given provided following follows follow passage passages document documents source sources
    context text article information data answer answers question summary summarize summarise overview brief
    briefly concise short quick key main points point details steps step found find say says list breakdown
    explanation response words word objective structured relevant findings facts conclusion note references
    include includes including ways tips instructions one need"""
)
_PRESENTING = re.compile(r"\b(?:here(?:'s| is| are)|below (?:is|are)|the following|as follows|these steps)\b")
_WORD_LIMIT = re.compile(
    r"\b(?:in|within|under|of) (?:\w+ )?\d+ words|\d+[- ]word\b|\b(?:passage|step|method|option)s? \d"
)
_FIGURE = re.compile(r"\d")
_LONGEST_ASIDE = 600


def why_no_claim(sentence: str) -> str | None:
    """Why this sentence asserts nothing, or None if it should be checked. It comes without Markdown marks."""
    if len(sentence) > _LONGEST_ASIDE:
        return None
    plain = normalise(sentence)
    found = words(plain)
    if not found:
        return NO_WORDS
    if plain.rstrip("\"') ").endswith(("?", "؟")) and not plain.endswith(('?"', "?'")):
        return QUESTION
    if refuses(plain):
        return REFUSAL
    content = {word.form for word in found if word.term}
    if (content <= _CHAT and content) or (_COURTESY.match(plain) and not _FIGURE.search(plain)):
        return PLEASANTRY
    if content and content <= _FRAMING | _CHAT:
        return LEAD_IN
    return LEAD_IN if _introduces(plain, len(content - _FRAMING - _CHAT)) else None


def refuses(plain: str) -> bool:
    """Whether normalised text says that it has no answer, and offers no guess."""
    return _REFUSAL.search(plain) is not None and not _GUESS.search(plain)


def refers_elsewhere(sentence: str) -> bool:
    """Whether it only says to ask someone else, as a refusal often goes on to do."""
    return _REFERRAL.match(normalise(sentence)) is not None and not _FIGURE.search(sentence)


def _introduces(plain: str, content_words: int) -> bool:
    """A lead-in that holds a figure or a relative clause asserts something, and is checked."""
    if _FIGURE.search(_WORD_LIMIT.sub("", plain)) or ", which " in plain or ", who " in plain:
        return False
    if plain.endswith(":"):
        return content_words <= 2 or _PRESENTING.search(plain) is not None
    return ":" not in plain and plain.startswith(("here is", "here's", "here are", "below is", "below are"))
