"""The rules on names, negations, fields, days and overstatement: each fires on the fault, and not on its twin."""

# ruff: noqa: E501

import pytest
from support.grounded import grounded


def findings(source, answer):
    return [
        finding for reading in grounded(source, answer).readings if reading for finding in reading.findings
    ]


CALL = "Ottilie: I will order the paint.\nBrandt: I will hire the scaffold.\nOttilie: Good.\nBrandt: Agreed."
BAGS = "| Fare | Cabin bag | Changes |\n|---|---|---|\n| Saver | none | $40 |\n| Flex | 8 kg | $0 |"


@pytest.mark.parametrize(
    ("kind", "strict", "source", "right", "wrong", "reason"),
    [
        ("name_differs", True, CALL, "Brandt will hire the scaffold.", "Ottilie will hire the scaffold.", "stands under “Brandt”"),
        ("name_differs", False, "The kiln was moved to Tarsk in spring. Velden kept its glassworks.", "The kiln went to Tarsk in spring.", "The kiln went to Velden in spring, by barge.", "names “Tarsk”"),
        ("name_missing", True, "The roof was inspected by Varga & Holt.", "Surveyors inspected the roof.", "Thornquill inspected the roof.", "names “Varga”"),
        ("name_missing", True, "The ship sails to Spanish ports.", "The ship sails to ports in Spain.", "The ship sails to ports in Tunisia.", "“Tunisia”"),
        ("name_missing", True, "The Office of Rail Safety approved it. The ORS meets in May.", "The ORS approved it.", "The Lindqvist Tribunal approved it.", "“Lindqvist Tribunal”"),
        ("negation", True, "The pump must not be run without oil.", "The pump must never be run without oil.", "The pump must be run without oil.", "“The pump must not be run”"),
        ("negation", True, "The boiler has yet to be serviced.", "The boiler has not been serviced.", "The boiler has been serviced.", "yet to be serviced"),
        ("negation", True, "Tenants shall not keep pets without consent.", "Tenants need consent to keep pets.", "Tenants keep pets without consent.", "shall not keep pets"),
        ("negation", True, "Never:\n- leave the stove burning\n\nGuests light the stove.", "Do not leave the stove burning.", "Guests do not light the stove.", "“not”"),
        ("negation", False, "Young children may not accompany divers.", "Young children are barred.", "You can bring young children.", "may not accompany"),
        ("field_differs", True, BAGS, "Flex includes a cabin bag.", "Saver includes a cabin bag.", "no for “Cabin bag”"),
        ("field_differs", True, '{"alarmEnabled": false}', "The alarm is switched off.", "The alarm is enabled.", "no for “alarm enabled”"),
        ("days_differ", True, "The choir starts rehearsals on Thursday.", "The choir begins rehearsals on Thursday.", "The choir begins rehearsals on Monday.", "“Monday”"),
        ("quote", True, '"The harvest was poor," Ede said. "We shall plant again."', 'Ede said "[t]he harvest was poor. We shall plant again."', 'Ede said "the harvest was ruined".', "was not found"),
        ("overstated", True, "The pass covers every museum except the observatory.", "The pass covers museums, but the observatory costs extra.", "The pass covers the observatory.", "“except the observatory”"),
        ("overstated", True, "Some branches open late.", "A few branches open late.", "All branches open late.", "says “Some”"),
        ("overstated", True, "The engineer suspects that a valve caused the leak.", "The engineer thinks that a valve caused the leak.", "The engineer confirmed that a valve caused the leak.", "says “suspects”"),
        ("overstated", True, "Fees are refunded only if you cancel in writing.", "Fees are refunded if you cancel in writing.", "Fees are refunded regardless of how you cancel.", "“regardless”"),
        ("overstated", False, "The council will repair the bridge.", "The council is to repair the bridge.", "The council has repaired the bridge.", "says “will”"),
        ("overstated", False, "Riders should wear a helmet.", "Riders ought to wear a helmet.", "Riders must wear a helmet.", "says “should”"),
    ],
)  # fmt: skip
def test_a_rule_tells_a_fault_from_its_faithful_twin(kind, strict, source, right, wrong, reason):
    assert findings(source, right) == []
    [found] = [finding for finding in findings(source, wrong) if finding.kind == kind]
    assert found.hard == strict
    assert reason in found.reason


@pytest.mark.parametrize("label", ["**Workforce:**", "**Total Workforce**:", "Workforce:"])
def test_a_label_before_a_colon_is_no_name_and_no_new_word(label):
    [reading] = grounded("The yard employs 480 people.", f"- {label} 480 people").readings
    assert (reading.findings, reading.missing) == ((), ())


@pytest.mark.parametrize(
    "key", [bytes(range(256)).hex() * 9, bytes(range(256)).hex(" "), "aG9sZDE+/2x9" * 200], ids=len
)
def test_a_long_key_is_one_word_and_no_figures(key):
    [reading] = grounded(f"It passed. The key is {key}.", f"The key is {key}.").readings
    assert (len(reading.statement.words), reading.statement.quantities, reading.findings) == (4, [], ())
    [found] = findings(f"The key is {key}.", f"The key is {key[:-1]}0.")
    assert found.kind == "reference"


def test_claims_far_apart_can_contradict_each_other():
    answer = "The tank holds 90 litres. " + "Birds sing. " * 150 + "The tank holds 40 litres."
    assert grounded("The tank holds 90 litres. Birds sing.", answer).contradictions == ((0, 151),)
