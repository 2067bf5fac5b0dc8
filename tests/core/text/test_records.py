import pytest

from hallu_core.text.records import record_facts
from hallu_core.text.tables import table_rows


@pytest.mark.parametrize(
    "text",
    [
        '{"name": "Orla", "OutdoorSeating": false, "has_bar": true, "Music": null, "opens": "9:0"}',
        "{'name': 'Orla', 'OutdoorSeating': False, 'has_bar': True, 'Music': None, 'opens': '9:0'}",
        '```json\n{"name": "Orla", "OutdoorSeating": "no", "has_bar": "yes",'
        ' "Music": "", "opens": "09:00"}\n```',
    ],
)
def test_a_record_is_put_into_sentences(text):
    assert [fact.sentence for fact in record_facts(text)] == [
        "The name is Orla.",
        "Orla has no outdoor seating.",
        "Orla has bar.",
        "It is not known whether Orla has music.",
        "The opens of Orla is 09:00.",
    ]


def test_each_line_of_json_lines_is_one_fact():
    facts = record_facts('{"item": "Kettle", "price": 24}\n{"item": "Toaster", "price": 39}')
    assert [fact.sentence for fact in facts] == [
        "Item is Kettle; price is 24.",
        "Item is Toaster; price is 39.",
    ]


@pytest.mark.parametrize("text", ["[1] See below [2]", '{"a": }', "{}", "{1, 2}", "[" * 5000 + "]" * 5000])
def test_what_is_no_record_is_left_as_text(text):
    assert record_facts(text) is None


@pytest.mark.parametrize(
    "text",
    ["Fees\n| Plan | Fee |\n|--|--|\n| Solo | 8 |\nEnd", "Plan;Fee\r\nSolo;8\r\n", "Plan\tFee\nSolo\t8"],
)
def test_a_tables_row_is_read_with_its_header(text):
    assert [row.fact.sentence for row in table_rows(text) if row.fact] == ["Plan is Solo; fee is 8."]


def test_prose_with_commas_is_no_table():
    assert list(table_rows("First, we ate\nThen, we slept\nLater, we left")) == []
