"""Units and currencies, each as a dimension and its size in that dimension's base unit.

The factors are the exact definitions of the SI brochure and the 1959 international yard and pound; cups,
pints and gallons are the US ones. Money is never converted: each currency is a dimension of its own.
"""

from typing import NamedTuple


class Unit(NamedTuple):
    dimension: str
    size: float = 1.0
    #: Added after scaling; only temperatures have one.
    offset: float = 0.0


# A name that ends in "+" also takes a plural s. An underscore stands for a space.
_SIZES = {
    "length": "1e-9 nm nanometre+ nanometer+; 1e-6 μm micron+ micrometre+ micrometer+; 1e-3 mm millimetre+ "
    "millimeter+ 毫米; 0.01 cm centimetre+ centimeter+ 厘米; 1 m metre+ meter+ 米; 1000 km+ kilometre+ "
    "kilometer+ 公里 千米 км; 0.0254 inch inches; 0.3048 ft foot feet; 0.9144 yd+ yard+; 1609.344 mi mile+",
    "mass": "1e-6 μg ug mcg microgram+; 1e-3 mg milligram+ milligramme+ 毫克 мг; 1 g gram+ gramme+ 克; "
    "1000 kg+ kilo+ kilogram+ kilogramme+ 公斤 千克 кг; 1e6 tonne+ ton+ metric_ton+ 吨; 1e9 kt; "
    "28.349523125 oz ounce+; 453.59237 lb+ pound+",
    "volume": "1e-3 ml cc millilitre+ milliliter+ 毫升; 0.01 cl centilitre+; 0.1 dl; 1 l litre+ liter+ 升; "
    "1000 m3 cubic_metre+ cubic_meter+; 0.00492892159375 tsp teaspoon+; 0.01478676478125 tbsp tablespoon+; "
    "0.0295735295625 fl_oz fluid_ounce+; 0.2365882365 cup+; 0.473176473 pint+; 0.946352946 quart+; "
    "3.785411784 gal gallon+",
    "area": "1 m2 sqm sq_m square_metre+ square_meter+; 1e6 km2 sq_km square_kilometre+ square_kilometer+; "
    "1e4 ha hectare+; 4046.8564224 acre+; 0.09290304 sq_ft square_foot square_feet; "
    "2589988.110336 sq_mi square_mile+",
    # A month is a twelfth of a year of 365.25 days, so "30 days" is near "a month" and no more.
    "duration": "1e-3 ms millisecond+; 1 sec+ second+ 秒; 60 min+ minute+ 分钟; 3600 h hr+ hour+ 小时; "
    "86400 day+ 天; 604800 wk+ week+; 1209600 fortnight+; 2629800 month+ 个月; 31557600 yr+ year+; "
    "315576000 decade+; 3155760000 century centuries",
    "speed": "3.6 m/s metres_per_second meters_per_second; 1 km/h kph kmh kilometres_per_hour "
    "kilometers_per_hour; 1.609344 mph miles_per_hour miles_an_hour; 1.852 knot+",
    "data": "1 byte+; 1e3 kb kilobyte+; 1e6 mb megabyte+; 1e9 gb gigabyte+; 1e12 tb terabyte+",
    "data rate": "1e3 kbps; 1e6 mbps; 1e9 gbps",
    "frequency": "1 hz hertz; 1e3 khz; 1e6 mhz megahertz; 1e9 ghz gigahertz",
    "power": "1 w watt+; 1e3 kw kilowatt+; 1e6 mw megawatt+; 1e9 gw gigawatt+",
    "energy": "1 wh; 1e3 kwh kilowatt_hour+; 1e6 mwh megawatt_hour+; 1e9 gwh gigawatt_hour+",
    "food energy": "1 kcal calorie+ kilocalorie+",
    "voltage": "1 volt+; 1e3 kv kilovolt+",
    "charge": "1 mah",
    "pressure": "1 pa pascal+; 100 hpa mbar millibar+; 1e3 kpa; 6894.757293168 psi; 133.322387415 mmhg mm_hg",
    "percent": "1 % percent per_cent pct",
    "percentage points": "1 pp ppt percentage_point+; 0.01 bp bps basis_point+",
    "times": "1 times fold",
    "degrees": "1 ° degree+",
    "USD": "1 $ us$ usd dollar+ bucks us_dollar+ 美元; 0.01 cent+ ¢",
    "EUR": "1 € eur euro+ 欧元",
    "GBP": "1 £ gbp pounds_sterling quid; 0.01 pence",
    "JPY or CNY": "1 ¥ jpy yen cny rmb yuan 元 円",
    "INR": "1 ₹ inr rs rupee+",
    "CHF": "1 chf franc+ swiss_franc+",
    "CAD": "1 cad c$ canadian_dollar+",
    "AUD": "1 aud a$ australian_dollar+",
}
CURRENCIES = frozenset(dimension for dimension in _SIZES if dimension[0].isupper())
_CELSIUS = Unit("temperature")
_FAHRENHEIT = Unit("temperature", 5 / 9, -160 / 9)
POUND = Unit("mass", 453.59237)


def _table() -> dict[str, Unit]:
    table = {}
    for dimension, sizes in _SIZES.items():
        for size, *names in (entry.split() for entry in sizes.split(";")):
            for name in names:
                singular = name.rstrip("+").replace("_", " ")
                table[singular] = Unit(dimension, float(size))
                if name.endswith("+"):
                    table[singular + "s"] = table[singular]
    for scale, unit in (("celsius", _CELSIUS), ("centigrade", _CELSIUS), ("fahrenheit", _FAHRENHEIT)):
        for degrees in ("", "°", "° ", "degree ", "degrees ", "deg "):
            table[degrees + scale] = table[degrees + scale[0]] = unit
    return table


#: By lower-case name.
UNITS = _table()


def name_of(unit: Unit) -> str:
    """A name to write after a number. A length of time is spelled out."""
    names = [name for name, each in UNITS.items() if each == unit and name.isascii()]
    if unit.dimension in CURRENCIES and unit.size == 1:
        return unit.dimension
    return max(names, key=len) if unit.dimension in ("duration", "percentage points") else names[0]


SCALES = {
    "dozen": 12, "hundred": 100, "thousand": 10**3, "lakh": 10**5, "million": 10**6, "crore": 10**7,
    "billion": 10**9, "trillion": 10**12, "bn": 10**9, "mn": 10**6, "mln": 10**6, "tn": 10**12,
    "万": 10**4, "亿": 10**8,
}  # fmt: skip
#: Single letters are scales only after money ("$5m"), except k.
SHORT_SCALES = {"k": 10**3, "m": 10**6, "mm": 10**6, "b": 10**9}
