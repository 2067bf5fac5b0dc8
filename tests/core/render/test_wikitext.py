"""The export is read back by an independent parser: users' text must come out as the text that went in."""

import html

import mwparserfromhell
import pytest
from mwparserfromhell.nodes import HTMLEntity, Text
from support.results import HOSTILE, bridge_result, result_full_of

from hallu_core.render.wikitext import to_wikitext


def structure(written):
    nodes = mwparserfromhell.parse(written).filter()
    return [(type(n), str(getattr(n, "tag", ""))) for n in nodes if not isinstance(n, Text | HTMLEntity)]


@pytest.mark.parametrize("text", HOSTILE)
def test_markup_stays_text(text):
    written, plain = to_wikitext(result_full_of(text)), to_wikitext(result_full_of("PLAIN"))
    assert structure(written) == structure(plain)
    assert html.unescape(written) == plain.replace("PLAIN", " ".join(text.split()))


@pytest.mark.parametrize("magic", ["~~~~", "__NOTOC__", "ISBN 0747532699", "RFC 2616", "-{x}-"])
def test_what_only_mediawiki_itself_expands_is_broken_up(magic):
    assert magic not in to_wikitext(result_full_of(magic))


def test_a_table_is_a_wikitable():
    table = (
        '{| class="wikitable"\n! Source !! Share\n|-\n| history.pdf || style="text-align: right" | 50%\n|}'
    )
    assert f"=== By source ===\n\n{table}" in to_wikitext(bridge_result())
