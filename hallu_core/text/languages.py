"""Tells a sentence in another European language by its function words, so that they do not count as content.

Many of them are content words in English ("die", "war", "pour"), so they count only in such a sentence.
"""

from collections.abc import Sequence

from hallu_core.text.lexicon import FUNCTION_WORDS, listed

#: Without accents, as the forms of words are.
FUNCTION_WORDS_OF = {
    "German": listed(
        """der die das den dem des ein eine einen einem einer eines und oder aber ist sind war waren wird
        werden wurde wurden hat haben kann konnen muss mussen fur von vom mit bei auf aus nach zu zum zur im
        in am an bis uber um als auch dass sie er es wir ich sich ihr ihre"""
    ),
    "French": listed(
        """le la les un une des du de et ou mais est sont etait ete a ont au aux en dans pour par sur avec
        que qui ce cet cette ces il elle ils elles nous vous se son sa ses leur votre peut doit"""
    ),
    "Spanish": listed(
        """el la los las un una de del y o pero es son fue era esta estan ha han a al en para por con que
        este estos se su sus lo le puede debe"""
    ),
    "Italian": listed(
        """il lo la i gli le un una di del della dei delle e o ma sono era ha hanno a al alla in nel nella
        per da dal con che si suo sua puo deve"""
    ),
    "Portuguese": listed(
        """o a os as um uma de do da dos das e ou mas sao foi era esta tem ao em na nos nas para por pelo
        pela com que se seu sua pode deve"""
    ),
    "Dutch": listed(
        """de het een en of maar is zijn was werd wordt worden heeft hebben kan moet voor van met bij op uit
        naar te in aan tot om als ook dat die deze je u ze"""
    ),
}
_FOREIGN = frozenset[str]().union(*FUNCTION_WORDS_OF.values()) - FUNCTION_WORDS


def language_of(forms: Sequence[str]) -> str | None:
    """The language that has more of these words than English has, if one does."""
    foreign = _FOREIGN.intersection(forms)
    if len(foreign) < 2:
        return None
    every = frozenset(forms)
    language = max(FUNCTION_WORDS_OF, key=lambda name: len(FUNCTION_WORDS_OF[name] & every))
    return language if len(FUNCTION_WORDS_OF[language] & every) > len(FUNCTION_WORDS & every) + 1 else None
