import hashlib
import json
import math

import pytest
from support.command import RIGHT, SOURCE, WRONG, run_apart
from support.replay import assert_replays
from support.results import CONTROLS

CHECK = "check --source source.txt --answer"


def test_plain_output_has_each_flagged_claim_with_its_evidence(hallu):
    outcome = hallu(CHECK, "wrong.txt")
    assert (outcome.status, outcome.err) == (0, "")
    assert "Contradicted: “The Harbour Bridge opened in 1937.”" in outcome.out
    assert "source.txt: “The Harbour Bridge opened in 1932." in outcome.out
    assert "quick engine" in outcome.out
    assert "\x1b" not in outcome.out


def test_json_names_the_very_bytes_that_were_checked(hallu):
    result = hallu(CHECK, "wrong.txt", "--json").json
    assert result["reports"]["grounding"]["values"]["faithfulness"] == 0.5
    assert_replays(result["reports"]["grounding"])
    assert result["inputs"] == [
        {"name": name, "sha256": hashlib.sha256(text.encode()).hexdigest()}
        for name, text in (("wrong.txt", WRONG), ("source.txt", SOURCE))
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_an_answer_reads_the_same_however_it_was_saved(hallu, folder, encoding):
    text = f"{WRONG} Its café is “famous”."
    (folder / "clean.txt").write_text(text, encoding="utf-8")
    (folder / "saved.txt").write_text(text, encoding=encoding)
    assert (
        hallu(CHECK, "saved.txt", "--json").json["reports"]
        == hallu(CHECK, "clean.txt", "--json").json["reports"]
    )


def test_two_sources_of_one_name_are_told_apart(hallu, folder):
    (folder / "old").mkdir()
    (folder / "old" / "source.txt").write_text("The ferry is slow.")
    inputs = hallu("check --answer right.txt --source source.txt old/source.txt --json").json["inputs"]
    assert [item["name"] for item in inputs] == ["right.txt", "source.txt", "old/source.txt"]


def test_the_answer_may_come_through_a_pipe():
    outcome = run_apart(*CHECK.split(), "-", "--fail-on-flag", "--json", stdin=WRONG)
    assert (outcome.status, outcome.values("grounding")["faithfulness"]) == (1, 0.5)


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("--answer right.txt --source source.txt", 0),
        ("--answer wrong.txt --source source.txt", 1),
        ("--answer refusal.txt --source source.txt", 0),
        ("--answer right.txt --sample right.txt right.txt", 0),
        ("--answer wrong.txt --sample right.txt right.txt", 1),
        ("--answer right.txt --source source.txt --sample wrong.txt wrong.txt", 0),
        ("--answer wrong.txt --source source.txt --overrule 1=supported", 0),
    ],
)
def test_the_guard(hallu, arguments, status):
    outcome = hallu(f"check {arguments} --fail-on-flag")
    assert outcome.status == status
    assert outcome.out
    assert ("guard failed" in outcome.err) == bool(status)


@pytest.mark.parametrize("content", [b"", b" \n\n", b"%PDF-1.7 cut short", b"\x89PNG\r\n\x1a\n\0\0"])
def test_the_guard_cannot_pass_on_a_source_that_says_nothing(hallu, folder, content):
    (folder / "source.txt").write_bytes(content)
    hallu(CHECK, "right.txt", "--fail-on-flag").assert_refused("--source", "source.txt")


def test_the_guard_cannot_pass_when_no_claim_was_checked(hallu, folder):
    (folder / "code.md").write_text("```\nprint(1937)\n```\n")
    outcome = hallu(CHECK, "code.md", "--fail-on-flag")
    assert outcome.status == 1
    assert "nothing in it could be checked" in outcome.err


def test_token_probabilities_need_no_answer(hallu, folder):
    top = [
        {"token": token, "logprob": math.log(p)} for token, p in (("yes", 0.6), ("no", 0.2), ("maybe", 0.2))
    ]
    reply = {"choices": [{"logprobs": {"content": [{**top[0], "top_logprobs": top}]}}]}
    (folder / "reply.json").write_text(json.dumps(reply))
    assert hallu("check --tokens reply.json --json").values("tokens")["perplexity"] == pytest.approx(1 / 0.6)
    assert "75%" in hallu("check --tokens reply.json --allowed yes no").out


