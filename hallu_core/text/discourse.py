"""The words with which an answer steers its reader: "That said,", "Bear in mind that", "Make sure you".

They stand at the head of a clause, and what the clause asserts is the same without them. They are English.
"""

import re

_STANCE = (
    r"(?:(?:most|more) )?(?:importantly|crucially|notably|interestingly|reassuringly|unfortunately"
    r"|fortunately|luckily|sadly|essentially|basically|specifically|separately|similarly|likewise"
    r"|alternatively|consequently|accordingly|conversely|practically|broadly|simply|briefly)"
    r"(?: speaking| put)?"
)
_LINK = (
    r"first(?:ly)?|second(?:ly)?|third(?:ly)?|next|plus|otherwise|fyi|again"
    r"|(?:that|that being|having) said(?: that)?|put (?:simply|another way|differently)|even so"
    r"|for (?:example|instance|context|reference|comparison|now)|as a (?:result|reminder)"
    r"|(?:by|in) (?:contrast|comparison)|on (?:top of (?:that|this)|balance|the whole)"
    r"|on (?:the|a) (?:(?:plus|bright|flip|positive|negative|practical) side|other hand|\w+ note)"
    r"|on the (?:up|down)side|going forward|given (?:all )?(?:this|that)"
    r"|in (?:(?:plain|simple|practical) (?:terms|words|english)|other words|practice|principle"
    r"|brief|essence|a nutshell"
    r"|th(?:at|is) case|the meantime|particular|fact)|to (?:be clear|sum up|summari[sz]e|recap|clarify)"
)
_POINT = (
    r"(?:the|one|another|a) (?:(?:main|key|one|only|big|good|bad|short|important) )?"
    r"(?:takeaway|point|catch|caveat|upshot|news|answer|thing|bottom line|downside|upside)"
    r"(?: here| to \w+)? is(?: that\b|:|,)"
)
_REMINDER = (
    r"(?:(?:just|also|please|do|but|and) )?(?:(?:bear|keep) in mind|be aware|remember|note)(?: that\b|,)"
    r"|(?:just |also |please )?(?:make|be) sure(?: to| that| you)\b"
    r"|it(?:['’]s| is) (?:also )?(?:worth \w+ing|important to \w+) that\b"
    r"|(?:this|that) means(?: that)?\b|that(?:['’]s| is) because\b"
)
_DOCUMENT = (
    r"(?:the|your|this) (?:\w+ )?(?:policy|contract|agreement|lease|report|notes?|guidance|guide|handbook"
    r"|manual|leaflet|letter|minutes|transcript|docs|documentation|terms|wording|records?|thread)"
)
_CREDIT = (
    rf"(?:according to|based on|under|per) {_DOCUMENT}(?=,)"
    rf"|{_DOCUMENT} (?:also |explicitly |clearly )?"
    r"(?:says?|states?|notes?|warns?|cautions?|indicates?|adds?|explains?|specif(?:y|ies)|makes? clear)"
    r"(?: that\b|(?= (?:the|an?|you|it|they)\b))|according to\b"
)
_STEERING = re.compile(rf" *+(?:(?:{_STANCE}|{_LINK})(?=,)|{_POINT}|{_REMINDER}|{_CREDIT}),?", re.IGNORECASE)


def steering_end(text: str, start: int = 0) -> int:
    """Where such words from `start` on end: at `start` if there are none, or nothing else."""
    end = start
    while found := _STEERING.match(text, end):
        end = found.end()
    return end if end > start and any(map(str.isalnum, text[end:])) else start
