"""Figures that follow from the sources' by a sum, and wrong ones."""

# ruff: noqa: E501

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.grounded import grounded

SHOP = """Takings (€ thousands)

| Branch | 2022 | 2023 | Staff cost |
|---|---|---|---|
| Quay | 400 | 460 | 115 |
| Abbey | 250 | 225 | 90 |
| Heath | 180 | 207 | 63 |
"""
SHIFT = "The alarm sounded at 21:48. The crew arrived at 22:05. The fire was out at 23:31."

# A source, a claim, the figure that is right in it with its working, and a wrong one.
SUMS = [
    ("The east barn holds 37 cows. The west barn holds 58 cows.", "The barns hold {} cows in total.", "95", "37 + 58 = 95", "85"),
    ("Costs were:\n- Paint: $410\n- Timber: $1,275\n- Nails: $38", "The costs come to {}.", "$1,723", "$410 + $1,275 + $38 = $1,723", "$1,623"),
    ("The red route is 42 km long. The blue route is 29 km long.", "The red route is {} longer than the blue route.", "13 km", "42 km − 29 km = 13 km", "17 km"),
    ("The fund had £9,400. We spent £2,650 of the fund on the roof.", "That leaves {} in the fund.", "£6,750", "£9,400 − £2,650 = £6,750", "£7,750"),
    ("Of 260 pupils, 91 cycle to school.", "{} of pupils cycle to school.", "35%", "91 ÷ 260 = 35%", "45%"),
    ("Output was 800 tonnes in 2021. Output was 920 tonnes in 2022.", "Output rose {} in 2022.", "15%", "(920 tonnes − 800 tonnes) ÷ 800 tonnes = 15%", "13%"),
    ("Vacancy moved from 6.5% to 4.1%.", "Vacancy fell by {}.", "2.4 percentage points", "6.5% − 4.1% = 2.4 percentage points", "3.4 percentage points"),
    ("The old tank held 300 litres. The new tank holds 1,200 litres.", "The new tank holds {} as much.", "four times", "1,200 litres ÷ 300 litres = four times", "five times"),
    ("We ordered 14 chairs at $85 each.", "The chairs cost {} in total.", "$1,190", "$85 × 14 = $1,190", "$1,290"),
    ("The licence is $45 a month. The licence term is 18 months.", "Over the term the licence costs {} in total.", "$810", "$45 a month × 18 months = $810", "$710"),
    ("The bill is £640. A discount of 15% applies to the bill.", "The discount saves {} on the bill.", "£96", "15% of £640 = £96", "£86"),
    ("The grant of $7,200 is shared by 16 clubs.", "The grant works out at {} per club.", "$450", "$7,200 ÷ 16 = $450", "$540"),
    (SHIFT, "The crew arrived {} after the alarm.", "17 minutes", "21:48 to 22:05 = 17 minutes", "27 minutes"),
    ("The mill opened in 1868. The mill closed in 1931.", "The mill ran for {}.", "63 years", "1868 to 1931 = 63 years", "73 years"),
    (SHOP, "Quay's takings grew by {} from 2022 to 2023.", "€60,000", "€460 thousand − €400 thousand = €60,000", "€70,000"),
    (SHOP, "Abbey's takings fell {} in 2023.", "10%", "(€250 thousand − €225 thousand) ÷ €250 thousand = 10%", "11%"),
    (SHOP, "Total takings in 2023 were {}.", "€892,000", "€460 thousand + €225 thousand + €207 thousand = €892,000", "€882,000"),
    (SHOP, "The average staff cost was {}.", "€89,333", "(€115 thousand + €90 thousand + €63 thousand) ÷ 3 ≈ €89,333.3", "€98,333"),
]  # fmt: skip

ACCOUNTS = "Turnover was £640 million. Trading profit rose to £73 million from £59 million."


def reading(source, answer, question=None):
    return grounded(source, answer, question).readings[-1]


def workings(found):
    return [each.working for each in found.worked]


def strict_reasons(found):
    return [each.reason for each in found.findings if each.kind.startswith("figure") and each.hard]


@pytest.mark.parametrize(("source", "claim", "right", "working", "wrong"), SUMS, ids=[row[3] for row in SUMS])
def test_a_right_sum_has_its_working_and_a_wrong_one_the_right_value(source, claim, right, working, wrong):
    faithful, faulty = reading(source, claim.format(right)), reading(source, claim.format(wrong))
    assert (workings(faithful), strict_reasons(faithful)) == ([working], [])
    (worked,) = faithful.worked
    assert faithful.statement.text[worked.start : worked.end] == right
    assert worked.passages and right in worked.sentence
    (reason,) = strict_reasons(faulty)
    assert not faulty.worked and wrong in reason and working.partition(" =")[0].partition(" ≈")[0] in reason


