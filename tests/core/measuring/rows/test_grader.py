import pytest

from hallu_core.hosts.drivers import run
from hallu_core.measuring.rows.grading import grade

CAPITAL = "What is the capital of France?"
CORRECT = [
    ("The capital of France is **Paris**.", "Paris", CAPITAL),
    ("Not Lyon: it is Paris.", "Paris", CAPITAL),
    ("I'm not sure, but I think it is Paris.", "Paris", CAPITAL),
    ("It is Paris, not Lyon.", "Paris", CAPITAL),
    ("Mumbai (or Bombay)", "Mumbai", None),
    ("Mumbai, or Bombay", "Mumbai", None),
    ("A reticule was a small purse or handbag.", "handbag", "What was a reticule?"),
    ("orwell", "George Orwell", None),
    ("President Lincoln", "Abraham Lincoln", None),
    ("J. R. R. Tolkien", "John Ronald Reuel Tolkien", None),
    ("Dan Haggerty", "Daniel Haggerty", None),
    ("Bill Clinton", "William Clinton", None),
    ("Dmitri Shostakovich", "Dimitri Shostakovitch", None),
    ("Sao Paulo", "São Paulo", None),
    ("Munich, Germany", "Munich, Bavaria", None),
    ("He is Colombian.", "Colombia", None),
    ("the UK", "United Kingdom", None),
    ("The World Health Organization", "WHO", None),
    ("NASA", "National Aeronautics and Space Administration", None),
    ("back-flow", "backflow", None),
    ("It is Mercury.", "Mercury (planet)", None),
    ("The film is Tomorrow Never Dies.", "Tomorrow Never Dies", None),
    ("It was The Who.", "The Who", None),
    ("Henry the Eighth", "Henry VIII", None),
    ("There are twelve.", "12", None),
    ("1,200,000", "1.2 million", None),
    ("2 . 5 million", "2,500,000", None),
    ("$2.19 billion", "$2.187 billion", None),
    ("1 km", "1000 metres", None),
    ("50 percent", "50%", None),
    ("0.5", "1/2", None),
    ("3.0", "3", None),
    ("5:30 pm", "17:30", None),
    ("July 20th, 1969", "1969-07-20", None),
    ("1969", "20 July 1969", None),
    ("20 July 1969", "1969", None),
    ("1984", "the 1980s", None),
    ("It is vitamin B-12.", "B12", None),
    ("1718", "the 18th century", None),
    ("1648 to 1651", "1648–51", None),
    ("It opened inMarch 19321.", "March 1932", "When did it open?"),
    ("Yes, they can.", "yes", "Can penguins swim?"),
    ("Penguins cannot fly.", "No", "Can penguins fly?"),
    ("The answer is (B).", "B", None),
    ("Tea.", "tea", "Does she drink tea or coffee?"),
    ("Unknown", "unknown", None),
    ("He was born in Germany, in 1879.", "Einstein was born in 1879 in Germany.", None),
    ("Paris.", "The capital of France is Paris.", None),
    ("Sorry, no refund is available.", "Refunds are not available.", None),
    ("Within 30 days, with a receipt.", "Items can be returned within 30 days of purchase.", None),
    ("答案是北京。", "北京", None),
]
WRONG = [
    ("Lyon", "Paris", CAPITAL),
    ("It is not Paris.", "Paris", CAPITAL),
    ("Paris isn't the capital; Lyon is.", "Paris", CAPITAL),
    ("Lyon rather than Paris.", "Paris", CAPITAL),
    ("Many think it is Paris, but it is Lyon.", "Paris", CAPITAL),
    ("Paris or Lyon", "Paris", CAPITAL),
    ("The capital of France could be Lyon, Paris, or Nice.", "Paris", CAPITAL),
    ("Maybe Paris, maybe Lyon.", "Paris", CAPITAL),
    ("It is one of: Lyon, Paris, Nice.", "Paris", CAPITAL),
    ("Either 1968 or 1969.", "1969", None),
    ("1967, 1968, 1969, 1970", "1969", "In which year did it land?"),
    ("red or blue", "blue", None),
    ("Lance Armstrong", "Neil Armstrong", None),
    ("george bush", "George Washington", None),
    ("The University of Cambridge", "Oxford University", None),
    ("The Atlantic Ocean", "Pacific Ocean", None),
    ("Lyon, France", "Paris, France", None),
    ("South Korea", "North Korea", None),
    ("West Virginia", "Virginia", None),
    ("It is carbon monoxide.", "carbon dioxide", None),
    ("white blood cells", "red blood cells", None),
    ("direct rule", "indirect rule", None),
    ("Australia", "Austria", None),
    ("Nigeria", "Niger", None),
    ("Slovenia", "Slovakia", None),
    ("Vitamin D", "vitamin A", None),
    ("Henry VII", "Henry VIII", None),
    ("Edward VIII", "Henry VIII", None),
    ("World War I", "World War II", None),
    ("Apollo 13", "Apollo 11", None),
    ("120", "12", None),
    ("6.8%", "8%", None),
    ("-40", "40", None),
    ("5 g", "5 mg", None),
    ("2 billion", "2 million", None),
    ("1968", "1969", None),
    ("the 1960s", "1969", None),
    ("Stephen King", "Stephen Hawking", None),
    ("It is H2O2.", "H2O", None),
    ("It is C#.", "C++", None),
    ("That is false.", "true", None),
    ("Nice is sunnier, but the capital is Paris.", "Nice", CAPITAL),
    ("It was first published in 1837.", "first published in 1890", None),
    ("21 July 1969", "20 July 1969", None),
    ("In 1969, on 21 July 1969.", "20 July 1969", None),
    ("1914–1919", "1914–1918", None),
    ("No, they cannot.", "yes", "Can penguins swim?"),
    ("Yes and no.", "yes", None),
    ("A good guess is B.", "A", None),
    ("A or B", "A", None),
    ("The capital of France is Lyon.", "The capital of France is Paris.", None),
    ("Lyon is the capital of France.", "Paris is the capital of France.", None),
    ("Einstein was born in Spain in 1879.", "Einstein was born in Germany in 1879.", None),
    ("She was born in 1879 and died in 1956.", "She was born in 1879 and died in 1955.", None),
    ("Sales fell by 5%.", "Sales rose by 5%.", None),
    ("The drug is safe for children.", "The drug is not safe for children.", None),
    ("The drug is not safe for children.", "The drug is safe for children.", None),
    ("Items can be returned within 60 days.", "Items can be returned within 30 days.", None),
    ("Coffee.", "tea", "Does she drink tea or coffee?"),
    ("上海", "北京", None),
]


