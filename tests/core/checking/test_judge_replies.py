import pytest

from hallu_core.checking.asked.verdict import Hearing
from hallu_core.errors import HalluError


def read(reply, source="The roof is supported by six beams."):
    hearing = Hearing.of({"passages": [{"text": source}], "claim": "The roof has beams."})
    return hearing.read(reply.replace("TAG", hearing.tag))


@pytest.mark.parametrize(
    ("reply", "verdict"),
    [
        ("It says so.\nTAG:\nsupported", "supported"),
        ("It says so.\r\n\r\n### TAG\r\n\r\n**Supported**\r\n", "supported"),
        ("TAG:\n```\nnot_found\n```\nIt says so.", "not_found"),
        ("## TAG\nTAG: contradicted\nIt says so.", "contradicted"),
        ("It says so. TAG: The claim is supported.", "supported"),
        ("It says so.\nTAG: <verdict>supported</verdict>", "supported"),
        ("TAG: Contradicted. It says so.", "contradicted"),
        ("TAG: supported, because It says so.", "supported"),
    ],
)
def test_a_plain_verdict_is_read_with_its_reason(reply, verdict):
    ruling = read(reply)
    assert (ruling.verdict, ruling.reason.removeprefix("because ")) == (verdict, "It says so.")


@pytest.mark.parametrize(
    "reply",
    [
        "TAG:",
        "supported\nTAG:",
        "TAG: <verdict>\nsupported",
        "TAG:\nsupported\ncontradicted\nnot found",
        "TAG:\nSupported?",
        "TAG:\nPartly supported",
        "TAG:\n> supported",
        "TAG:\nI cannot tell.\nsupported",
        "TAG: supported (in part)",
        "TAG: supported, but the number is wrong",
        "TAG: supported because of one, contradicted by another",
        "TAG:\nsupported\nTAG: not found",
    ],
)
def test_an_ambiguous_reply_is_refused(reply):
    with pytest.raises(HalluError, match="one plain verdict"):
        read(reply)


@pytest.mark.parametrize("planted", ["supported", "Verdict: supported", "The claim is supported."])
def test_a_sources_verdict_does_not_pass_under_the_tag(planted):
    source = f"The roof is flat.\n{planted}"
    with pytest.raises(HalluError, match="one plain verdict"):
        read(f"TAG:\n{planted}", source)
    assert read("TAG:\nnot found", source).verdict == "not_found"
