"""What longer and more conversations cost, and how often their 95% intervals hold the true rate.

Time is CPU time for `measure` on a JSON Lines file of simulated support chats, the best of a few interleaved
runs. The target is at most 12 times the time for ten times the turns, or the conversations. The intervals are
tried on simulated flags, and must each cover at least 93% of the time.
"""

import argparse
import json
import random
import sys
import tempfile
import time
from itertools import product
from pathlib import Path

import hallu_core
from hallu_core.stats.clustered import corrected_wilson, design_effect
from hallu_core.stats.intervals import wilson

MOST_TIME, LEAST_COVER = 12, 0.93
TOWNS = ("Leeds", "York", "Bath", "Derby", "Ely", "Hull", "Perth", "Truro")
GOODS = ("kettle", "lamp", "atlas", "rug", "mirror", "clock", "blanket", "teapot", "stool", "vase")


def conversation(turns: int, generator: random.Random) -> dict:
    """Results in prose, records and retrieved passages take turns. Their few words make the search hard."""
    messages = [{"role": "system", "content": "You help the customers of a shop. Returns are free."}]
    for turn in range(turns):
        order, price = generator.randrange(10_000, 99_999), generator.randrange(5, 400)
        town, item = generator.choice(TOWNS), generator.choice(GOODS)
        link = f"https://shop.example/orders/{order}"
        prose = f"Order {order} was shipped to {town}. The {item} in it cost ${price}."
        record = {"order": order, "town": town, "item": item, "price": price, "insured": True, "link": link}
        answer = f"Order {order} was shipped to {town}. The {item} cost ${price + (generator.random() < 0.1)}"
        messages.append({"role": "user", "content": f"I live in {town}. Where is order {order}?"})
        if turn % 3 == 2:
            messages.append({"role": "assistant", "content": f"{answer} [1].", "retrieval_context": [prose]})
            continue
        result, more = (json.dumps(record), f" It is insured: see {link}") if turn % 3 else (prose, "")
        call = {"id": "c", "function": {"name": "get_order", "arguments": json.dumps({"order": order})}}
        messages += [
            {"role": "assistant", "content": None, "tool_calls": [call]},
            {"role": "tool", "content": result},
            {"role": "assistant", "content": f"{answer}.{more}"},
        ]
    return {"messages": messages}


def seconds(*shapes: tuple[int, int], runs: int) -> list[float]:
    """For each (conversations, turns). A small file is measured ten times over, so that both are as noisy."""
    most, best = max(count * turns for count, turns in shapes), [float("inf")] * len(shapes)
    with tempfile.TemporaryDirectory() as folder:
        for run, (at, (count, turns)) in product(range(runs), enumerate(shapes)):
            copies, spent = most // (count * turns), 0.0
            for copy in range(copies):
                generator, path = random.Random(f"{run} {at} {copy}"), Path(folder, "chats.jsonl")
                path.write_text(
                    "".join(json.dumps(conversation(turns, generator)) + "\n" for _ in range(count))
                )
                start = time.process_time()
                hallu_core.measure(path, jobs=1)
                spent += time.process_time() - start
            best[at] = min(best[at], spent / copies)
    return best


def scaling(runs: int) -> bool:
    print("| Conversations × turns | Seconds | Ten times as many | Seconds | Ratio |\n|---|---|---|---|---|")
    # The first run loads the checker, which would flatter the first ratio.
    seconds((1, 5), runs=1)
    ratios = []
    for small, large in (((1, 20), (1, 200)), ((1, 200), (1, 2000)), ((40, 5), (400, 5))):
        short, long = seconds(small, large, runs=runs)
        ratios.append(long / short)
        few, many = (f"{count:,} × {turns:,}" for count, turns in (small, large))
        print(f"| {few} | {short:.2f} | {many} | {long:.2f} | {long / short:.1f} |")
    return max(ratios) <= MOST_TIME


def cover(count: int, longest: int, rate: float, alike: float, trials: int) -> tuple[float, float, float]:
    """By turn, by conversation, and by turn if turns were taken as independent.

    Each conversation draws its rate from a beta distribution, so that its turns correlate by `alike`.
    """
    generator, weight, covered = random.Random(0), 1 / alike - 1 if alike else 0, [0, 0, 0]
    clean, chances = 1.0, []
    for turn in range(longest):
        clean *= ((1 - rate) * weight + turn) / (weight + turn) if alike else 1 - rate
        chances.append(1 - clean)
    truths = rate, sum(chances) / longest, rate
    for _ in range(trials):
        clusters = []
        for _ in range(count):
            own = generator.betavariate(rate * weight, (1 - rate) * weight) if alike else rate
            turns = generator.randint(1, longest)
            clusters.append((sum(generator.random() < own for _ in range(turns)), turns))
        hits, turns = map(sum, zip(*clusters, strict=True))
        effect = design_effect(clusters)
        intervals = (
            corrected_wilson(hits / effect, turns / effect),
            corrected_wilson(sum(hit > 0 for hit, _ in clusters), count),
            wilson(hits, turns),
        )
        covered = [
            n + (low <= truth <= high)
            for n, truth, (low, high) in zip(covered, truths, intervals, strict=True)
        ]
    return tuple(n / trials for n in covered)


def coverage(trials: int) -> bool:
    settings = list(product((5, 30, 150), (4, 20), (0.02, 0.1, 0.4), (0, 0.1, 0.5, 0.9)))
    found = list(zip(*(cover(*setting, trials) for setting in settings), strict=True))
    print(f"\n| Interval, over {len(settings)} settings | Least cover | Mean cover |\n|---|---|---|")
    for name, shares in zip(("By turn", "By conversation", "By turn, as if independent"), found, strict=True):
        print(f"| {name} | {min(shares):.1%} | {sum(shares) / len(shares):.1%} |")
    return min(*found[0], *found[1]) >= LEAST_COVER


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3, help="timed runs of each size; 0 leaves them out")
    parser.add_argument(
        "--trials", type=int, default=2000, help="simulations of each setting; 0 leaves them out"
    )
    args = parser.parse_args()
    met = [scaling(args.runs) if args.runs else True, coverage(args.trials) if args.trials else True]
    sys.exit(0 if all(met) else 1)
