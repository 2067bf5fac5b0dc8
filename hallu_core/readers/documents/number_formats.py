"""A cell's value as its number format shows it (ECMA-376, 18.8.31), with English names and separators."""

import calendar
import operator
import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"?|\\(?P<escaped>.)|(?P<padding>[_*].)|\[\$(?P<currency>[^\]-]*)[^\]]*\]'
    r"|\[(?P<condition>[<>=]{1,2} ?-?\d+\.?\d*)\]"
    r"|(?P<code>\[(?:h+|m+|s+)\]|general|am/pm|a/p|e[-+]|y+|m+|d+|h+|s+|[0#?.,%/@;])"
    r"|(?P<colour>\[[^\]]*\])|(?P<plain>.)",
    re.IGNORECASE | re.DOTALL,
)
_TESTS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
_PLACES = ("0", "#", "?")
_ACCOUNTING = ('_("$"* #,##0.00_)', '_("$"* \\(#,##0.00\\)', '_("$"* "-"??_)', "_(@_)")
#: Excel shows its built-in dates in the order of the reader's own country, and openpyxl spells the built-in
#: accounting format without the semicolons between its sections.
_BUILT_IN = {
    "mm-dd-yy": "yyyy-mm-dd",
    "m/d/yy h:mm": "yyyy-mm-dd hh:mm",
    "".join(_ACCOUNTING): ";".join(_ACCOUNTING),
}
_LONGEST_FORMAT = 255
_EPOCH = datetime(1899, 12, 30)
_LAST_SECOND = (datetime.max - _EPOCH) // timedelta(seconds=1)
_EXACT = Context(prec=1000, rounding=ROUND_HALF_UP)


class _Token(NamedTuple):
    text: str
    #: In lower case; empty for literal text, such as a quoted "%".
    code: str = ""


class _Section(NamedTuple):
    tokens: list[_Token]
    condition: list[str]


def shown_value(value: object, number_format: str) -> str:
    sections = _sections(_BUILT_IN.get(number_format, number_format)[:_LONGEST_FORMAT])
    if value is None or isinstance(value, bool):
        return "" if value is None else str(value).upper()
    if isinstance(value, date | time | timedelta):
        return _moment(_since_epoch(value), sections[0].tokens)
    if not isinstance(value, int | float) or not abs(value) < 1e308:
        return str(value)
    tokens, signed = _section_for(value, sections)
    if any(token.code[:1] in ("y", "m", "d", "h", "s", "[") for token in tokens) and 0 <= value < 2_958_466:
        return _moment(timedelta(days=value), tokens)
    text = " ".join(_number(Decimal(f"{abs(value):.15g}"), tokens).split())
    return f"-{text}" if signed and value < 0 and re.search("[1-9]", text) else text


@lru_cache(maxsize=512)
def _sections(number_format: str) -> list[_Section]:
    """For positive numbers, negative numbers, zero and text."""
    sections = [_Section([], [])]
    for found in _TOKEN.finditer(number_format or "General"):
        kind = found.lastgroup or "plain"
        if found["code"] == ";":
            sections.append(_Section([], []))
        elif kind == "condition":
            sections[-1].condition.extend(re.findall(r"[<>=]+|-?[\d.]+", found[kind]))
        elif kind not in ("padding", "colour"):
            sections[-1].tokens.append(_Token(found[kind], found[kind].lower() if kind == "code" else ""))
    return sections


def _section_for(value: float, sections: list[_Section]) -> tuple[list[_Token], bool]:
    """The section, and whether a minus is to be put before it. One for negative numbers has its own."""
    numeric = [each for each in sections[:3] if _Token("@", "@") not in each.tokens] or sections[:1]
    if any(each.condition for each in numeric):
        met = (each for each in numeric if _meets(value, each.condition))
        tokens = next(met, numeric[-1]).tokens
        return tokens, not any(token.text in ("-", "(") for token in tokens[:2])
    at = 1 if value < 0 else 2 if value == 0 else 0
    if at >= len(numeric):
        return numeric[0].tokens, True
    # Where only its colour shows a number to be negative, the minus must.
    return numeric[at].tokens, at == 1 and numeric[1].tokens == numeric[0].tokens


def _meets(value: float, condition: list[str]) -> bool:
    return not condition or bool(_TESTS.get(condition[0], operator.ne)(value, float(condition[1])))


def _number(value: Decimal, tokens: list[_Token]) -> str:
    codes = [token.code for token in tokens]
    places = [at for at, code in enumerate(codes) if code in _PLACES]
    if not places:
        return "".join(
            f"{value.normalize():f}" if code in ("general", "@") else text for text, code in tokens
        )
    value *= 100 ** codes.count("%")
    if "/" in codes[places[0] : places[-1] + 2]:
        return _fraction(value, tokens, places[0], codes.index("/", places[0]))
    marker = next((at for at, code in enumerate(codes) if code in ("e+", "e-")), None)
    if marker is None:
        return _fixed(value, tokens)
    whole = max(sum(at < (*codes[:marker], ".").index(".") for at in places), 1)
    power = value.adjusted() // whole * whole if value else 0
    sign = "-" if power < 0 else "+"
    mantissa = _fixed(value.scaleb(-power), tokens[:marker])
    return f"{mantissa}E{sign}{_fixed(Decimal(abs(power)), tokens[marker + 1 :])}"


