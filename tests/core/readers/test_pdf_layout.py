import pytest
from support.files import pdf
from support.printing import lines, rule, table, text

from hallu_core.readers.documents import read_document
from hallu_core.readers.documents.pdf.hyphens import Hyphens

FULL = "The library, which stands by the river, was opened on 3 March"
WEST = ("The west ferry takes forty", "cars and sails every hour", "from the old stone pier.")
EAST = ("The east ferry takes only", "12 cars and sails at noon", "from the fish market.")


def blocks(*pages):
    return read_document(pdf(*pages), "a.pdf").text.split("\n\n")


def rows(*pages):
    """The cells of the document's tables."""
    listed = read_document(pdf(*pages), "a.pdf").text.split("\n")
    return [line[2:-2].split(" | ") for line in listed if line.startswith("|") and "---" not in line]


def test_a_sentence_that_wraps_is_one_line_again():
    assert blocks(f"Library\n{FULL}\n1990 by the Mayor.\nHours") == [
        "Library",
        f"{FULL} 1990 by the Mayor.",
        "Hours",
    ]


@pytest.mark.parametrize(
    ("second", "read"), [("• an item", "- an item"), ("2. An item",) * 2, ("Fee: $5",) * 2]
)
def test_items_and_fields_stay_apart(second, read):
    assert blocks(f"{FULL}\n{second}") == [FULL, read]


@pytest.mark.parametrize(
    ("texts", "first"),
    [
        (["a well-\nknown fact"], "a well-known fact"),
        (["the agree-\nment"], "the agreement"),
        (["the li-\nbrary by the ri-\nver", "A library."], "the library by the river"),
        (
            ["li-\nbrary, well-\nknown, Anglo-\nSaxon", "A well-known library."],
            "library, well-known, Anglo-Saxon",
        ),
    ],
)
def test_a_hyphen_at_a_lines_end_goes_only_if_the_printer_added_it(texts, first):
    assert Hyphens(texts).mend(texts[0]) == first


def test_large_or_bold_lines_are_headings_and_items_nest():
    page = text(50, 100, "Ferries", 18) + text(50, 130, "Fares", bold=True) + lines(50, 150, *WEST)
    page += (
        text(50, 200, "•") + text(64, 200, "Cars") + text(70, 214, "(a)") + text(90, 214, "with a trailer")
    )
    assert blocks(page) == ["# Ferries", "## Fares", " ".join(WEST), "- Cars", "    (a) with a trailer"]


@pytest.mark.parametrize("offset", [0, 5])
def test_columns_are_read_one_after_the_other(offset):
    across = "Both ferries belong to the harbour board, which also sets their fares each spring."
    page = (
        lines(230, 140 + offset, *EAST)
        + text(50, 110, across)
        + lines(50, 140, *WEST)
        + text(50, 200, across)
    )
    assert blocks(page) == [across, " ".join(WEST), " ".join(EAST), across]


def test_a_sentence_goes_on_in_the_next_column_past_a_footnote():
    first = lines(50, 140, "The west ferry takes forty", "cars and sails every hour of") + text(
        50, 180, "*In summer.", 7
    )
    page = (
        first
        + lines(230, 140, "the day from the old stone", "pier by the fish market.")
        + lines(410, 140, *EAST)
    )
    assert blocks(page) == [
        "The west ferry takes forty cars and sails every hour of the day "
        "from the old stone pier by the fish market.",
        "*In summer.",
        " ".join(EAST),
    ]


def test_a_table_beside_running_text_keeps_its_rows():
    fares = [["Fare", "Day", "Night"], ["Adult", "4", "6"], ["Child", "2", "3"], ["Car", "9", "12"]]
    prose = [*WEST[:2], "of the day and of the night", "in every season of the year", WEST[2]]
    page = lines(50, 140, *prose) + table((300, 360, 420), 140, *fares, pitch=12)
    assert blocks(page)[0] == " ".join(prose)
    assert rows(page) == fares


def test_each_cell_stays_under_its_column_when_one_is_empty():
    cells = [["Route", "Cars", "Bikes", "Seats"], ["West", "40", "", "300"], ["East", "", "25", "120"]]
    assert rows(table((50, 130, 190, 250), 140, *cells)) == cells


def test_a_financial_table_with_a_header_of_two_lines_and_a_wrapped_label():
    page = text(262, 128, "Year ended March") + text(50, 128, "(in thousands)")
    page += table((50, 260, 330), 140, ["", "2023", "2024"], ["Fares:"], pitch=12)
    page += table((56, 232, 260, 302, 330), 164, ["Cars and other", "", "", "", ""], pitch=12)
    page += table((60, 232, 260, 302, 330), 176, ["vehicles", "$", "1,200", "$", "(300)"], pitch=12)
    page += text(56, 188, "People " + "." * 50) + text(260, 188, "800") + text(330, 188, "950")
    assert rows(page) == [
        ["(in thousands)", "Year ended March 2023", "Year ended March 2024"],
        ["Fares:", "", ""],
        ["Cars and other vehicles", "$1,200", "$(300)"],
        ["People", "800", "950"],
    ]


