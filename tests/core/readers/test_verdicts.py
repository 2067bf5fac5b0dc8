import pytest

from hallu_core.errors import HalluError
from hallu_core.readers.verdicts import read_verdicts

LAYOUTS = {
    "json": '[{"claim": "It opened, at last", "verdict": "supported"}, {"claim": "It is red", "verdict": "unsupported"}]',
    "json lines": '{"claim": "It opened, at last", "verdict": "yes"}\n\n{"claim": "It is red", "verdict": "idk"}\n',
    "ragas": '{"statements": [{"statement": "It opened, at last", "verdict": 1}, {"statement": "It is red", "verdict": 0}]}',
    "chatbot": 'Here you are:\n```json\n[{"text": "It opened, at last", "isSupported": true},\n'
    '{"text": "It is red", "isSupported": false}]\n```\nAnything else?',
    "prose around": 'Sure:\n[{"Claim": "It opened, at last", "label": "ENTAILMENT"},\n'
    '{"Claim": "It is red", "label": "NOT_FOUND"}]\nDone.',
    "python": "[{'claim': 'It opened, at last', 'hallucinated': False}, {'claim': 'It is red', 'hallucinated': True}]",
    "csv": 'claim,verdict\n"It opened, at last",supported\nIt is red,not found\n',
    "saved by a spreadsheet": "\ufeffMy review\r\n\r\nClaim;Supported\r\nIt opened, at last;TRUE\r\n;\r\nIt is red;FALSE\r\n",
    "tabs": "claim\trisk\nIt opened, at last\t0,1\nIt is red\t90%",
    "markdown": "| Claim | Verdict |\n|---|:-:|\n| It opened, at last | **Supported** ✅ |\n| It is red | Not supported |",
}  # fmt: skip


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_every_layout_reads_alike(text):
    read = [(item.claim, item.verdict) for item in read_verdicts(text)]
    assert read == [("It opened, at last", "supported"), ("It is red", "not_found")]


def test_a_support_probability_becomes_a_risk():
    (item,) = read_verdicts('{"claim": "A", "verdict": "refuted", "support": 0.1, "reason": "No."}')
    assert (item.verdict, item.word, item.risk, item.reason) == ("contradicted", "refuted", 0.9, "No.")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "No verdicts"),
        ("[]", "No verdicts"),
        ("It all looks fine to me.", "No verdicts"),
        ('{"claim": "A", "verdict": "yes"}\n{"claim": "B", "verd', "No verdicts"),
        pytest.param("[" * 100_000, "No verdicts", id="nested"),
        ('[{"claim": "A", "label": 1}]', "could mean supported or hallucinated"),
        ('[{"claim": "A", "verdict": "yes"}, {"claim": "B"}]', "Record 2 has no verdict"),
        ('[{"claim": "A", "verdict": "splendid"}]', "“splendid”"),
        ('[{"claim": "A", "risk": NaN}]', "from 0 to 1"),
        ("claim,risk\nA,7", "from 0 to 1"),
        ("verdict,claim\nyes,A\nno,B, and C", "Verdict 2 has more cells"),
    ],
)
def test_bad_verdicts_name_their_cause(text, cause):
    with pytest.raises(HalluError, match=cause) as raised:
        read_verdicts(text)
    assert raised.value.field == "critic"
