import re
from html import unescape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.results import HOSTILE, bridge_result

from hallu_core.claims import Claim, Cue
from hallu_core.render.html.answer import answer_html


def drawn(text, *stretches, cues=()):
    claims = tuple(
        Claim(text.index(words), text.index(words) + len(words), words, "not_found", 0.9, cues=cues)
        for words in stretches
    )
    return str(answer_html(bridge_result(text=text, claims=claims)["grounding"], "page", hooks=True))


def marked(html):
    return re.findall(r'<span class="claim[^>]*data-testid="claim"[^>]*>(.*?)</span>', html, re.DOTALL)


@pytest.mark.parametrize(
    ("text", "stretches", "marks"),
    [
        ("🎭 A **b. C** d.", ["A **b.", "C** d."], ["A <strong>b.</strong>", "<strong>C</strong> d."]),
        ("1. 1\n2. 2 `x` &amp; \\*y", ["2 `x` &amp; \\*y"], ["2 <code>x</code> &amp; *y"]),
        ("> - One\r\n>   two. Three.", ["One\r\n>   two.", "Three."], ["One\ntwo.", "Three."]),
        ("| a | b |\n|-|-|\n| x \\| y | 7 | 8 |", ["x \\| y", "7", "8"], ["x | y", "7", "8"]),
        ("See [it](http://a.b/c). Go.", ["Go."], ["Go."]),
        ("See [it](http://a.b/c).", ["[it](http://a.b/c)"], ["<u>it</u><small> (http://a.b/c)</small>"]),
        ("```py\npy = 1\n```", ["```py\npy = 1\n```"], ["py = 1"]),
        ("It is 2*3*4.", ["It is 2*3*4."], ["It is 2*3*4."]),
        ("- " + "*a " * 2000 + "b. C" + "* c" * 2000, ["b."], ["<em>b.</em>"]),
        ("One.\n\nTwo.", ["One.\n\nTwo."], ["One."]),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_claim_is_marked_once_whatever_markup_it_meets(text, stretches, marks):
    assert marked(drawn(text, *stretches)) == marks


def test_the_words_at_fault_are_marked_inside_markup():
    assert "<strong><mark>£45</mark></strong>" in drawn(
        "- It is **£45 now**.", "It is **£45 now**.", cues=(Cue(10, 13),)
    )


def test_headings_follow_on_from_the_pages_own():
    assert re.findall(r"<(h\d)", drawn("## A\n#### B\n## C\n# D")) == ["h4", "h5", "h4", "h4"]


@pytest.mark.parametrize("text", HOSTILE)
def test_nothing_is_fetched_run_or_linked(text):
    assert not re.search(r"<(script|img|a|nowiki)\b|<!--", drawn(text, text))


_PIECES = [
    "**",
    "*",
    "`",
    "\n",
    "\n\n",
    "- ",
    "1. ",
    "> ",
    "# ",
    " | ",
    "\n|-|-|\n",
    "[",
    "](u)",
    "!",
    "\\",
    " ",
]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*_PIECES, "word", "word"]), max_size=25))
def test_no_word_is_lost_and_each_has_its_mark(pieces):
    words = [f"w{n}x" for n, piece in enumerate(pieces) if piece == "word"]
    text = "".join(f"w{n}x" if piece == "word" else piece for n, piece in enumerate(pieces))
    marks = marked(drawn(text, *words))
    assert sorted(unescape(re.sub("<[^>]*>", "", mark)) for mark in marks) == sorted(words)
