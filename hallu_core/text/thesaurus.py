"""Common English words of like and of opposite meaning, written for this project.

The lists are short and take no account of a word's sense. They make an ordinary rewording look less new, and
catch the plainest reversals; the deep engine does both far better.
"""

import re
from collections import defaultdict
from functools import cache

from hallu_core.text.words import term_of

_ALIKE = """buy purchase acquire; begin start commence launch open initiate; end finish conclude complete
    stop cease; close shut; need require necessary mandatory compulsory obligatory; allow permit let
    authorize; ban prohibit forbid bar outlaw; help assist aid support; show demonstrate indicate reveal
    display; say state tell report announce mention note claim declare; ask request inquire; answer reply
    respond; get obtain receive gain earn; give provide offer supply deliver grant; use utilize employ apply;
    make create produce manufacture build construct develop generate; found establish form create; rise
    increase grow climb jump surge raise boost expand; fall decrease drop decline reduce cut shrink lower;
    big large huge major massive enormous vast; small little tiny minor slight; fast quick rapid swift
    speedy; cost price charge fee; cheap inexpensive affordable; expensive costly; customer client patron
    buyer shopper; guest visitor; staff employee worker personnel; company firm business corporation
    enterprise establishment; shop store; boss manager; doctor physician; medicine medication drug; illness
    disease sickness condition disorder; pain ache; car vehicle automobile; home house residence; child kid;
    man male; woman female; job work occupation; person individual; resident inhabitant; lawyer attorney;
    film movie; photo picture image; die kill perish; hurt injure wound harm damage; fix repair mend; change
    alter modify adjust; choose select pick; keep retain maintain store hold; hold contain accommodate; have
    own possess; include comprise contain consist feature; locate situate base headquarter; happen occur; try
    attempt; plan intend aim; want wish desire; think believe consider; like enjoy love; praise commend
    compliment; criticize complain condemn; refund reimburse repay; item goods product merchandise; send ship
    dispatch mail; pay spend; money cash fund; profit earnings income; revenue sales turnover; salary wage
    pay; contract agreement deal; approve accept endorse agree; reject refuse decline deny; cancel terminate;
    delay postpone defer; check verify confirm inspect; find discover detect identify; study research; result
    outcome finding; cause lead trigger; effect impact affect; problem issue trouble difficulty; method way
    approach technique; goal aim objective purpose target; part portion section piece component; type kind
    sort variety; area region zone; country nation; city town; road street; trip journey; meeting conference;
    talk speak discuss converse; write author pen; important significant crucial essential vital key; main
    primary principal chief; common frequent often; usually typically generally normally commonly; easy
    simple; hard difficult tough; safe secure; good great excellent amazing fantastic wonderful; bad poor
    terrible awful; friendly nice kind welcoming; happy glad pleased satisfied; angry upset; worry concern;
    rich wealthy; free complimentary; near close nearby; whole entire total; annual yearly; maximum limit
    max; minimum min; long length; duration period; high tall height; wide width; weigh weight; deep depth;
    atmosphere ambience; outdoor outside; indoor inside; reservation booking book reserve; rating score;
    remove eliminate delete; put place; mix combine blend stir; clean wash rinse; eat consume; avoid prevent;
    improve enhance better; recommend suggest advise propose; arrest detain; win victory beat defeat; leave
    depart exit quit resign; arrive reach; move relocate transfer; live reside; marry wed; name call title
    known; join enter; run operate manage; error mistake fault; right correct; new novel; fire blaze; phone
    telephone call; warranty guarantee; notice notification notify inform; delay late; qualify eligible;
    expect anticipate forecast; cover include; count include; collect gather; replace substitute; bill charge
    invoice; lend loan borrow; rival competitor; stay remain continue; tell notify inform;
    submit file lodge send; cap limit ceiling maximum; due payable owe; empty vacant
    unoccupied; rely depend; argue contend object; blame attribute; doubt question; admit acknowledge concede;
    seem appear; warn caution; stress emphasize highlight; promise commit pledge undertake; worry fear afraid;
    dismiss sack; pause suspend halt; expire lapse; lose forfeit; extend prolong; attend join; return
    resume; finish finalize; organize arrange; handle manage; watch monitor observe; assess evaluate review;
    edit amend revise change; erase wipe delete; disclose reveal; share distribute; exclude omit; consent
    permission approval; entitle eligible; responsible liable accountable; duty obligation responsibility;
    penalty fine; defect fault flaw; proof evidence; deadline cutoff; extra additional further; enough
    sufficient adequate; earlier prior previous; later subsequent; initial first original; last final; now
    current; immediately instantly promptly; mainly mostly largely chiefly primarily; likely probable
    probably; rear back; lawyer solicitor counsel; pupil student; bike bicycle cycle; premises property;
    pick collect; drink beverage; noisy loud; slow sluggish; sleepy drowsy; tired fatigue; hide conceal"""

