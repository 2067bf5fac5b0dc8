"""Each kind of source opens in the page, which has no `cryptography` and fetches its readers on demand."""

from playwright.sync_api import expect
from support.files import mail, pdf, shape, slides, word, xlsx
from support.printing import table
from support.views import choose, verdicts

ANSWER = (
    "The deposit is £600. The west ferry has 300 seats. Notice must be given in writing. "
    "The café opens in March. The key costs 5 euros. Sales of tickets rose. "
    "Библиотека открылась в прошлом году."
)


def test_every_kind_of_source_is_read(open_page):
    page = open_page("index.html#check")
    page.get_by_test_id("answer").fill(ANSWER)
    ferries = table(
        (50, 130, 190), 140, ["Ferry", "Cars", "Seats"], ["West", "40", "300"], ["East", "9", "80"]
    )
    fees = xlsx([["Item", "Costs"], ["Key", "5 euros"], ["Lock", "9 euros"]])
    files = {
        "lease.pdf": pdf("The deposit is £600.", ferries, password="", cipher="AES-256"),
        "rules.docx": word("Notice must be given in writing."),
        "note.eml": mail("The café opens in March.", {"fees.xlsx": fees}, cte="base64").as_bytes(),
        "talk.pptx": slides(shape("Sales of tickets rose.")),
        "news.txt": "Библиотека открылась в прошлом году.".encode("cp1251"),
        "tokyo.txt": "図書館は去年開館しました。蔵書は四万冊です。".encode("cp932"),
        "secret.pdf": pdf("The code is 12.", password="x", cipher="AES-128"),
    }
    choose(page, "files", files)
    assert verdicts(page) == ["supported"] * 7
    cited = page.locator(".card cite")
    for place in ("lease.pdf, page 2", "note.eml, message", "fees.xlsx, sheet", "talk.pptx, slide 1"):
        expect(cited.filter(has_text=place).first).to_be_attached()
    warnings = page.locator("[data-part=before] .warnings")
    expect(warnings.filter(has_text="Windows-1251").filter(has_text="Shift JIS")).to_be_visible()
    expect(page.locator(".files li", has_text="secret.pdf").locator(".error")).to_contain_text("password")