def test_rules_say_where_a_cell_of_running_text_ends():
    page = table((55, 105, 255), 112, ["Pier", "By day", "By night"]) + text(55, 146, "Holm")
    page += (
        lines(105, 134, *WEST) + lines(255, 134, *EAST) + table((55, 105, 255), 180, ["Vik", "Shut", "Open"])
    )
    page += b"".join(rule(50, y, 400, y) for y in (100, 120, 165, 186))
    page += b"".join(rule(x, 100, x, 186) for x in (50, 100, 250, 400))
    assert rows(page) == [
        ["Pier", "By day", "By night"],
        ["Holm", " ".join(WEST), " ".join(EAST)],
        ["Vik", "Shut", "Open"],
    ]


@pytest.mark.parametrize("repeated", [True, False])
def test_a_table_that_goes_on_over_the_page_keeps_its_header(repeated):
    header, xs = ["Route", "Cars", "Seats"], (50, 130, 190)
    first = table(xs, 60, header, ["West", "40", "300"], ["East", "12", "120"])
    second = table(xs, 60, *[header] * repeated, ["North", "8", "50"], ["South", "6", "40"])
    assert rows(first, second)[3:] == [header, ["North", "8", "50"], ["South", "6", "40"]]


def test_a_page_on_its_side_is_turned():
    cells = [["Route", "Cars", "Seats"], ["West", "40", "300"]]
    assert rows(b"0 1 -1 0 800 0 cm " + table((50, 130, 190), 300, *cells)) == cells


@pytest.mark.parametrize(
    "mark", [b"/F1 7 Tf 4 Ts (2) Tj 0 Ts /F1 10 Tf", b"46 4 Td /F1 7 Tf (2) Tj 4 -4 Td /F1 10 Tf"]
)
def test_a_footnotes_mark_is_no_digit_of_the_figure_before_it(mark):
    assert blocks(b"BT /F1 10 Tf 50 600 Td (It costs 45) Tj " + mark + b" ( a day.) Tj ET") == [
        "It costs 45² a day."
    ]


def test_nothing_stands_between_the_halves_of_a_sentence_that_crosses_a_page():
    def margins(number):
        return (
            text(50, 40, "Harbour rules", 8) + text(50, 760, "Holm board", 8) + text(500, 760, str(number), 8)
        )

    first = lines(50, 600, "Boats pay a fee.") + lines(50, 630, FULL) + text(50, 700, "1 Set in May.", 7)
    pages = (
        margins(11) + first,
        margins(12) + lines(50, 100, "1990 by the Mayor."),
        margins(13) + lines(50, 100, *WEST),
    )
    found = [(part.text, part.page, part.printed_page) for part in read_document(pdf(*pages), "a.pdf").parts]
    assert found == [
        (f"Boats pay a fee.\n\n1 Set in May.\n\n{FULL}", 1, "11"),
        ("1990 by the Mayor.", 2, "12"),
        (" ".join(WEST), 3, "13"),
        ("Harbour rules", 1, "11"),
        ("Holm board 11", 1, "11"),
    ]


def test_a_large_running_header_is_a_heading_once_and_a_footer_may_be_a_sentence():
    margins = text(50, 50, "Harbour rules", 16) + text(50, 750, "Do not copy this page.")
    assert blocks(margins + lines(50, 600, FULL), margins + lines(50, 120, "1990 by the Mayor.")) == [
        "# Harbour rules",
        FULL,
        "1990 by the Mayor.",
        "Do not copy this page.",
    ]


def test_lines_that_differ_in_a_figure_are_no_running_header():
    pages = [text(50, 50, f"Invoice total {total} euros") + lines(50, 100, *WEST) for total in (30, 31)]
    assert blocks(*pages)[::2] == ["Invoice total 30 euros", "Invoice total 31 euros"]


def test_a_word_with_a_line_through_it_is_left_out_and_an_underlined_one_is_not():
    page = text(50, 100, "The fare is") + text(102, 100, "$30") + text(122, 100, "$45 a day.")
    document = read_document(pdf(page + rule(102, 97, 119, 97) + rule(122, 101, 140, 101)), "a.pdf")
    assert document.text == "The fare is $45 a day."
    assert "struck-out" in document.warnings[0]


@pytest.mark.parametrize(
    "header", [text(50, 40, "Rules, continued", 8), text(50, 40, "Rules, continued", bold=True)]
)
def test_a_header_that_only_the_second_page_has_stands_in_no_sentence(header):
    pages = (
        text(50, 600, "Boats may stay in the harbour without"),
        header + text(50, 80, "paying for two nights."),
    )
    assert blocks(*pages) == [
        "Boats may stay in the harbour without",
        "paying for two nights.",
        "Rules, continued",
    ]


def test_columns_of_one_short_sentence_each_are_no_table():
    page = lines(50, 140, "The west ferry takes", "40 cars.") + lines(
        230, 140, "The east ferry takes", "only bikes."
    )
    assert blocks(page) == ["The west ferry takes 40 cars.", "The east ferry takes only bikes."]


def test_a_number_by_itself_is_the_pages_before_one_in_a_running_header():
    pages = [
        text(50, 40, f"Harbour rules, part {n}", 8) + lines(50, 140, *WEST) + text(300, 760, str(n + 20), 8)
        for n in (1, 2)
    ]
    assert [part.printed_page for part in read_document(pdf(*pages), "a.pdf").parts[:2]] == ["21", "22"]


def test_long_footers_in_small_type_do_not_make_a_heading_of_the_text():
    footer = text(50, 760, "Printed for the Holm harbour board, and not to be copied or lent", 7)
    pages = (text(50, 600, "Boats may stay without") + footer, text(50, 100, "paying.") + footer)
    assert blocks(*pages)[:2] == ["Boats may stay without", "paying."]