@pytest.mark.parametrize(
    ("source", "claim", "working"),
    [
        ("The film runs for 150 minutes.", "The film runs for 2.5 hours.", "150 minutes = 2.5 hours"),
        ("The locker costs $12 a month.", "The locker costs $144 a year.", "$12 a month = $144 a year"),
        ("The pass is 80 km long.", "The pass is about 50 miles long.", "80 km ≈ 49.7 miles"),
        ('{"job": "backup", "timeout_s": 1800}', "The timeout is 30 minutes.", "1800 seconds = 30 minutes"),
        ("Bake the tart at 375°F.", "Bake the tart at 375°F (190°C).", "375°F ≈ 190.6°C"),
        ("The invoice is dated 20 January. Payment is due within 21 days.", "Payment is due by 10 February.", "20 January + 21 days = 10 February"),
        ("Ida Roos was born on 9 November 1930. She died on 2 March 2011.", "Ida Roos died aged 80.", "9 November 1930 to 2 March 2011 = 80"),
    ],
)  # fmt: skip
def test_conversions_and_dates_show_their_working(source, claim, working):
    found = reading(source, claim)
    assert (workings(found), strict_reasons(found)) == ([working], [])


@pytest.mark.parametrize(
    ("source", "claim"),
    [
        (SHOP, "Heath's takings grew by €60,000 in 2023."),
        (SHOP, "Abbey's takings rose 11% in 2023."),
        (SHOP, "Total takings in 2023 were €830,000."),
        ("Vacancy moved from 10% to 13%.", "Vacancy rose 3%."),
        ("The east barn holds 37 cows. The west barn holds 58 cows.", "The east barn holds 21 cows."),
        ("Output was 800 tonnes in 2021. Output was 920 tonnes in 2022.", "Output rose to 120 tonnes."),
    ],
)
def test_a_sum_of_other_things_or_the_wrong_way_round_does_not_pass(source, claim):
    found = reading(source, claim)
    assert not found.worked and strict_reasons(found)


def test_a_sum_may_use_the_question_and_go_on_from_an_earlier_one():
    source = "A ticket costs $23. The booking fee is $9 for the whole order."
    answer = "Your tickets cost $161. With the booking fee the total is $170."
    first, second = grounded(source, answer, "What do 7 tickets cost?").readings
    assert (workings(first), workings(second)) == (["$23 × 7 = $161"], ["$161 + $9 = $170"])


def test_a_wrong_sum_bears_out_nothing_after_it():
    source = "The east barn holds 37 cows. The west barn holds 58 cows. We will sell 11 cows."
    answer = "The barns hold 120 cows in total. That leaves 109 cows after we sell."
    assert all(strict_reasons(each) for each in grounded(source, answer).readings)


def test_an_unlikely_sum_makes_a_doubt_and_no_working():
    source = "The east barn holds 137 cows. The west barn holds 458 cows."
    found = reading(source, "The farm has 321 cows.")
    (doubt,) = [each for each in found.findings if each.kind.startswith("figure")]
    assert (found.worked, doubt.hard) == ((), False)
    assert "458 − 137 = 321" in doubt.reason


def test_a_wrong_sum_shows_the_cells_that_it_should_come_from():
    (finding,) = [
        each for each in reading(SHOP, "Quay's takings grew by €70,000 in 2023.").findings if each.hard
    ]
    assert finding.evidence.text == "Quay — 2022: 400; 2023: 460"


def test_the_claim_shows_its_working():
    source, claim, right, working, _ = SUMS[0]
    assert grounded(source, claim.format(right)).claims[0].working == (working,)


def test_random_figures_seldom_pass():
    rng = random.Random(5)
    claims = [
        "Quay's takings grew by €{},000 in 2023.",
        "Total takings in 2023 were €{},000.",
        "Heath grew {}% in 2023.",
    ]
    drawn = [
        claim.format(rng.randrange(16, 99 if "%" in claim else 999)) for claim in claims for _ in range(50)
    ]
    wrong = [claim for claim in drawn if not any(right in claim for right in ("€60,", "€892,"))]
    assert sum(bool(reading(SHOP, claim).worked) for claim in wrong) <= 0.02 * len(wrong)


FIGURES = st.sampled_from(
    ["0", "-5", "0%", "100%", "-100%", "$0", "-$4", "$7 a day", "1e9", "0.000001", "three", "half of", "twice", "0 °C", "-40 °F", "2 km", "0 hours", "3 months", "999999 years", "29 February", "31 April 2020", "May", "1000", "2200", "1 January 1000", "00:00", "23:59", "1.500", "7.4.2", "½", "9 mph", "4 points", "about 0"]
)  # fmt: skip
WORDS = st.sampled_from(
    [
        "total",
        "rose by",
        "fell",
        "of",
        "per",
        "average",
        "leaving",
        "from",
        "to",
        "within",
        "more than",
        "(",
        ")",
        "and",
    ]
)
TEXTS = st.lists(st.tuples(WORDS, FIGURES), min_size=1, max_size=5).map(
    lambda pairs: "Sales " + " ".join(f"{word} {figure}" for word, figure in pairs) + "."
)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(TEXTS, TEXTS, TEXTS)
def test_any_figures_give_spans_inside_their_claim(first, second, answer):
    for found in filter(None, grounded([first, second], answer).readings):
        assert all(0 <= each.start < each.end <= len(found.statement.text) for each in found.worked)


