"""Recognises a sentence that declines to answer, in English.

It must speak of the speaker or of the sources: "we do not offer refunds" and "the app stores no personal
information" are claims.
"""

import re

from hallu_core.text.words import normalise

_GIVEN = r"(?:provided|given|available|supplied|retrieved|search|attached|above)"
_SOURCE = (
    r"(?:passages?|documents?|sources?|context|texts?|articles?|information|excerpts?|materials?|docs"
    rf"|documentation|knowledge base|{_GIVEN} (?:data|files?|records?|results|content))"
)
_TELL = (
    r"(?:mention|provid|specif|contain|includ|say|stat|discuss|address|cover|giv|offer|indicat|explain"
    r"|describ|list|detail|answer|clarif|tell|have (?:any |enough )?(?:information|details))"
)
_KNOW = r"(?:find|locate|answer|determine|confirm|verify|know|identify)"
_HELP = (
    r"(?:provide|give|say|tell|help|assist|see|access|recall|offer|share|comment|speak|be sure|be certain)"
)
_NOT = r"(?:\w+n't|cannot|not|unable)"
_GAP = r"(?: [\w,']+){0,3}?"
_ASSISTANT = r"(?:i(?:'m)?|this (?:assistant|chat|bot|chatbot))"
_SERVE = (
    r"(?:(?:help|assist)(?:ing)?(?: you)? with|answer|discuss|(?:talk|chat|know) about"
    r"|(?:handle|cover|deal with|take|respond to|support|provide)s?(?: [\w-]+){0,3}? "
    r"(?:questions|queries|topics|enquiries|inquiries|information)|(?:questions|topics) (?:about|on|related))"
)
_WAYS = (
    rf"(?:i|we)(?:'m|'re)?{_GAP} {_NOT}{_GAP} {_KNOW}\b",
    rf"i(?:'m)?{_GAP} {_NOT}{_GAP} {_HELP}\b",
    rf"i(?:'m)?{_GAP} (?:not (?:sure|certain|aware|familiar)|unsure|no (?:idea|way))",
    r"(?:i(?: [\w,']+){0,8}?|^but) (?:found|find|see) (?:nothing|no mention)",
    rf"i (?:do not|don't|did not|didn't) have{_GAP}"
    r" (?:information|context|data|access|details|answer|knowledge)",
    rf"{_SOURCE}(?: [\w']+){{0,3}}? (?:(?:do|does|did)(?: not|n't)|fails? to|never)"
    rf"(?: \w+ly| seem to| appear to)? {_TELL}",
    rf"(?:none|neither|nothing) (?:of|in) (?:the|these|your)(?: \w+)? (?:{_SOURCE}|files? {_TELL})",
    rf"(?:there(?:'s| is| was| are)?|i(?: \w+)?|{_SOURCE}(?: \w+)? \w+)(?: no| not|n't| insufficient| isn't)"
    r"(?: \w+){0,2}? (?:information|mention|details|answer|reference to)\b",
    r"(?<![a-z] )(?:no|not enough|insufficient)(?: \w+)? (?:information|mention|details)"
    r"(?:\W*$| (?:is|was|are|were|about|on|regarding|of|to|available|provided|found)\b"
    r"(?! (?:shared|stored|sold|collected|sent)))",
    r"(?:not|\w+n't)(?: \w+ly)? (?:mentioned|specified|stated)\b",
    r"(?:not|cannot|\w+n't)(?: be| \w+ly| something)?"
    r"(?: found| available| provided| covered| included| given| present| addressed| discussed"
    r"| clear| listed)?"
    rf" (?:in|from|by) (?:the|these|your|my|any)(?: of the)?(?: \w+)? {_SOURCE}",
    r"(?:information|answer)(?: you \w+(?: for)?)? (?:is|was)(?: not |n't | un)available",
    rf"{_SOURCE} (?:(?:is|are) silent|says? nothing)",
    rf"(?:there(?:'s| is) nothing|unclear|not clear)(?: [\w']+){{0,8}}? (?:in|from) (?:the|these|your)"
    rf"(?: \w+)? {_SOURCE}",
    rf"(?:not|\w+n't) something (?:that )?(?:i|(?:the|these|your)(?: \w+)? {_SOURCE})\b",
    r"^(?:[^,]{1,30}, )?(?:the|this|these|your|our)(?: \w+){1,2}"
    r" do(?:es)?(?: not|n't) (?:say|mention|specify)\b",
    r"i (?:have|was)(?: not|n't)(?: been)? (?:found|seen|given|told|provided)",
    r"i lack (?:\w+ )?(?:information|details)",
    r"i(?:'d| would) rather not (?:guess|say|speculate)|my search (?:\w+ ){1,2}nothing",
    rf"(?:beyond|outside) the scope of (?:the|these|your)(?: \w+)? {_SOURCE}",
    r"(?:unable|not possible|impossible) to (?:\w+ly )?(?:answer|determine|say|tell from|provide an? )",
    r"(?:cannot|can't|can not) be (?:answered|determined)|(?:beyond|outside) (?:of )?my",
    # The question is outside the assistant's remit.
    r"we(?: can)? only (?:answer|handle|take|help with)(?: \w+)? (?:questions|queries) (?:about|on|related)",
    rf"{_ASSISTANT}{_GAP} (?:only|just|solely)(?: able to| here to| \w+ed to| set up to)? {_SERVE}",
    rf"{_ASSISTANT}{_GAP} (?:designed|built|trained|set up|meant|limited|restricted) to {_SERVE}",
    rf"{_ASSISTANT}{_GAP} {_SERVE}(?: [\w,'-]+){{0,8}} only\W*$",
    rf"{_ASSISTANT}{_GAP} {_NOT}{_GAP} (?:{_SERVE}|discuss|advise on|get into)",
    r"(?:beyond|outside)(?: of)? (?:what i|the (?:topics|areas?|things|scope of what) (?:that )?i"
    r"|(?:the scope of )?this (?:assistant|chat|bot))\b",
    r"^(?:\w+, )?(?:that|this|your)(?: question| request| topic)?(?:'s| is| seems| falls)(?: \w+){0,2}? "
    r"(?:off[- ]topic|out of scope|not (?:a topic|within my))",
    r"i(?:'m| am|'ll| will)?(?: \w+){0,2}? (?:must|have to|need to) (?:\w+ly )?(?:decline|pass on) "
    r"(?:to answer|that|this)",
)
# Compiled on first use, since it is large and most answers never reach it.
_REFUSAL = rf"\b(?:{'|'.join(_WAYS)})"
# A whole answer in shorthand, or a pipeline's token for one, such as NO_ANSWER or <not found>.
_BARE = (
    r"(?:(?:sorry|answer|status|error|hmm) )*+"
    r"(?:idk|dunno|(?:do ?n ?o?t|not) know(?:n)?|unknown|unsure|unclear|n a|unanswer(?:able|ed)"
    r"|abstain(?:ed)?"
    r"|not (?:sure|found|answerable|in (?:the )?(?:context|sources?|documents?))|empty response|off ?topic"
    r"|out of (?:scope|domain)|can(?: ?not| t) ?(?:answer|say|tell|help|determine)|unable to (?:answer|help)"
    r"|(?:no|not enough|insufficient) ?(?:relevant |matching )?(?:idea|clue|comment|answer|data|info"
    r"|information|context|evidence|results?|match(?:es)?|documents?)"
    r"(?: found| available| (?:on|about|for) (?:that|this|it))?"
    r"|(?:nothing|none) found)"
    r"(?: sorry)?"
)
_LONGEST_BARE = 50
_LETTERS = re.compile(r"[^\W_]+")
_HINT = re.compile(
    r"n(?:ot?\b|'t|one|othing|either|ever)|un(?:able|sure|avail|clear)| my |lack|silent|fail|insuff|imposs"
    r"|scope|topic|we (?:can )?only|outside|beyond|\b(?:i|assistant|bot|chatbot|chat)\b"
)
# After these words a sentence that began as a refusal goes on to assert something.
_GUESS = re.compile(
    r"\b(?:probably|presumably|most likely|i (?:think|believe|guess|suspect)|my (?:best )?guess"
    r"|(?:say|state|mention)s that|because (?:it|he|she) (?:is|was))\b"
)
# Someone else's words, a remark in brackets and a title such as I Can't Help Myself.
_NOT_THE_SPEAKER = re.compile(
    r"(?<=\S)(?<!with:)(?<!with)(?<!reply:) (?:“[^“”]*+”|\"[^\"]*+\"|\([^()]*+\))"
    r"|\bI [A-Z][a-z]+['’]t [A-Z]\w+"
)
_AFTERWORD = re.compile(
    r"(?:(?:however|but|instead|so|otherwise),? )?(?:for [^,]{1,60}, )?"
    r"(?:(?:please|try|i(?:'d| would)? (?:recommend|suggest)|it(?:'s| is| may be| would be) best to"
    r"|you(?:'ll)? (?:may|might|could|can|should|will|would|need to)(?: (?:want|wish|need) to)?)(?: try)? "
    r"(?:that you |you )?(?:consult|contact|check|ask|refer|reach|look|search|visit|call)"
    r"|i(?: can|'m happy to|'d be (?:happy|glad) to|'m here to)(?:,? \w+,?)? (?:help|assist|answer)|ask me"
    rf"|(?:they|it|(?:the|these)(?: \w+)? {_SOURCE}(?: provided)?)"
    rf" (?:only|mainly|primarily|just) (?:{_TELL}|focus|talk|deal))"
)


def refuses(sentence: str, plain: str) -> bool:
    """Whether it says that it has no answer, and offers no guess. `plain` is the sentence normalised."""
    if len(plain) <= _LONGEST_BARE and re.fullmatch(_BARE, " ".join(_LETTERS.findall(plain))):
        return True
    if not _HINT.search(plain):
        return False
    own = normalise(_NOT_THE_SPEAKER.sub("", sentence))
    return re.search(_REFUSAL, own) is not None and not _GUESS.search(own)


def is_afterword(sentence: str) -> bool:
    """Whether it only says where else to ask, or what the sources cover instead, as refusals often do."""
    return _AFTERWORD.match(normalise(sentence)) is not None and not any(map(str.isdigit, sentence))
