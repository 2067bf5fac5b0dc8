"""Citation marks, pages and references, as chatbots write them."""

# ruff: noqa: E501

import pytest
from support.grounded import explained, grounded

import hallu_core
from hallu_core.checking.grounding.check import ground
from hallu_core.checking.grounding.evidence.index import index_sources
from hallu_core.documents import Document, Part
from hallu_core.hosts.drivers import run

MILL, ORCHARD = "The mill was rebuilt in 1874.", "Visitors may pick apples in the orchard."


def checked(documents, answer):
    return run(ground(answer, index_sources(documents)), "quick")


def verdicts(grounding):
    return [claim.verdict for claim in grounding.claims if claim.verdict != "skipped"]


def placings(first, second):
    """Two marks before the full stop, after it, and after a space."""
    yield f"{MILL[:-1]}{first}. {ORCHARD[:-1]} {second}."
    yield f"{MILL}{first} {ORCHARD}{second}"
    yield f"- {MILL} {first}\n- {ORCHARD} {second}"


@pytest.mark.parametrize(
    "mark",
    [
        "【12:3†source】", "【9†L40-L52】", "[7:1†notes.pdf]", "[cite: 31, 32]", "[citation:8]", "[web:14]",
        "[attached_file:3]", "[^6^]", "[^6^][6]", ":contentReference[oaicite:5]{index=5}", "[ID:7]",
        "\ue200cite\ue202turn2search7\ue202turn2news1\ue201", "\ue200filecite\ue202turn0file3\ue202L5-L9\ue201",
        "citeturn1search4turn1view0", "[span_3](end_span)", "[a81f-22]", "(p. 14)",
        '<grok:render type="render_inline_citation"><argument name="citation_id">9</argument></grok:render>',
    ],
)  # fmt: skip
def test_a_mark_that_cannot_be_checked_is_passed_over(mark):
    for answer in placings(mark, mark):
        right, wrong = (grounded([ORCHARD, MILL], text) for text in (answer, answer.replace("1874", "1847")))
        assert verdicts(right) == ["supported", "supported"], explained(right)
        assert verdicts(wrong) == ["contradicted", "supported"], explained(wrong)


def test_an_opening_mark_does_not_join_sentences():
    answer = f"[cite_start]{MILL[:-1]}[cite: 4]. [cite_start]**Visitors** may pick apples[cite: 9]."
    assert verdicts(grounded([MILL, ORCHARD], answer)) == ["supported", "supported"]


@pytest.mark.parametrize(
    ("mill", "orchard"),
    [
        ("[1]", "[2]"), ("[[1]]", "[[2]]"), ("[^1]", "[^2]"), ("【1】", "【2】"), ("[doc1]", "[doc2]"),
        ("[Doc 1]", "[Doc 2]"), ("[doc_1]", "[doc_2]"), ("[Source: 1]", "[Source: 2]"), ("[S1]", "[S2]"),
        ("(Source 1)", "(Source 2)"), ("<sup>1</sup>", "<sup>[2]</sup>"), ("%[1]%", "%[2]%"),
        ("[0]", "[1]"), ("[REF]1[/REF]", "[Doc2: fruit]"),
        ("[kb-17]", "[kb-4]"), ("[source: kb-17]", "(kb-4)"), ("[mill]", "[Orchard Guide]"),
        ("(mill.pdf)", "(Orchard Guide.docx)"), ("[mill.pdf, p. 2]", "(Source: Orchard Guide.docx)"),
        ("【3:0†mill.pdf】", "【3:1†Orchard Guide.docx】"),
    ],
)  # fmt: skip
def test_a_mark_that_names_a_source_is_checked_against_it(mill, orchard):
    documents = [
        Document("mill.pdf", (Part(MILL),), label="kb-17"),
        Document("Orchard Guide.docx", (Part(ORCHARD),), label="kb-4"),
    ]
    for answer in placings(mill, orchard):
        assert verdicts(right := checked(documents, answer)) == ["supported"] * 2, explained(right)
    for answer in placings(orchard, mill):
        reasons = [claim.reasons[0] for claim in checked(documents, answer).claims if claim.flagged]
        assert reasons == [f"This is in source {a}, not in the cited source {b}." for a, b in ("12", "21")]


@pytest.mark.parametrize(
    ("sources", "right", "wrong"),
    [
        ([MILL, ORCHARD], f"{MILL}¹ {ORCHARD}²", f"{MILL}² {ORCHARD}¹"),
        ([f"[w-3] {MILL}", f"[w-8] {ORCHARD}"], f"{MILL} [w-3]", f"{MILL} [w-5]"),
        ([f"id: 40\n{MILL}", f"id: 1\n{ORCHARD}"], f"{MILL} [40] {ORCHARD} [1]", f"{MILL} [1]"),
        ([MILL, ORCHARD], f"{MILL} [5] {ORCHARD} [9]", f"{MILL} [1] {ORCHARD} [9]"),
        (["Read a row with `rows[n]`, for n up to 7."], "Read a row with `rows[7]`.", "Read a row [7]."),
    ],
)  # fmt: skip
def test_numbers_and_ids_are_read_as_the_answer_means_them(sources, right, wrong):
    assert not (faithful := grounded(sources, right)).flagged, explained(faithful)
    assert grounded(sources, wrong).flagged


