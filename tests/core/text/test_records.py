import pytest

from hallu_core.text.records import find_records, record_fields


def fields_of(text):
    return [field for span in find_records(text) for field in record_fields(text, span)]


@pytest.mark.parametrize(
    "text",
    [
        '{"name": "Orla", "OutdoorSeating": false, "has_bar": true, "Music": null}',
        "{'name': 'Orla', 'OutdoorSeating': False, 'has_bar': True, 'Music': None}",
        'Tool: cafe\nResult: {"name": "Orla", "OutdoorSeating": "no", "has_bar": "yes", "Music": ""}\nEnd',
    ],
)
def test_a_record_is_put_into_sentences(text):
    assert [field.fact.sentence for field in fields_of(text)] == [
        "The name is Orla.",
        "The outdoor seating of Orla: no.",
        "The has bar of Orla: yes.",
        "The music of Orla: unknown.",
    ]


def test_each_line_of_json_lines_is_one_fact():
    fields = fields_of('{"item": "Kettle", "price": 24}\n{"item": "Toaster", "price": 39}')
    assert [(field.fact.subject, field.fact.sentence) for field in fields] == [
        ("Kettle", "Item is Kettle; price is 24."),
        ("Toaster", "Item is Toaster; price is 39."),
    ]


def test_each_field_knows_its_place():
    note = "It came late and the box was torn open at one end. The driver left it in the rain."
    text = f'Reply:\n{{\n "id": 7,\n "refund": {{"status": "failed"}},\n "note": "{note}"\n}}'
    assert [text[slice(*field.span)] for field in fields_of(text)] == [
        '"id": 7',
        '"status": "failed"',
        "It came late and the box was torn open at one end.",
        "The driver left it in the rain.",
    ]


@pytest.mark.parametrize("text", ["[1] See below [2]", '{"a": }', "{}", "{1, 2}", "[" * 5000 + "]" * 5000])
def test_what_is_no_record_is_left_as_text(text):
    assert fields_of(text) == []
