import io
import random
from types import SimpleNamespace

from hallu_core.hosts.browser.host import Host

DATA = b"".join(b"%d,a row\n" % number for number in range(250_000))


class Page:
    """Reads slices as the worker's FileReaderSync does, and notes their sizes."""

    def __init__(self):
        self.reads = []

    def read(self, file, start, end):
        self.reads.append(len(DATA[start:end]))
        return SimpleNamespace(to_bytes=lambda: DATA[start:end])

    def open(self):
        return Host(self, 1, {"rows": SimpleNamespace(size=len(DATA), name="rows.csv")}).open("rows")


def test_text_is_read_in_a_few_large_slices_and_never_whole():
    page = Page()
    assert "".join(io.TextIOWrapper(page.open(), "utf-8")) == DATA.decode()
    assert len(page.reads) <= 5
    assert max(page.reads) < len(DATA) / 2


def test_any_seeks_and_reads_give_what_a_real_file_would():
    stream, real, chance = Page().open(), io.BytesIO(DATA), random.Random(0)
    for _ in range(200):
        position = chance.choice([chance.randrange(len(DATA) + 10), 2**20 - 1, len(DATA), real.tell()])
        count = chance.choice([0, 1, 9000, 2**20 + 5, -1])
        assert stream.seek(position) == real.seek(position)
        assert stream.read(count) == real.read(count)
        assert stream.tell() == real.tell()