def test_samples_may_be_weighted(hallu):
    line = "check --answer right.txt --sample wrong.txt --json"
    assert hallu(line).values("consistency")["entropy"] == pytest.approx(math.log(2))
    assert hallu(line, "--sample-logprobs=-1,-9").values("consistency")["entropy"] < 0.01


def test_a_critic_and_an_ensemble(hallu, folder):
    verdicts = [
        {"claim": "It is made of steel.", "verdict": "supported"},
        {"claim": "x", "verdict": "contradicted"},
    ]
    (folder / "critic.json").write_text(json.dumps(verdicts))
    (folder / "vectors.json").write_text("[[0.9, 0.1], [0.1, 0.9]]")
    outcome = hallu("check --answer right.txt --critic critic.json --ensemble vectors.json --json")
    assert list(outcome.json["reports"]) == ["critic", "ensemble"]
    assert outcome.values("critic")["faithfulness"] == 0.5


def test_a_chain_of_verification_goes_prompt_by_prompt(hallu, folder):
    assert WRONG in hallu("check --answer wrong.txt --next-prompt").out
    (folder / "plan.txt").write_text("1. When did the Harbour Bridge open?\n")
    second = hallu("check --answer wrong.txt --plan plan.txt --next-prompt").out
    assert "When did the Harbour Bridge open?" in second
    assert "1937" not in second
    (folder / "answers.txt").write_text("1. The Harbour Bridge opened in 1932.\n")
    result = hallu("check --answer wrong.txt --plan plan.txt --plan-answers answers.txt --json").json
    assert next(iter(result["reports"]["verification"]["values"].values())) == 1


@pytest.mark.deep
def test_the_deep_engine_takes_a_cosine_threshold(hallu):
    report = hallu(CHECK, "wrong.txt", "--engine=deep", "--cosine-threshold=0.5", "--json").json["reports"][
        "grounding"
    ]
    assert (report["signature"]["engine"], report["signature"]["cosine_threshold"]) == ("deep", 0.5)
    assert report["claims"][0]["verdict"] == "contradicted"


@pytest.mark.parametrize("format", ["text", "markdown", "wikitext", "html", "json"])
def test_escapes_in_an_answer_or_a_file_name_stay_text(hallu, folder, format):
    name = "\x1b[2J\u202e<script>.txt"
    (folder / name).write_text(f"{RIGHT} \x1b[31mIt cost <script>9\u202e million.", encoding="utf-8")
    outcome = hallu("check --prove --answer", name, "--source", name, "--format", format)
    assert outcome.status == 0
    assert not set(outcome.out) & {"\x1b", "\u202e"}
    assert format in ("text", "json") or "<script>" not in outcome.out


def test_escapes_in_an_error_message_stay_text(hallu):
    hallu(CHECK, CONTROLS[:5] + "\n\u202e").assert_refused("a⟨U+001B⟩[2J ⟨U+202E⟩")


@pytest.mark.parametrize(
    ("line", "causes"),
    [
        ("check --source source.txt", ["--answer"]),
        (f"{CHECK} missing.txt", ["--answer", "missing.txt", "no such file"]),
        (f"{CHECK} .", ["--answer", "folder"]),
        (f"{CHECK} ''", ["--answer", "empty"]),
        (f"{CHECK} /dev/null", ["--answer", "empty"]),
        (f"{CHECK} right.txt --source missing.pdf", ["--source", "missing.pdf"]),
        (f"{CHECK} - --source -", ["only once"]),
        (f"{CHECK} right.txt --engine best", ["--engine", "quick"]),
        (f"{CHECK} right.txt --cosine-threshold nan", ["--cosine-threshold"]),
        (f"{CHECK} right.txt --cosine-threshold 85", ["--cosine-threshold"]),
        (f"{CHECK} right.txt --overrule 9=supported", ["--overrule", "no claim"]),
        (f"{CHECK} right.txt --overrule 1=true", ["--overrule", "not_found"]),
        (f"{CHECK} right.txt --allowed yes", ["--allowed", "token probabilities"]),
        (f"{CHECK} right.txt --tokens right.txt", ["--tokens"]),
        (f"{CHECK} right.txt --next-prompt --fail-on-flag", ["--next-prompt"]),
        ("check --answer right.txt --fail-on-flag", ["--fail-on-flag", "--source"]),
    ],
)
def test_bad_input(hallu, line, causes):
    hallu(line).assert_refused(*causes)
