"""Trains the update of the deep engine's model on one CPU core, and writes it into the package.

    python bench/train.py --data DIR --work DIR

It needs the `train` extra, the prepared models (the embedder helps to choose premises) and an x86 CPU with
AVX-512 BF16 and VNNI. A run that is cut off resumes from the checkpoint in `--work`.
"""

import os
from pathlib import Path

# Set before PyTorch loads. With the default capacity, kernels are compiled again and again.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "8192")
os.environ.setdefault("LRU_CACHE_CAPACITY", "8192")

import labelled
import torch
from training.lessons import Course
from training.loop import train
from training.model import write_update

from hallu_core.hosts.models.sources import UPDATE_FILE, recipe_hash

STEPS = 1400


def main() -> None:
    parser = labelled.parser(__doc__)
    parser.add_argument("--work", type=Path, required=True, help="a folder for the checkpoint and the log")
    parser.add_argument("--steps", type=int, default=STEPS)
    arguments = parser.parse_args()
    if torch.backends.cpu.get_cpu_capability() != "AVX512":
        parser.error("this CPU lacks AVX-512, without which one step takes minutes")
    arguments.work.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    write_update(train(Course(arguments.data), arguments.steps, arguments.work), UPDATE_FILE)
    print(f"Set MODEL_HASH in hallu_core/inference.py to {recipe_hash()}, then run `hallu models`.")


if __name__ == "__main__":
    main()
