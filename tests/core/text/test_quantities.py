import pytest

from hallu_core.text.quantities import agrees, find_quantities


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("$2–3 million", [(2e6, "USD"), (3e6, "USD")]),
        ("between 10 and 15 minutes", [(600, "duration"), (900, "duration")]),
        ("1.234.567,5 € or 1 000 000 EUR", [(1234567.5, "EUR"), (1e6, "EUR")]),
        ("one million two hundred thousand and five", [(1_200_005, None)]),
        ("half a million, two and a half, 1½, 3/4", [(5e5, None), (2.5, None), (1.5, None), (0.75, None)]),
        ("half an hour, or $9 an hour", [(1800, "duration"), (9, "USD")]),
        ("a 5G phone on the 2nd day", [(5, None), (2, None)]),
        ("5 feet 11 inches", [(1.8034, "length")]),
        ("5'11\"", [(1.8034, "length")]),
        ("6′ 0″", [(1.8288, "length")]),
        ('the note says "room 11"', [(11, None)]),
        ("$4 million in 2021 and $6 million", [(4e6, "USD"), (2021, None), (6e6, "USD")]),
        ("3万元", [(30_000, "JPY or CNY")]),
        ("4–6 March 2020", [(20200304, None), (20200306, None)]),
        ("9-5pm", [(540, None), (1020, None)]),
        ("31 480 members paid 1 234 567,50 EUR", [(31_480, None), (1_234_567.5, "EUR")]),
        ("Gold 60 910 12", [(60, None), (910, None), (12, None)]),
        ("an hour and a half, a quarter of an hour", [(5400, "duration"), (900, "duration")]),
        ("two and a quarter hours, a half-hour walk", [(8100, "duration"), (1800, "duration")]),
        ("cut by a fifth, on a third attempt", [(20, "percent"), (3, None)]),
        ("£125 £250", [(125, "GBP"), (250, "GBP")]),
        ("35s or 2.4x, in their 60s", [(35, "duration"), (2.4, "times"), (60, None)]),
        ("You may march once you are ready, Jan.", []),
    ],
)
def test_quantities_are_read_by_value(text, read):
    found = [(quantity.value, quantity.dimension) for quantity in find_quantities(text)]
    assert found == [(pytest.approx(value), dimension) for value, dimension in read]


@pytest.mark.parametrize(
    ("claimed", "stated", "expected"),
    [
        ("3 April 2021", "03/04/2021", True),
        ("March 4, 2021", "03/04/2021", True),
        ("2021", "3 April 2021", True),
        ("3 April 2021", "2021", False),
        ("the 1950s", "1954", True),
        ("the 1960s", "1954", False),
        ("$2.5 million", "$2,487,000", True),
        ("$2,487,000", "$2.5 million", False),
        ("3,000", "3,012", False),
        ("about 3,000", "3,012", True),
        ("over 400", "420", True),
        ("over 400", "390", False),
        ("over 400", "under 400", False),
        ("$480 a year", "$40 a month", True),
        ("$40 a year", "$40 monthly", False),
        ("$40 a month", "$40 a year earlier", True),
        ("£5,200 a year", "£100 a week", True),
        ("60 calls an hour", "60 calls a minute", False),
        ("$9 per seat per year", "$9 per seat per month", False),
        ("twice a year", "6 months", True),
        ("twice a year", "2 years", False),
        ("under 25 kg", "under 20 kg", False),
        ("up to 65 m", "48 m", False),
        ("16 or older", "under 16", False),
        ("just under half an hour", "29 minutes", True),
        ("a third of them", "34%", True),
        ("more than half of them", "45%", False),
        ("232°C", "450°F", True),
        ("5:30", "17:30", True),
        ("5:30 am", "17:30", False),
        ("1500", "1.500", True),
    ],
)
def test_a_claim_may_be_vaguer_than_its_source_but_not_other(claimed, stated, expected):
    (mine,), (theirs,) = find_quantities(claimed), find_quantities(stated)
    assert agrees(mine, theirs) is expected
