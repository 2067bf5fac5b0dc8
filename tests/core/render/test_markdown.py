"""The export is read back by an independent parser: users' text must come out as the text that went in."""

import random

import pytest
from markdown_it import MarkdownIt
from support.results import HOSTILE, result_full_of

from hallu_core.render.markdown import to_markdown

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def read_back(text):
    """The document's structure, and the text of each block."""
    structure, blocks = [], []
    for token in PARSER.parse(to_markdown(result_full_of(text))):
        inline = token.children or ()
        structure += [item.type for item in (token, *inline) if item.type not in ("text", "code_inline")]
        blocks.append("".join(item.content for item in inline))
    return structure, blocks


def assert_stays_text(text):
    structure, blocks = read_back("PLAIN")
    folded = " ".join(text.split())
    assert read_back(text) == (structure, [block.replace("PLAIN", folded) for block in blocks])


@pytest.mark.parametrize("text", HOSTILE)
def test_markup_stays_text(text):
    assert_stays_text(text)


def test_random_punctuation_stays_text():
    pieces = [*"\\`*_{}[]()<>#+-.!|&~$:=@;1a ", "://", "www.", "&lt;"]
    draw = random.Random(0)
    for _ in range(150):
        if text := "".join(draw.choices(pieces, k=draw.randint(1, 8))).strip():
            assert_stays_text(text)


def test_addresses_go_in_code_where_github_leaves_them_alone():
    written = to_markdown(result_full_of("See https://example.org/a_b, www.example.org or @someone."))
    assert "See `https://example.org/a_b`, `www.example.org` or `@someone`." in written


def test_site_generators_find_no_template_or_tag():
    written = to_markdown(result_full_of("{{ secret }} {% include x %} <script>"))
    assert not set(written) & set("{}<>")
