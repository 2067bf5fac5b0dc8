"""An invented annual report as a PDF of any length, and a chatbot's summary of it with three faults."""

import random

from playwright.sync_api import Browser

NAME = "coastline-annual-report.pdf"
QUESTION = "Summarise Coastline Ferries’ results for 2031."
ANSWER = """## Coastline Ferries in 2031

Coastline Ferries carried **4.1 million passengers** in 2031, the most in its history. \
The company operates 14 vessels on 6 routes.

| £ million | 2031 | 2030 |
|---|---:|---:|
| Ticket revenue | 61.4 | 55.2 |
| Freight revenue | 28.9 | 17.3 |
| Operating profit | 9.7 | 6.1 |

### Outlook

- Two hybrid ferries will enter service in **March 2034**.
- The board proposes a final dividend of 4.5 pence a share.
- The Wexcombe terminal lease runs until 2041.
- Coastline will open a night route to Saint Aubrey.

Let me know if you would like more detail!"""

_STYLE = """
body { font: 12.5pt/1.5 Georgia, "Liberation Serif", serif; color: #222 }
section { break-after: page } h1, h2, th { font-family: "Liberation Sans", sans-serif; color: #17456b }
table { width: 100%; border-collapse: collapse } td, th { padding: 5pt; border-bottom: 0.5pt solid #aaa }
td + td, th + th { text-align: right } th:first-child { text-align: left }"""
_OPENING = """<h1>Coastline Ferries: annual report 2031</h1><h2>The year in brief</h2>
<p>Coastline Ferries carried 4.1 million passengers in 2031, the most in its history. The company operates
14 vessels on 6 routes. Nine sailings in ten left within five minutes of the timetable.</p>"""
_RESULTS = """<h2>Financial review</h2><p>A dry summer filled the island routes, and freight recovered after
the harbour works were finished. Fuel was bought forward, which held costs down.</p>
<table><tr><th>£ million<th>2031<th>2030<tr><td>Ticket revenue<td>61.4<td>55.2
<tr><td>Freight revenue<td>18.9<td>17.3<tr><td>Catering and retail<td>7.6<td>6.8
<tr><td>Operating costs<td>(78.2)<td>(73.2)<tr><td>Operating profit<td>9.7<td>6.1</table>
<p>The board proposes a final dividend of 4.5 pence a share.</p>"""
_OUTLOOK = """<h2>Outlook</h2><p>Two hybrid ferries will enter service in March 2033. They replace the oldest
vessels in the fleet. The Wexcombe terminal lease runs until 2041.</p>"""
_WHO = ("The harbour master", "Our engineers", "The safety committee", "Deck crews", "The auditors")
_DID = ("inspected", "reviewed", "repainted", "tested", "surveyed", "replaced")
_WHAT = ("life rafts", "loading ramps", "mooring lines", "fire doors", "radar masts", "waiting rooms")
_WHEN = ("before the season began", "during the winter refit", "after the autumn gales", "as the rules ask")


def report_pdf(browser: Browser, pages: int) -> bytes:
    """The facts that the answer rests on stand on the first page, in the middle and on the last."""
    chance = random.Random(1)

    def filler(paragraphs: int) -> str:
        def sentence() -> str:
            who, did, what, when = map(chance.choice, (_WHO, _DID, _WHAT, _WHEN))
            return f"{who} {did} {chance.randint(20, 900)} {what} {when}."

        return "".join(f"<p>{' '.join(sentence() for _ in range(6))}</p>" for _ in range(paragraphs))

    told = {0: _OPENING, pages // 2: _RESULTS, pages - 1: _OUTLOOK}
    sections = (told[n] + filler(3) if n in told else filler(6) for n in range(pages))
    with browser.new_context() as context:
        page = context.new_page()
        page.set_content(f"<style>{_STYLE}</style>" + "".join(f"<section>{s}</section>" for s in sections))
        return page.pdf(format="A4", margin=dict.fromkeys(("top", "right", "bottom", "left"), "20mm"))
