"""Whether the quick check's time grows in proportion to the number of claims and to the length of a string.

Each shape is checked at one size and at ten times that size, in CPU time. The exit status is 1 if ten times
the input takes more than twelve times as long.
"""

import argparse
import base64
import random
import time
from collections.abc import Callable

import hallu_core

WORST_GROWTH = 12
#: An answer and its source, of a given size.
Shape = Callable[[int], tuple[str, str]]


def sentences(template: str, count: int, offset: int = 0) -> str:
    return " ".join(template.format(n=n, value=7 * n + offset) for n in range(count))


def both(text: str) -> tuple[str, str]:
    return f"The checksum is {text}.", f"The build passed. Its checksum is {text}."


def noise(length: int) -> bytes:
    return random.Random(0).randbytes(length)


CRATES = "Depot {n} holds {value} crates."
CLAIMS: dict[str, Shape] = {
    "the same claim": lambda n: ("The depot holds 40 crates. " * n, "The depot holds 40 crates."),
    "near-identical claims, one source sentence": lambda n: (sentences(CRATES, n), "Depot 1 holds 7 crates."),
    "near-identical claims, each in the source": lambda n: (sentences(CRATES, n), sentences(CRATES, n)),
    "near-identical claims, each wrong": lambda n: (sentences(CRATES, n, 3), sentences(CRATES, n)),
    "near-identical claims, each cited": lambda n: (sentences(f"{CRATES} [1]", n), sentences(CRATES, n)),
    "near-identical claims with an identifier": lambda n: (
        sentences("Ticket OPS-{n:04} is closed.", n),
        sentences("Ticket OPS-{n:04} is closed.", n),
    ),
}
STRINGS: dict[str, Shape] = {
    "a hexadecimal string": lambda n: both(noise(n // 2).hex()),
    "a base64 string": lambda n: both(base64.b64encode(noise(3 * n // 4)).decode()),
    "a hexadecimal dump": lambda n: both(noise(n // 3).hex(" ")),
    "a run of digits": lambda n: both("".join(str(byte % 10) for byte in noise(n))),
}


def seconds(answer: str, source: str, repeats: int) -> float:
    """The least of several runs, since other programs can only add to it."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        hallu_core.check(answer, sources=source)
        times.append(time.process_time() - start)
    return min(times)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--repeats", type=int, default=3)
    repeats = parser.parse_args().repeats
    seconds(*both("warm"), 1)
    worst = 0.0
    for shapes, size, unit in ((CLAIMS, 100, "claims"), (STRINGS, 4_000, "characters")):
        print(f"{size:,} and {10 * size:,} {unit}")
        for name, shape in shapes.items():
            small, large = seconds(*shape(size), 2 * repeats), seconds(*shape(10 * size), repeats)
            worst = max(worst, large / small)
            print(f"  {name:45} {small:6.3f} s {large:7.3f} s  ×{large / small:.1f}", flush=True)
    return int(worst > WORST_GROWTH)


if __name__ == "__main__":
    raise SystemExit(main())
