"""Time of reading a PDF: against a released checkout, and at ten times the pages.

    python bench/documents.py [--against CHECKOUT] [--pdf FILE] [--rounds 3]

Without a file it prints a report of its own, with two columns, a table, a footnote and a running header on
each page. Of a file it takes the first 100 pages. Times are CPU seconds, the least of the rounds, and the two
checkouts take turns.
"""

import argparse
import io
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import pypdf

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests"))

from support.files import pdf  # noqa: E402
from support.printing import lines, table, text  # noqa: E402

WORDS = "the ferry harbour board fare rose fell in of and by with season crossing 40 cars each hour pier"
TIMED = """
import sys, time, pypdf
from hallu_core.readers.documents import read_document
data = open(sys.argv[1], "rb").read()
start = time.process_time()
read_document(data, "a.pdf")
print(time.process_time() - start)
"""


def report(pages: int) -> bytes:
    chance = random.Random(0)

    def column(x: int) -> bytes:
        return lines(x, 90, *(" ".join(chance.choices(WORDS.split(), k=8)) for _ in range(36)))

    def page(number: int) -> bytes:
        rows = [[f"Route {row}", *(f"{chance.randrange(9000):,}" for _ in range(3))] for row in range(8)]
        figures = table((50, 200, 290, 400), 560, ["Route", "2022", "2023", "2024"], *rows)
        margins = text(50, 40, "Harbour report", 8) + text(50, 720, "1 Before tax.", 7)
        return column(50) + column(320) + figures + margins + text(300, 760, str(number), 8)

    return pdf(*map(page, range(1, pages + 1)))


def first_pages(path: Path, count: int) -> bytes:
    writer, file = pypdf.PdfWriter(), io.BytesIO()
    for page in pypdf.PdfReader(path).pages[:count]:
        writer.add_page(page)
    writer.write(file)
    return file.getvalue()


def seconds(data: bytes, checkouts: list[Path], rounds: int) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "a.pdf")
        path.write_bytes(data)

        def once(checkout: Path) -> float:
            environment = os.environ | {"PYTHONPATH": str(checkout.resolve())}
            return float(
                subprocess.check_output([sys.executable, "-c", TIMED, path], cwd=folder, env=environment)
            )

        timings = [[once(checkout) for checkout in checkouts] for _ in range(rounds)]
    return [min(each) for each in zip(*timings, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--against", type=Path, help="another checkout of Hallu")
    parser.add_argument("--pdf", type=Path, help="a PDF of at least 100 pages")
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    data = first_pages(given.pdf, 100) if given.pdf else report(100)
    ours, *theirs = seconds(data, [ROOT, *filter(None, [given.against])], given.rounds)
    print(f"100 pages: {ours:.2f} s", *(f"against {each:.2f} s (× {ours / each:.2f})" for each in theirs))
    if not given.pdf:
        [longer] = seconds(report(1000), [ROOT], given.rounds)
        print(f"1,000 pages: {longer:.2f} s (× {longer / ours:.1f})")


if __name__ == "__main__":
    main()
