import pytest

from hallu_core.checking.unsourced.meaning import group_by_meaning
from hallu_core.hosts.drivers import run
from hallu_core.inference import finish

CAPITAL = "What is the capital of France?"
SAME = [
    ("Paris", "It is Paris.", None),
    ("paris", "**Paris**", None),
    ("Paris", "The capital of France is Paris.", None),
    ("Paris is the capital of France.", "The capital of France is Paris.", CAPITAL),
    ("I think it's Paris", "The answer is Paris.", CAPITAL),
    ("Einstein", "Albert Einstein", "Who proposed relativity?"),
    ("Austen wrote it.", "Its author is Austen.", "Who wrote Emma?"),
    ("1,000 metres", "It is 1 km.", "How long is it?"),
    ("Its author is Austen.", "It was written by Jane Austen.", "Who wrote Emma?"),
    ("twelve", "There are 12.", "How many months are there?"),
    ("It opened on 19 March 1932.", "March 19, 1932", "When did the bridge open?"),
    ("Yes.", "Yes, it is open.", "Is the shop open?"),
    ("No", "No, it is not.", "Is the shop open?"),
    ("Ann and Bo", "Bo and Ann", "Who came?"),
    ("I don't know.", "I am not sure.", CAPITAL),
    ("B", "The answer is B.", None),
    ("北京", "北京。", None),
    ("The new drug is not approved and is safe.", "The new drug is safe and is not approved.", None),
]
DIFFERENT = [
    ("Paris", "Lyon", CAPITAL),
    ("The capital of France is Paris.", "The capital of France is Lyon.", None),
    ("It is Paris.", "It is not Paris.", CAPITAL),
    ("Paris", "Paris or Lyon", CAPITAL),
    ("It opened in 1932.", "It opened in 1933.", "When did the bridge open?"),
    ("5 mg", "5 g", "What is the dose?"),
    ("before 1900", "after 1900", "When was it built?"),
    ("Virginia", "West Virginia", "Which state is it in?"),
    ("John Smith", "Adam Smith", "Who wrote it?"),
    ("Henry VII", "Henry VIII", "Who was king?"),
    ("Sales rose 5%.", "Sales fell 5%.", "What happened to sales?"),
    ("Sales rose 5%.", "Sales fell 5%.", "How much did sales change?"),
    ("Ann beat Bo.", "Bo beat Ann.", None),
    ("Yes.", "No.", "Is the shop open?"),
    ("Tea.", "Coffee.", "Does she drink tea or coffee?"),
    ("She drinks tea.", "She drinks coffee.", "Does she drink tea or coffee?"),
    ("Paris", "I don't know.", CAPITAL),
    ("A", "B", None),
    ("the right ventricle", "the left ventricle", "Which chamber is it?"),
    ("Ann left it in the car.", "Ann left it in the house.", "Where is the key?"),
    ("北京", "上海", None),
    ("The drug is not approved and is safe.", "The drug is not approved and is not safe.", None),
    ("It is not cheap, but it is fast.", "It is cheap, but it is not fast.", "How is the ferry?"),
    ("Ann isn't coming and Bo is coming.", "Ann isn't coming and Bo isn't coming.", "Who is coming?"),
    ("Yes, it is legal and safe.", "Yes, it is legal, but not safe.", "Is it legal?"),
    ("You can enter without a ticket.", "You cannot enter without a ticket.", None),
    ("Guests may wear a tie.", "Guests must wear a tie.", None),
]


@pytest.mark.parametrize(("first", "second", "question"), SAME)
def test_the_quick_rule_joins(first, second, question):
    assert finish(group_by_meaning([first, second], question, "quick")) == [[0, 1]]


@pytest.mark.parametrize(("first", "second", "question"), DIFFERENT)
def test_the_quick_rule_keeps_apart(first, second, question):
    assert finish(group_by_meaning([first, second], question, "quick")) == [[0], [1]]


@pytest.mark.parametrize("engine", ["quick", pytest.param("deep", marks=pytest.mark.deep)])
def test_a_vague_answer_does_not_bridge_two_others(engine):
    groups = run(group_by_meaning(["Smith", "John Smith", "Adam Smith"], None, engine), engine)
    assert len(groups) == 2


def test_long_answers_with_few_shared_words_are_parted_without_the_model():
    first, second = (" ".join(f"{stem}{a}{b}k" for a in "bcdfgh" for b in "bcdfgh") for stem in ("lo", "mi"))
    assert finish(group_by_meaning([first, second], None, "deep")) == [[0], [1]]


@pytest.mark.deep
@pytest.mark.parametrize(
    ("first", "second", "question", "groups"),
    [
        *((*case, 1) for case in SAME),
        *((*case, 2) for case in DIFFERENT),
        ("He was a physician.", "He worked as a doctor.", "What was his job?", 1),
        ("A poodle.", "A dog.", "What pet does she have?", 2),
    ],
)
def test_the_deep_engine_needs_entailment_both_ways(first, second, question, groups):
    assert len(run(group_by_meaning([first, second], question, "deep"), "deep")) == groups
