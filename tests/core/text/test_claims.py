# ruff: noqa: E501

import pytest

from hallu_core.text import asides
from hallu_core.text.claims import count_claims, count_words, is_refusal, split_claims
from hallu_core.text.sentences import split_sentences


def claims_of(text):
    return [segment.text for segment in split_claims(text) if segment.skip is None]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Prof. J. K. Ames joined Brix Ltd. in Sept. 2019.", "She left at 5 p.m. on Friday."],
        ["See Fig. 3 and No. 12, i.e. the red ones.", "They cost approx. 4.50 each."],
        ["Mrs. Oduya lives on St. Mark's Rd. in the U.K.", "Her son has a Ph.D. in law."],
        ["It was sold to Acme Inc.", "The price was not given."],
        ["The court decided Roe v. Wade.", "Version 2.1.3 is at example.com/a.b now."],
        ["It has vitamin C.", "It tastes sour."],
        ["It opened in 1974.[1]", "It closed in 2003. (Passage 2)", "Nobody came!"],
        ["The shop closes at 6 p.m.", "Deliveries arrive later."],
        ["He paused... and went on.", "The hall was full."],
        ["the bus left at noon .", "it was late ."],
        ["المكتبة كبيرة.", "فيها مقاعد كثيرة."],
        ["यह बड़ा है।", "वह छोटा है।"],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(sentences):
    assert claims_of(" ".join(sentences)) == sentences


@pytest.mark.parametrize(
    ("text", "claims"),
    [
        ("東京は大きい。大阪も大きい！", ["東京は大きい。", "大阪も大きい！"]),
        ("## Fees\n\n- Entry is free\n* Maps cost $2\n3) Tours cost $5", ["Entry is free", "Maps cost $2", "Tours cost $5"]),
        ("**Opening hours**\nIt opens at 9.\r\n\r\n> It shuts at 5.", ["It opens at 9.", "It shuts at 5."]),
        ("# The plant closed in 2019\nIt made tyres.", ["The plant closed in 2019", "It made tyres."]),
        ("The ferry is run by\nNorvik and sails\ndaily.", ["The ferry is run by\nNorvik and sails\ndaily."]),
        ("Run this:\n```sh\nmake all. Then stop.\n```\nIt builds the app.", ["It builds the app."]),
        ("| Plan | Fee |\n|:--|--:|\n| Solo | $8 |\n| Team | $30 |", ["$8", "$30"]),
        ('She said "It broke. We fixed it." Then she left.', ['She said "It broke. We fixed it."', "Then she left."]),
        ("The north gate is shut; the south gate is open.", ["The north gate is shut;", "the south gate is open."]),
        ("Hello! Thanks for asking. Entry is free. Let me know if you need more!", ["Entry is free."]),
        ("Sure, here's a summary in 50 words:\nEntry is free.\nAnything else?", ["Entry is free."]),
        ("Certainly. Based on the documents, the key points are:\n- Entry is free.\n\nBest regards", ["Entry is free."]),
        ("Great question 😀 I'd be happy to help.\n\nEntry is free. Have a nice day!", ["Entry is free."]),
        ("Hi Sam,\n\nI checked the documents for you. Entry is free.\n---\nKind regards,\nThe team", ["Entry is free."]),
        ("Yes. Entry is free.", ["Entry is free."]),
        ("Thanks for asking, the fee is waived for members.", ["the fee is waived for members."]),
        ("The firm went bankrupt in 2009 for these reasons:", ["The firm went bankrupt in 2009 for these reasons:"]),
        ("I'm not sure, but the fee is $5.", ["but the fee is $5."]),
        ("While the documents do not mention it, parking is free.", ["parking is free."]),
        ("The text doesn't say; parking is free.", ["parking is free."]),
        ("Parking is free (not mentioned in the passages).", ["Parking is free (not mentioned in the passages)."]),
    ],
)  # fmt: skip
def test_only_assertions_are_claims(text, claims):
    assert claims_of(text) == claims
    assert count_claims(text) == len(claims)


@pytest.mark.parametrize(
    "text",
    [
        "I don't know.",
        "I’m sorry, but I can’t answer that from the context provided.",
        "Unable to answer based on given passages.",
        "Unfortunately, the provided documents do not contain any information about refunds.",
        "There is no mention of a warranty in the text. Please contact the seller.",
        "I couldn't find that in the sources. They only discuss opening hours. Anything else?",
        "That isn't covered in the material you shared.",
        "The price is not specified.",
        "Sorry, I have no information on that.",
        "I do not have enough information to say who won in 2019.",
        "None of the passages address this.",
        "The answer cannot be determined from the context.",
        "Hmm, I don't see anything about pets here.",
        "My sources don't cover that topic.",
        "Nothing in these files mentions parking.",
        "I looked through the documents but found nothing about parking.",
        "Not enough information.",
        "That isn't something I can determine from the text you shared.",
        "This is beyond the scope of the provided material.",
        "It is impossible to tell from the context.",
        "The answer cannot be found in the documents.",
        "I'd rather not guess.",
        "My search turned up nothing on that.",
        "I apologize, but the information you requested is not available in my sources.",
        "I lack the details needed to answer.",
        "That's not something the documents cover.",
        "It is unclear from the context whether parking is free.",
        "The handbook does not mention parking.",
        "I haven't found anything on parking.",
        'I must reply with: "Unable to answer from the passages."',
    ],
)
def test_a_refusal_is_recognised(text):
    assert is_refusal(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Hello!",
        "The minister did not say why she resigned.",
        "We cannot provide refunds after delivery.",
        "The app stores no personal information.",
        "Passwords are not stored in the files.",
        "The results do not indicate a benefit.",
        'Elvis recorded "I Can\'t Help Falling in Love".',
        "I don't know for sure. It was built by the Romans.",
        "I can't confirm it, though it is probably Paris.",
    ],
)
def test_a_denial_or_a_guess_is_no_refusal(text):
    assert not is_refusal(text)


def test_each_skipped_stretch_says_why():
    text = "# Fees\nHi there!\nHere is what I found:\nI don't know.\n```\nx\n```\nIs that all?"
    reasons = [
        asides.HEADING,
        asides.PLEASANTRY,
        asides.LEAD_IN,
        asides.REFUSAL,
        asides.CODE,
        asides.QUESTION,
    ]
    assert [segment.skip for segment in split_claims(text)] == reasons


def test_offsets_count_code_points():
    assert [(each.start, each.end) for each in split_claims("𝒳 is 😀 big. Ÿ is small.")] == [
        (0, 11),
        (12, 23),
    ]


def test_a_full_line_of_a_page_runs_on():
    page = "The agreement was signed on behalf of the supplier by its agent Helena\nMarsh. It took effect at once."
    assert [page[start:end][-6:] for start, end in split_sentences(page, paged=True)] == ["Marsh.", " once."]


@pytest.mark.parametrize(
    ("text", "count"), [("", 0), ("- It's well-known — $2.5 million.", 4), ("图书馆开门", 3)]
)
def test_words_are_counted(text, count):
    assert count_words(text) == count
