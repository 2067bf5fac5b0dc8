"""Recognises a sentence that only disclaims: it is no advice, may be wrong, or needs a professional's eye.

The patterns are English. A sentence with a figure, or with words of its own subject, stays a claim.
"""

import re

from hallu_core.text.lexicon import FUNCTION_WORDS, NEGATIONS, listed

_PROFESSIONAL = (
    r"(?:lawyer|attorney|solicitor|counsel|doctor|physician|gp|clinician|pharmacist|vet(?:erinarian)?"
    r"|accountant|advis[eo]r|professional|expert|specialist|planner|healthcare provider)s?\b"
)
_DISCLAIMS = (
    r"(?:\b(?:this|it|that|i|above)\b.{0,40}?(?:not|n't)|^\W*(?:but |and )?not|\bnothing|\bnone)"
    r"(?: [\w']+){0,6}? (?:legal|medical|financial|tax|investment|professional)"
    r"(?:,? [a-z]+){0,4}? (?:advice|opinion|guidance)"
    rf"|\bi(?:'m| am) not (?:an? |your )(?:\w+ ){{0,2}}{_PROFESSIONAL}"
    r"|(?:not an?|no) (?:substitute|replacement) for (?:\w+ ){0,3}(?:advice|guidance|judge?ment|care)"
    r"|\bi(?:'m| am) (?:just |only )?an? (?:\w+ ){0,2}(?:ai|assistant|chatbot|language model)\b"
    r"|(?:for )?(?:general|informational|information|educational)(?: \w+){0,2} only\b"
    r"|\b(?:this|the above) is (?:just |only )?(?:for )?general (?:information|guidance)"
    r"|\b(?:i|ai|this (?:answer|summary|response)) (?:may|might|could|can) "
    r"(?:be (?:wrong|mistaken|inaccurate|incomplete)|(?:make|contain) (?:mistakes|errors)|have missed)"
    r"|(?:information|details|this) (?:may|might|could) (?:be (?:out of date|outdated)|have changed)"
    r"|\bai-generated|\bmy (?:knowledge|training) (?:cut-?off|data)"
)
_REFERS = (
    r"^\W*(?:always|please) (?:verify|confirm|double-check)\b|"
    rf"\b(?:consult|check|ask|speak|talk|confirm|verify|seek|discuss|run|hav|get)\w*\b.{{0,60}}?"
    rf"\b(?:{_PROFESSIONAL}|(?:legal|medical|financial|tax) advice)"
    r"|\b(?:double-check|verify|confirm|check|review|refer to)\w*\b.{0,60}?"
    r"\b(?:(?:original|official) (?:document|source|text)"
    r"|important (?:info|detail|figure|fact)|before relying)"
)
_HINT = re.compile(
    rf"\b(?:advice|opinion|guidance|substitute|informational|general|educational|ai\b|original|official"
    r"|assistant|chatbot|language model|verify|confirm|double-check"
    r"|important|relying|i (?:may|might|could|can)|changed|outdated|of date"
    rf"|my (?:know|train)|{_PROFESSIONAL})"
)
_OWN_WORDS = listed(
    """please note disclaimer always best worth wise idea good sensible advisable recommend recommended
    suggest consider want like need sure safe certain advice guidance opinion legal medical financial tax
    investment professional professionals qualified licensed registered independent healthcare health care
    provider lawyer attorney solicitor counsel doctor physician gp clinician pharmacist vet veterinarian
    accountant adviser advisor expert specialist planner consult consulting check checking double ask asking
    speak speaking talk talking confirm confirming verify verifying seek seeking discuss review reviewed
    reviewing refer run past get getting look specific particular personal personalised personalized
    tailored individual situation circumstances case questions concerns doubt unsure make making take taking
    decision decisions action acting rely relying original official document documents source sources text
    important information info details figures facts general informational educational purposes purpose
    intended constitute constitutes substitute replacement provided given answer summary response ai
    generated wrong mistaken mistakes errors contain inaccurate incomplete missed date outdated changed keep
    mind remember treat taken considered based isn doesn shouldn don"""
)
_OBLIGES = NEGATIONS | listed("must required shall t")
_FORM = re.compile(r"[a-z]+")


def may_disclaim(sentence: str) -> bool:
    """A quick test that most sentences fail."""
    return _HINT.search(sentence.lower().replace("’", "'")) is not None


def disclaims(plain: str) -> bool:
    """`plain` is the sentence normalised."""
    if not may_disclaim(plain) or any(map(str.isdigit, plain)):
        return False
    forms = set(_FORM.findall(plain))
    telling = len(forms - FUNCTION_WORDS - _OWN_WORDS)
    if re.search(_DISCLAIMS, plain):
        return telling <= 3
    # "You must ask a doctor" and "you need not" say what the rule is.
    return telling <= 1 and forms.isdisjoint(_OBLIGES) and re.search(_REFERS, plain) is not None