@pytest.mark.parametrize("listing", ["[1] {}\n[2] {}", "**Sources:**\n1. {}\n2. {}", "[^1]: {}\n[^2]: {}"])
def test_the_answers_own_list_of_references_explains_its_numbers(listing):
    documents = [Document.from_text(ORCHARD, "orchard.pdf"), Document.from_text(MILL, "mill.pdf")]
    body = f"{MILL}[1] {ORCHARD}[2]\n\n"
    right = checked(documents, body + listing.format("mill.pdf", "orchard.pdf"))
    assert not right.flagged, explained(right)
    assert (
        verdicts(checked(documents, body + listing.format("orchard.pdf", "mill.pdf")))[:2]
        == ["not_found"] * 2
    )


def test_a_mark_that_was_passed_over_is_listed_as_such():
    tables = hallu_core.check(f"{MILL}[cite: 8]", sources=MILL).reports["grounding"].tables
    [row] = next(table for table in tables if table.id == "citations").rows
    assert row[2].startswith("Not checked")


def paged(noun="page", first_printed=None):
    texts = [
        "Welcome to the estate.",
        MILL,
        ORCHARD,
        "The north lodge sleeps 6 people.",
        "The south lodge sleeps 9 people.",
    ]
    parts = (
        Part(text, f"{noun} {at}", at, first_printed and str(first_printed + at - 1))
        for at, text in enumerate(texts, 1)
    )
    return [Document("estate.pdf", tuple(parts))]


@pytest.mark.parametrize(
    ("answer", "right", "wrong", "page"),
    [
        ("The mill was rebuilt in 1874 (p. {}).", "2", "3", 2),
        ("The mill was rebuilt in 1874. [p.{}]", "2", "40", 2),
        ("According to page {}, visitors may pick apples.", "3", "1", 3),
        ("Page {} says that visitors may pick apples.", "3", "2", 3),
        ("Visitors may pick apples (estate.pdf, pp. {}).", "2-4", "4–5", 3),
        ("Visitors may pick apples (see pages {}).", "1 and 3", "1, 2", 3),
        ("The south lodge sleeps 9 people [1, p. {}].", "5", "4", 5),
    ],
)
def test_a_wrong_page_is_flagged_with_the_right_one(answer, right, wrong, page):
    assert verdicts(faithful := checked(paged(), answer.format(right))) == ["supported"], explained(faithful)
    [claim] = checked(paged(), answer.format(wrong)).claims
    assert claim.flagged
    assert claim.reasons[0].endswith(f"but this is on page {page}.")


def test_a_page_goes_by_its_printed_number_too():
    documents = paged(first_printed=31)
    assert not checked(documents, f"{MILL} (p. 32) {ORCHARD} (p. 3)").flagged
    [claim] = checked(documents, f"{MILL} (p. 34)").claims
    assert claim.reasons[0] == "It cites “p. 34”, but this is on page 2 (printed as 32)."


def test_a_slide_is_called_a_slide():
    [claim] = checked(paged("slide"), f"{MILL} (Slide 4)").claims
    assert claim.reasons[0] == "It cites “Slide 4”, but this is on slide 2."


KEY = "c0ffee12ab34cd56ef7890ab12cd34ef"


@pytest.mark.parametrize(
    ("sentence", "given", "right", "wrong"),
    [
        ("To list every volume on the host, run `vol list {}`.", "--all", "--all", "--all --quiet"),
        ("To list every volume on the host, run `vol list {}`.", "-a -l", "-al", "-x"),
        ("Pass {} to skip the prompt at the start.", "--assume-yes", "--assume-yes", "--assume"),
        ("The agent sends its reports to {} each night.", "logs.north.example", "logs.north.example", "logs.south.example"),
        ("The agent sends its reports to {} each night.", "https://logs.north.example/in", "logs.north.example", "ogs.north.example"),
        ("The agent sends its reports to {} each night.", "logs.north[.]example", "logs.north.example", "north.logs.example"),
        ("The agent sends its reports to {} each night.", "192.0.2.14", "192.0.2.14", "192.0.2.1"),
        ("The pool size is set by `{}` in the settings.", "max_connections", "max_connections", "max_connection"),
        ("The pool size is set by `{}` in the settings.", "poolSize", "poolSize", "poolLimit"),
        ("The settings are read from {} at start.", "/etc/vol/main.conf", "/etc/vol/main.conf", "/etc/main/vol.conf"),
        ("The release was signed with the key {}.", KEY, KEY[:16], KEY[:-1] + "0"),
        ("The steps are listed at {} for new users.", "https://vol.example/start", "https://vol.example/start?utm_source=chat", "https://vol.example/begin"),
    ],
)  # fmt: skip
def test_an_identifier_must_be_spelled_as_a_source_has_it(sentence, given, right, wrong):
    source = sentence.format(given)
    assert not (faithful := grounded(source, sentence.format(right))).flagged, explained(faithful)
    faulty = grounded(source, sentence.format(wrong))
    assert faulty.flagged
    assert any("is not in the sources" in reason for reason in faulty.claims[0].reasons), explained(faulty)


def test_an_identifier_from_the_question_is_not_invented():
    assert not grounded(
        "Old volumes are removed at once.",
        "With `--prune`, old volumes are removed at once.",
        "What does --prune do?",
    ).flagged
