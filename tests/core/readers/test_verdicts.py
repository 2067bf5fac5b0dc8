import pytest

from hallu_core.errors import HalluError
from hallu_core.readers.verdicts import read_verdicts

LAYOUTS = {
    "json": '[{"claim": "Yes, it is", "verdict": "supported"}, {"claim": "Red", "verdict": "unsupported"}]',
    "json lines": '{"claim": "Yes, it is", "verdict": "yes"}\n\n{"claim": "Red", "verdict": "idk"}\n',
    "ragas": '{"statements": [{"statement": "Yes, it is", "verdict": 1},{"statement": "Red", "verdict": 0}]}',
    "chatbot": 'Here you are:\n```json\n[{"text": "Yes, it is", "isSupported": true},\n'
    '{"text": "Red", "isSupported": false}]\n```\nAnything else?',
    "prose around": 'Sure:\n[{"Claim": "Yes, it is", "label": "ENTAILMENT"},\n'
    '{"Claim": "Red", "label": "NOT_FOUND"}]\nDone.',
    "two blocks": '```\n{"claim": "Yes, it is", "verdict": 1,}\n```\n'
    'And:\n```\n{"claim": "Red", "verdict": 0}\n```',
    "python": "[{'claim': 'Yes, it is', 'hallucinated': False}, {'claim': 'Red', 'hallucinated': True}]",
    "csv": 'claim,verdict\n"Yes, it is",supported\nRed,not found\n',
    "spreadsheet": "\ufeffMy review\r\n\r\nClaim;Supported\r\nYes, it is;TRUE\r\n;\r\nRed;FALSE\r\n",
    "tabs": "claim\trisk\nYes, it is\t0,1\nRed\t90%",
    "markdown": "| Claim | Verdict |\n|---|:-:|\n| Yes, it is | **Supported** ✅ |\n| Red | Not supported |",
}


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_every_layout_reads_alike(text):
    read = [(item.claim, item.verdict) for item in read_verdicts(text)]
    assert read == [("Yes, it is", "supported"), ("Red", "not_found")]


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
        pytest.param("[" * 100_000, "nested deeper", id="nested"),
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