def _fixed(value: Decimal, tokens: list[_Token]) -> str:
    codes = [token.code for token in tokens]
    point = codes.index(".") if "." in codes else len(codes)
    shape = "".join("0" if code in _PLACES else code if code in (",", ".") else " " for code in codes)
    # A comma between digits groups thousands. Each one after the last digit divides by a thousand.
    value = value.scaleb(-3 * sum(map(len, re.findall(r"(?<=0),+(?![,0])", shape))))
    decimals = [code for code in codes[point:] if code in _PLACES]
    rounded = value.quantize(Decimal(1).scaleb(-len(decimals)), context=_EXACT)
    whole, _, fraction = f"{rounded:f}".partition(".")
    fraction = fraction.rstrip("0").ljust(decimals.count("0"), "0")
    whole = whole.lstrip("0").zfill(codes[:point].count("0"))
    if re.search("0,+0", shape[:point]):
        whole = re.sub(r"(?<=\d)(?=(?:\d{3})+$)", ",", whole)
    backwards = [_Token(text[::-1], code) for text, code in reversed(tokens[:point])]
    return (
        _filled(backwards, whole[::-1])[::-1] + "." * bool(fraction) + _filled(tokens[point + 1 :], fraction)
    )


def _filled(tokens: list[_Token], digits: str) -> str:
    """A digit for each place, and all that are left for the last."""
    last = max((at for at, token in enumerate(tokens) if token.code in _PLACES), default=-1)
    pieces = [digits] if last < 0 else []
    for at, (text, code) in enumerate(tokens):
        if code in _PLACES:
            taken = len(digits) if at == last else 1
            pieces.append(digits[:taken])
            digits = digits[taken:]
        elif code != ",":
            pieces.append(text)
    return "".join(pieces)


def _fraction(value: Decimal, tokens: list[_Token], first: int, bar: int) -> str:
    below = "".join(token.text for token in tokens[bar + 1 :])
    shape = re.match(r"[1-9]\d*|[?#0]*", below)
    over = shape[0] if shape else ""
    whole = int(value) if any(not token.code for token in tokens[first:bar]) else 0
    rest = Fraction(value - whole)
    if over.isdigit() and int(over):
        top, bottom = round(rest * int(over)), int(over)
    else:
        top, bottom = rest.limit_denominator(10 ** max(len(over), 1) - 1).as_integer_ratio()
    text = str(whole + top // bottom) if top % bottom == 0 else f"{whole or ''} {top}/{bottom}".strip()
    return "".join(token.text for token in tokens[:first]) + text + below[len(over) :]


def _since_epoch(value: date | time | timedelta) -> timedelta:
    if isinstance(value, timedelta | datetime):
        return value - _EPOCH if isinstance(value, datetime) else value
    whole = datetime.combine(value, time()) if isinstance(value, date) else datetime.combine(_EPOCH, value)
    return whole.replace(tzinfo=None) - _EPOCH


def _moment(elapsed: timedelta, tokens: list[_Token]) -> str:
    places = min(sum(token.code == "0" for token in tokens), 3)
    seconds, fraction = divmod(round(elapsed.total_seconds() * 10**places), 10**places)
    seconds, decimals = min(seconds, _LAST_SECOND), iter(str(fraction).zfill(places))
    moment = _EPOCH + timedelta(seconds=seconds)
    units = [token.code.lstrip("[")[:1] for token in tokens if token.code.lstrip("[")[:1].isalpha()]
    if not set(units) & set("ymdhs"):
        return str(moment.date() if moment.time() == time() else moment)
    pieces, shown = [], set()
    around = iter(zip(["", *units], [*units[1:], ""], strict=False))
    for text, code in tokens:
        if not code.lstrip("[")[:1].isalpha():
            pieces.append(next(decimals, text) if code == "0" else text)
            continue
        before, after = next(around)
        # Beside hours or seconds, "m" is minutes.
        code = "n" * len(code) if code in ("m", "mm") and (before == "h" or after == "s") else code
        pieces.append(_unit(code, moment, seconds, twelve_hours="a" in units))
        shown.add(code)
    return "".join(pieces).strip() + _spelled_out(moment, shown, units[0] == "y")


def _unit(code: str, moment: datetime, seconds: int, twelve_hours: bool) -> str:
    if code.startswith("["):
        return str(int(seconds / {"h": 3600, "m": 60, "s": 1}[code[1]])).zfill(len(code) - 2)
    if code[0] == "y":
        return str(moment.year)[-2 if len(code) <= 2 else 0 :]
    if code[0] in "md" and len(code) > 2:
        name = calendar.month_name[moment.month] if code[0] == "m" else calendar.day_name[moment.weekday()]
        return name if len(code) == 4 else name[:3]
    if code[0] not in "mdhns":
        return ("AM" if moment.hour < 12 else "PM") if code[0] == "a" else ""
    hour = (moment.hour - 1) % 12 + 1 if twelve_hours else moment.hour
    values = {"m": moment.month, "d": moment.day, "h": hour, "n": moment.minute, "s": moment.second}
    return str(values[code[0]]).zfill(min(len(code), 2))


def _spelled_out(moment: datetime, shown: set[str], year_first: bool) -> str:
    """The cell knows which date "03/04/25" or "Mar-25" is, and its text alone would not."""
    has_day, in_digits = bool(shown & {"d", "dd"}), bool(shown & {"m", "mm"})
    either_way = has_day and in_digits and moment.day <= 12 and moment.day != moment.month and not year_first
    if not either_way and not ("yy" in shown and any(code[0] == "m" for code in shown)):
        return ""
    day = f"{moment.day} " if has_day else ""
    year = f" {moment.year}" if any(code[0] == "y" for code in shown) else ""
    return f" ({day}{calendar.month_name[moment.month]}{year})"
