"""Results written by hand for the renderers' tests, and text that tries to become more than text."""

from hallu_core.claims import Claim, Evidence, Term
from hallu_core.report import Chart, Column, InputFile, NotRun, Report, Result, Table
from hallu_core.trace import Trace

HOSTILE = (
    "<script>alert(1)</script> <img src=x onerror=alert(1)> </nowiki> <!-- &amp; &#60;",
    "[click](javascript:alert(1)) ![](https://example.org/a.png) [x]: y [^1] <https://example.org>",
    "see https://example.org/a_b_c, www.example.org or mailto:a@example.org, and ask @someone.",
    "**bold** _it_ ~~gone~~ `code` ``` $x^2$ \\ \\* a|b \\| `@a` \\`www.a`",
    "{{Delete}} {{{1}}} {% raw %} [[Category:X]] [https://example.org x] '''b''' ~~~~ __NOTOC__ a||b !! |}",
    "ISBN 0-7475-3269-9, RFC 2616",
    "# heading",
    "1. list",
    "- item",
    "* item",
    "> quote",
    "---",
    "== heading ==",
    ": indent",
    "one\n\n# two\n|}\n    three",
)
CONTROLS = "a\x1b[2J\x1b]8;;x\x07b\x9b31m\x08\x00\x7f\u202egnp.exe\u2066\u200f\ud83d\rz"


def bridge_result(**changes):
    """One flagged claim, one supported claim, and every other part that a result can have."""
    trace = Trace()
    supported, checked = trace.count("supported", "Supported", 1), trace.count("checked", "Checked", 2)
    trace.divide("faithfulness", "Faithfulness", supported, checked, "share")
    trace.divide("coverage", "Coverage", supported, trace.count("none", "Statements", 0), if_zero="no text")
    wrong = Claim(
        0,
        18,
        "It opened in 1937.",
        "contradicted",
        0.91,
        ("The source says 1932.",),
        (Evidence(1, "history.pdf", "page 3", "The bridge opened in 1932."),),
        terms=(Term("A number differs", 1, 2.5),),
        error_type="unfaithful",
        severity="major",
    )
    parts = {
        "advice": ("Correct the year.",),
        "warnings": ("Page 4 is a scan.",),
        "caveats": ("Tuned on English.",),
        "text": "It opened in 1937. It is steel.",
        "claims": (wrong, Claim(19, 31, "It is steel.", "supported", 0.02)),
        "tables": (
            Table("by", "By source", (Column("Source"), Column("Share", "share")), (("history.pdf", 0.5),)),
            Table("curve", "The curve", (Column("X", "number"), Column("Y", "number")), ((0, 1), (1, 2))),
        ),
        "charts": (Chart("lines", "curve", "X", ("Y",)),),
        "settings": {"engine": "quick"},
        "higher_is_worse": False,
        "tone": "bad",
    }
    figures = ("faithfulness", "coverage")
    summary = "One of two claims is flagged."
    report = Report(
        "grounding", "Against the sources", "judgement", summary, trace.steps, figures, **parts | changes
    )
    return Result(
        {"grounding": report},
        (NotRun("consistency", "Self-consistency", "other samples"),),
        ("One file was read.",),
        (InputFile("history.pdf", "ab" * 32),),
    )


def result_full_of(text):
    """The text in every place that users' text can reach."""
    trace = Trace()
    trace.count("n", text, 1)
    claim = Claim(0, 1, text, "not_found", 0.5, (text,), (Evidence(1, text, text, text),))
    table = Table("t", text, (Column(text), Column(text)), ((text, text),), note=text)
    lists = dict.fromkeys(("advice", "warnings", "caveats"), (text,))
    evidence = {"claims": (claim,), "tables": (table,), "settings": {"by": text}}
    report = Report("m", text, "measured", text, trace.steps, ("n",), **lists, **evidence)
    return Result({"m": report}, (NotRun("n", text, text),), (text,), (InputFile(text, None),))
