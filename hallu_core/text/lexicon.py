"""The closed classes of English words that the text layer reads by."""


def listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


#: Words that negate their clause. A few from other languages are here because a dropped "not" matters most.
NEGATIONS = listed(
    "no not never none neither nor nobody nothing nowhere cannot without unable "
    "dont doesnt didnt isnt arent wasnt werent cant wont "
    "nicht kein keine keinen keiner nie pas jamais aucun aucune nunca nao não niet geen inte ikke не нет"
)

FUNCTION_WORDS = NEGATIONS | listed(
    """a an the this that these those some any each every either both all such other another own same
    i me my mine myself we us our ours ourselves you your yours yourself he him his himself she her hers
    herself it its itself they them their theirs themselves who whom whose which what whatever whichever
    when where why how whether there here someone somebody something anyone anything
    am is are was were be been being have has had having do does did doing done
    can could may might must shall should will would ought ca wo
    and or but so yet if then than as because since although though while whereas unless until once
    of in on at by for from to with within into onto upon about over under between among through throughout
    during before after above below up down out off across along around against toward towards via per
    also too very just quite rather really even still only more most much many less least few several
    however therefore thus hence additionally furthermore moreover overall finally lastly meanwhile
    nevertheless nonetheless instead despite besides respectively etc eg ie s t ll ve re d m n"""
)

_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {
    **{word: value for value, word in enumerate(f"{_UNITS} sixteen seventeen eighteen nineteen".split())},
    **{word: 20 + 10 * place for place, word in enumerate(_TENS.split())},
}

_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
    fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
ORDINAL_WORDS = {word: value for value, word in enumerate(_ORDINALS.split(), 1)} | {"thirtieth": 30}

_MONTHS = "january february march april may june july august september october november december"
MONTHS = tuple(_MONTHS.split())
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")

_INFLECTIONS = """become became; begin began begun; break broke broken; bring brought; build built; buy
    bought; catch caught; choose chose chosen; come came; draw drew drawn; drink drank drunk; drive drove
    driven; eat ate eaten; fall fell fallen; feed fed; feel felt; fight fought; find found; flee fled; fly
    flew flown; forbid forbade forbidden; forget forgot forgotten; freeze froze frozen; get got gotten; give
    gave given; go went gone goes; grow grew grown; hear heard; hide hid hidden; hold held; keep kept; know
    knew known; lead led; leave left; lend lent; lose lost loss losses; make made; mean meant; meet met; pay
    paid; ride rode ridden; rise rose risen; run ran; say said; see saw seen; seek sought; sell sold; send
    sent; shoot shot; show shown; shrink shrank shrunk; sing sang sung; sink sank sunk; sit sat; sleep
    slept; speak spoke spoken; spend spent; stand stood; steal stole stolen; strike struck; take took taken;
    teach taught; tell told; think thought; throw threw thrown; understand understood; wear wore worn; win
    won; withdraw withdrew withdrawn; write wrote written; die death deaths dead; born birth; child
    children; man men; woman women; person people; foot feet; tooth teeth; mouse mice; wife wives; high
    higher highest; low lower lowest; large larger largest; small smaller smallest; big bigger biggest; long
    longer longest; short shorter shortest; old older oldest; young younger youngest; good better best; bad
    worse worst; fast faster fastest; slow slower slowest; cheap cheaper cheapest; strong stronger; weak
    weaker; early earlier; easy easier; license licence; defense defence; program programme; ambience
    ambiance; percent percentage; deliver delivery deliveries"""
#: Forms that the stemmer cannot bring together, each under the form that stands for it.
IRREGULAR = {form: group.split()[0] for group in _INFLECTIONS.split(";") for form in group.split()[1:]}
