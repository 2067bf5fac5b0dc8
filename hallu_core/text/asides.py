"""Tells the parts of an answer that assert nothing: greetings, disclaimers, lead-ins, questions and refusals.

The patterns are English. They err towards checking: a sentence that also holds a fact stays a claim.
"""

import re

from hallu_core.text.disclaimers import disclaims
from hallu_core.text.lexicon import FUNCTION_WORDS, listed
from hallu_core.text.refusals import refuses
from hallu_core.text.words import normalise

REFUSAL = "It says that the answer is not known."
PLEASANTRY = "It is a courtesy, with no fact to check."
CHAT = "It speaks of the conversation itself, with no fact to check."
DISCLAIMER = "It is a disclaimer, with no fact to check."
CITATION = "It only cites a source."
LEAD_IN = "It only introduces what follows."
QUESTION = "It is a question."
HEADING = "It is a heading."
CODE = "It is code, which is not checked."
REASONING = "It is the model’s reasoning, which is not its answer."
NO_WORDS = "It has no words to check."

_COURTESY = re.compile(
    r"(?:i |we )?(?:really |do )?hope(?:fully)? (?:this|that|it|these|the|you)"
    r"|(?:please |just )?(?:let (?:me|us) know|feel free|(?:do not|don't) hesitate)"
    r"|thanks?(?: you)?(?: so much| very much)? for|as an ai|i apologi[sz]e|my apologies"
    r"|(?:if|should) (?:you|there)[^.]{0,120}?"
    r"(?:let me know|feel free|just ask|happy to|glad to|i can|i'll|i will|hesitate)"
    r"|(?:i'm|i am|i'd be|i would be|i'll be) (?:\w+ )?(?:happy|glad|here) to"
    r"|(?:hi|hello|hey|dear)(?: [\w.]+){1,2}[,!]$|(?:(?:kind|best|warm) regards|sincerely)\b.{0,40}$"
    r"|(?:thanks again|good luck|enjoy your|nice to|happy to|glad to|that's (?:all|it)\W*$)"
    r"|(?:please )?(?:reach out|get in touch|ask) (?:again )?if"
    r"|i(?:'ve| have)? (?:checked|looked|reviewed|searched|read)(?: \w+)? (?:the|your) \w+(?: for you)?\W*$"
    r"|(?:just |give me )?(?:one|a) moment|(?:please )?(?:bear with me|hold on|hold)\W*$|please wait\W*$"
    r"|(?:please )?(?:try again(?: later| in a (?:moment|while))?|contact (?:our )?support)\W*$"
    r"|(?:i'm|i am|we're|we are) (?:\w+ )?sorry (?:about|for|to hear)|i (?:\w+ly )?understand (?:your|how)"
    r"|please (?:provide|share|give) (?:me|more|additional|further)|please (?:clarify|rephrase)"
    r"|(?:let me|let's|i'll|i will) (?:\w+ )?(?:explain|summari[sz]e|break|walk|help|check|look|go through)"
)
_CHAT = listed(
    """hi hello hey dear greetings good great excellent interesting nice wonderful lovely morning afternoon
    evening day question sure certainly course absolutely definitely okay ok alright well thing thanks
    thank welcome sorry unfortunately apologies afraid happy glad help helps helped helpful hope luck enjoy
    cheers best kind regards wishes asking asked problem pleasure let see look take know goodbye bye oh
    wow got understood care congratulations"""
)
_FRAMING = listed(
    """based according given provided following follows follow passage passages document documents source
    sources context text article information data answer answers question summary summarize summarise overview
    brief briefly concise short quick key main points point details steps step found find say says list
    breakdown explanation response words word relevant findings facts conclusion note references include
    includes including ways tips instructions need takeaways caveat caveats"""
)
_PRESENTING = re.compile(
    r"\b(?:here(?:'s| is| are)|this is what|below (?:is|are)|(?:these|following) steps)\b"
)
_NUMBERING = re.compile(r"\d+[- ]words?\b|\b(?:passage|source|step|method|option)s? \d+")
_ASSERTING = re.compile(r"\d|, (?:which|who) |\bwhy\b")
_FINITE = re.compile(r"\b(?:is|are|was|were|has|have|had) (?!as follows|the following)\w")
_FORM = re.compile(r"\w+")
_LONGEST_ASIDE = 600
_LONGEST_CHAT = 16


def why_no_claim(sentence: str) -> str | None:
    """Why this sentence, without its Markdown marks, asserts nothing; None if it should be checked."""
    if not any(map(str.isalnum, sentence)):
        return NO_WORDS
    if len(sentence) > _LONGEST_ASIDE:
        return None
    plain = normalise(sentence)
    if plain.rstrip(")").endswith(("?", "؟", "?!")):
        return QUESTION
    if refuses(sentence, plain):
        return REFUSAL
    if disclaims(plain):
        return DISCLAIMER
    if plain.count(" ") > _LONGEST_CHAT and not (
        plain.endswith(":") or _COURTESY.match(plain) or _PRESENTING.match(plain)
    ):
        return None
    content = set(_FORM.findall(_NUMBERING.sub("step", plain))) - FUNCTION_WORDS
    if (content and content <= _CHAT) or (_COURTESY.match(plain) and not any(map(str.isdigit, plain))):
        return PLEASANTRY
    telling = len(content - _FRAMING - _CHAT)
    return LEAD_IN if (content and not telling) or _introduces(plain, telling) else None


def _introduces(plain: str, telling_words: int) -> bool:
    """A lead-in with a figure, a relative clause or a statement of its own asserts something."""
    if not plain.endswith(":") and (":" in plain or not _PRESENTING.match(plain)):
        return False
    if _ASSERTING.search(_NUMBERING.sub("", plain)):
        return False
    return _PRESENTING.search(plain) is not None or (telling_words <= 3 and not _FINITE.search(plain))