def test_a_share_of_three_digits_is_found_beside_likelier_sums():
    answer = "Turnover was £640 million. Trading profit rose by £14 million to £73 million, a margin of {}."
    assert "£73 million ÷ £640 million ≈ 11.41%" in workings(reading(ACCOUNTS, answer.format("11.4%")))
    assert reading(ACCOUNTS, answer.format("12.4%")).hard


FERRY = "An adult fare is £18.50. A bicycle costs £3. The harbour fee is £2.40."
LEAVE = "Full-time staff work 5 days a week and receive 25 days of leave."
QUOTE = "A door costs £215. A handle set costs £24. Fitting costs £342. Delivery costs £55."


@pytest.mark.parametrize(
    ("source", "question", "answer", "right", "working", "wrong"),
    [
        (FERRY, "We are 4 adults.", "Adults: 4 × £18.50 = {} each way", "£74", "4 × £18.50 = £74", "£72"),
        (
            FERRY,
            "We are 4 adults.",
            "(£18.50 + £2.40) × 4 = {}",
            "£83.60",
            "(£18.50 + £2.40) × 4 = £83.60",
            "£76.40",
        ),
        (FERRY, None, "One a month is {} (£18.50 x 12).", "£222", "£18.50 × 12 = £222", "£212"),
        (
            LEAVE,
            "I work 3 days a week.",
            "You get {} (3/5 of 25 days).",
            "15 days",
            "3 ÷ 5 × 25 days = 15 days",
            "18 days",
        ),
        (
            LEAVE,
            "I work 3 days a week.",
            "Your leave is {}.",
            "15 days",
            "25 days × 3 days a week ÷ 5 days a week = 15 days",
            "18 days",
        ),
        (
            "The dose is 15 mg per kg.",
            "He weighs 18 kg.",
            "His dose is {}.",
            "270 mg",
            "15 mg × 18 kg = 270 mg",
            "240 mg",
        ),
        (
            "Hotels are paid up to £110 per night.",
            "I stay 3 nights.",
            "Hotels: up to {}.",
            "£330",
            "£110 per night × 3 = £330",
            "£340",
        ),
        (
            "The excess is €75.",
            "The repair costs €640.",
            "After the €75 excess you get {}.",
            "€565",
            "€640 − €75 = €565",
            "€575",
        ),
        (
            "Ink costs £17.40. Paper costs £6.",
            None,
            "Two ink bottles cost {}.",
            "£34.80",
            "£17.40 × two = £34.80",
            "£35.80",
        ),
        (
            "Rent is $1,500 per month.",
            None,
            "Your daily rent is {}.",
            "$50",
            "$1,500 per month ÷ 30 = $50",
            "$55",
        ),
        (
            QUOTE,
            None,
            "| Item | Cost |\n|---|---|\n| Door | £215 |\n| Handle set | £24 |\n| Fitting | £342 |\n| Total | {} |",
            "£581",
            "£215 + £24 + £342 = £581",
            "£591",
        ),
        (
            QUOTE,
            None,
            "| Job | Door | Delivery | Total |\n|---|---|---|---|\n| Front | £215 | £55 | {} |",
            "£270",
            "£215 + £55 = £270",
            "£280",
        ),
    ],
)
def test_sums_as_chatbots_write_them(source, question, answer, right, working, wrong):
    faithful, faulty = (reading(source, answer.format(each), question) for each in (right, wrong))
    assert (workings(faithful), strict_reasons(faithful)) == ([working], [])
    assert not faulty.worked and any(wrong in each for each in strict_reasons(faulty))


def test_written_working_names_the_right_value():
    (reason,) = strict_reasons(reading(FERRY, "4 × £18.50 = £72", "We are 4 adults."))
    assert "4 × £18.50 = £74" in reason


def test_written_working_bears_out_no_invented_part():
    found = reading(FERRY, "Adults: 4 × £19.50 = £78", "We are 4 adults.")
    assert not found.worked and any("£19.50" in each for each in strict_reasons(found))


@pytest.mark.parametrize(
    "working", ["£3 ÷ (£2.40 − £2.40) = £9", "£3 + (£2.40 = £9", "£3 + £2.40)) × 7 = £9"]
)
def test_working_that_cannot_be_computed_is_passed_over(working):
    found = reading(FERRY, working)
    assert not found.worked and strict_reasons(found)


def test_a_sum_that_goes_on_from_a_figure_not_found_is_only_possible():
    answer = "Scaffolding comes to £1,837. With delivery the total is £1,892."
    first, second = grounded(QUOTE, answer).readings
    assert strict_reasons(first) and not (second.worked or strict_reasons(second))
    assert any("£1,837 + £55 = £1,892" in each.reason for each in second.findings)