_OPPOSITE = """rise increase grow climb jump surge raise boost expand gain up / fall decrease drop decline
    reduce cut shrink lower plunge down; high / low; more / less fewer; most / least; above over / below
    under; before / after; early / late later; win / lose; profit / lose; good / bad poor; positive /
    negative; large big / small; long / short; fast quick / slow; strong strengthen / weak weaken; hot warm /
    cold cool; cheap / expensive; easy / hard difficult; safe / dangerous unsafe; open / close shut; start
    begin / end stop finish; allow permit / ban prohibit forbid; accept approve agree / reject refuse deny
    decline disagree; include / exclude; import / export; enable / disable; success succeed pass / fail
    failure; support / oppose; improve / worsen deteriorate; mandatory require compulsory / optional
    voluntary; maximum / minimum; majority / minority; always / rarely seldom sometimes; often common /
    rarely rare seldom; all every / some few; north / south; east / west; inside indoor / outside outdoor;
    public / private; first / last; old / young new; guilty convict / innocent acquit; hire / fire dismiss;
    true / false; legal / illegal; possible / impossible; present / absent; permanent / temporary; male /
    female; man / woman; love like / hate dislike; praise / criticize; arrive / depart; surplus / deficit;
    must shall / may; upgrade / downgrade; morning / evening afternoon; benign / malignant; alive / die; free
    / paid; same similar / different; best / worst; full / empty; clean / dirty; add / remove; left / right;
    upper / lower; wet / dry; heavy / light; thick / thin; wide / narrow; tighten / loosen; ahead / behind;
    automatic automatically / manual manually; internal / external; gross / net; credit / debit; employer /
    employee; landlord / tenant; buyer / seller; ascend / descend; clockwise / anticlockwise
    counterclockwise; inbound / outbound; overestimate / underestimate; major / minor; mild / severe"""

#: Words that say no without a "not", so that "is banned" agrees with "is not allowed".
_DENYING = """lack fail refuse deny reject decline ban prohibit forbid prevent avoid exclude stop absent
    unavailable unknown unclear impossible hardly barely rarely seldom few little free non instead rather
    except closed optional unlikely illegal refrain miss only before until keep against unlike different
    exempt waive disable bar block outside off out await pending silent unless zero nil omit withdraw skip
    cancel drop remove withhold suspend ignore spare void end cease lose unchanged"""
_PREFIXED = re.compile(r"(?:un|in|ir|dis|non|im(?=[mp])|il(?=l))(.{4,})")


def key_of(word: str) -> str:
    """A word's term, or the word itself for a function word such as "before"."""
    return term_of(word) or word


def without_prefix(term: str) -> str | None:
    """The term without its negating prefix, if it has one: "avail" for "unavail"."""
    prefixed = _PREFIXED.match(term)
    return prefixed[1] if prefixed else None


@cache
def alike() -> dict[str, frozenset[str]]:
    groups = [[key_of(word) for word in group.split()] for group in _ALIKE.split(";")]
    return _table([(group, group) for group in groups])


@cache
def opposites() -> dict[str, frozenset[str]]:
    sides = [
        [[key_of(word) for word in side.split()] for side in pair.split("/")] for pair in _OPPOSITE.split(";")
    ]
    return _table(
        [(one, other) for first, second in sides for one, other in ((first, second), (second, first))]
    )


@cache
def denying() -> frozenset[str]:
    return frozenset(map(key_of, _DENYING.split()))


def _table(links: list[tuple[list[str], list[str]]]) -> dict[str, frozenset[str]]:
    table = defaultdict(set)
    for keys, linked in links:
        for key in keys:
            table[key].update(linked)
    return {key: frozenset(linked - {key}) for key, linked in table.items()}
