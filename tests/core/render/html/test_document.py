from dataclasses import replace
from html.parser import HTMLParser

import pytest

from hallu_core.claims import Claim, Cue, Evidence, Term
from hallu_core.render.html.document import to_html
from hallu_core.render.html.result import result_html
from hallu_core.render.html.rich_text import to_rich_text
from hallu_core.report import Chart, Column, InputFile, NotRun, Report, Result, Table
from hallu_core.trace import Trace

HOSTILE = '"><script>x</script><img src=x onerror=x>\x1b[31m\u202e\ud800'


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.elements, self.text = [], ""
        self.feed(str(html))

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data

    def all(self, tag):
        return [attributes for name, attributes in self.elements if name == tag]


def report(words="Words", **fields):
    trace = Trace()
    trace.given("rate", words, 0.25, "share")
    trace.given("rate_low", "Low", 0.1, "share")
    trace.given("rate_high", "High", 0.5, "share")
    figures = ("rate", "rate_low", "rate_high")
    return Report("grounding", words, "judgement", words, trace.steps, figures, **fields)


def table(*rows, x_unit="share"):
    return Table("t", "Table", (Column("x", x_unit), Column("y", "share"), Column("n", "count")), rows)


@pytest.mark.parametrize("render", [to_html, to_rich_text, result_html])
def test_users_text_stays_text_everywhere(render):
    text = HOSTILE
    evidence, terms = (Evidence(1, text, text, text),), (Term(text, 1, 1),)
    claim = Claim(0, len(text), text, "contradicted", 0.9, (text,), evidence, (Cue(2, 6),), terms)
    cells = Table("t", text, (Column(text), Column("y", "share")), ((text, 0.5),), text)
    charts = tuple(Chart(kind, "t", text, ("y",)) for kind in ("bars", "lines", "heat"))
    lists = dict.fromkeys(("advice", "warnings", "caveats"), (text,))
    full = report(
        text, text=text, claims=(claim,), tables=(cells,), charts=charts, settings={"by": text}, **lists
    )
    html = render(Result({"grounding": full}, (NotRun("m", text, text),), (text,), (InputFile(text, "ab"),)))
    page = Parsed(html)
    assert not page.all("script") and not page.all("img")
    assert not [name for _, attributes in page.elements for name in attributes if name.startswith("on")]
    assert "<script>x</script>" in page.text
    assert b"\x1b" not in html.encode() and "\u202e" not in html


def test_the_file_is_dated_and_has_no_controls_or_links():
    claim = Claim(0, 5, "Words", "not_found", 0.9)
    page = Parsed(to_html(Result.of(report(text="Words", claims=(claim,))), "3 May 2031"))
    assert "3 May 2031" in page.text and "95% interval 10% to 50%" in page.text
    assert not {"select", "button", "link", "a"} & {tag for tag, _ in page.elements}


def test_marks_and_cues_leave_the_answer_as_it_was():
    text = "🎭 One is 5.\n\nTwo is 7."
    claims = (
        Claim(2, 11, "One is 5.", "contradicted", 0.9, cues=(Cue(9, 10), Cue(6, 10))),
        Claim(13, 22, "Two is 7.", "supported", 0.1),
    )
    page = Parsed(result_html(Result.of(report(text=text, claims=claims))))
    assert "".join(text.split("\n")) in page.text
    assert [span["data-verdict"] for span in page.all("span") if "data-testid" in span] == [
        "contradicted",
        "supported",
    ]


def test_lines_are_drawn_to_scale_and_skip_missing_values():
    drawn = report(tables=(table((0, 0, 1), (0.5, None, 0), (1, 1, 1)),))
    page = Parsed(result_html(Result.of(replace(drawn, charts=(Chart("lines", "t", "x", ("y",)),)))))
    assert page.all("polyline")[0]["points"] == "0.0,100.0 100.0,0.0"


@pytest.mark.parametrize("kind", ["bars", "lines", "reliability"])
@pytest.mark.parametrize("rows", [(), ((0.5, 0, 0),), ((None, None, 0),)])
def test_a_chart_with_nothing_to_draw_is_not_a_fault(kind, rows):
    html = result_html(Result.of(report(tables=(table(*rows),), charts=(Chart(kind, "t", "x", ("y", "n")),))))
    assert Parsed(html).all("table") and "nan" not in html


def test_a_bar_names_the_column_that_it_draws():
    columns = (Column("Group"), Column("Error", "share"), Column("Ranking", "number"))
    table = Table("groups", "Groups", columns, (("east", 0.1, 0.7),))
    drawn = report(tables=(table,), charts=(Chart("bars", "groups", "Group", ("Error",)),))
    assert "RankingError, drawn" in Parsed(result_html(Result.of(drawn))).text