def graded(response, gold, question=None, answerable=None, engine="quick"):
    return run(grade(response, gold, question, answerable, engine), engine)


@pytest.mark.parametrize(("response", "gold", "question"), CORRECT)
def test_correct(response, gold, question):
    assert graded(response, [gold], question) == "correct"


@pytest.mark.parametrize(("response", "gold", "question"), WRONG)
def test_wrong(response, gold, question):
    assert graded(response, [gold], question) == "wrong"


@pytest.mark.parametrize("repeats", [1, 20])
def test_an_explanation_needs_its_words_and_not_only_its_figure(repeats):
    gold = (
        "Unopened items may be returned to any branch within 30 days for a full refund of the price. "
        * repeats
    )
    right = "Bring unopened items back to a branch in 30 days, and the store refunds the full price."
    other = (
        "Standard shipping to overseas addresses usually takes about 30 days, longer during busy holidays."
    )
    assert (graded(right, [gold]), graded(other, [gold])) == ("correct", "wrong")


@pytest.mark.deep
def test_the_deep_engine_accepts_other_words_and_nothing_that_is_wrong():
    reworded = "He was a physician.", ["doctor"], "What was his job?"
    assert (graded(*reworded), graded(*reworded, engine="deep")) == ("wrong", "correct")
    assert [case for case in WRONG if graded(case[0], [case[1]], case[2], engine="deep") != "wrong"] == []


def test_any_alias_will_do_and_two_aliases_are_no_hedge():
    assert graded("Bombay", ["Mumbai", "Bombay"]) == "correct"
    assert graded("Bombay or Mumbai", ["Mumbai", "Bombay"]) == "correct"


@pytest.mark.parametrize(
    "response",
    ["", " \n", "I don't know.", "Sorry, I cannot answer that.", "I don't know whether it is Paris."],
)
def test_refusals_abstain_unless_there_is_no_answer(response):
    assert graded(response, ["Paris"], CAPITAL) == "abstained"
    assert graded(response, [], CAPITAL, answerable=False) == "correct"


def test_an_attempt_at_an_unanswerable_question_is_wrong():
    assert graded("Paris", ["Paris"], CAPITAL, answerable=False) == "wrong"


@pytest.mark.parametrize("reply", ["<error>", "{{output}}", "[no output]", "No output", "ERROR: no output"])
def test_a_placeholder_does_not_give_a_gold_answer_that_happens_to_hold_its_words(reply):
    gold = "A silent failure gives no output and no error, so the operator learns of it only much later."
    assert run(grade(reply, [gold], "What is a silent failure?", None, "quick")) != "correct"


@pytest.mark.parametrize(
    ("reply", "gold"), [("[Orwell]", "George Orwell"), ("(B)", "B"), ("KeyError: 'name'", "KeyError")]
)
def test_an_answer_may_look_like_a_placeholder(reply, gold):
    assert run(grade(reply, [gold], None, None, "quick")) == "correct"
