"""The published files that the models are made from, pinned by revision and hash, and how they are got."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hallu_core.errors import Cancelled, HalluError
from hallu_core.hosts.files import file_error

#: Raise it with any change to what `preparation` writes, so that old folders are not taken for new ones.
RECIPE = 2
#: What Hallu trained on top of the published NLI model. bench/train.py writes it.
UPDATE_FILE = Path(__file__).with_name("update.safetensors")


@dataclass(frozen=True, slots=True)
class Source:
    repository: str
    revision: str
    name: str
    size: int
    sha256: str


_NLI = ("MoritzLaurer/deberta-v3-base-zeroshot-v2.0", "8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8")
_EMBEDDING = ("Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9")
SOURCES = {
    "nli_config": Source(
        *_NLI, "config.json", 1_016, "a1c8011b852ae46d6ac26160d358fa595861d261352885f8f7bfcd2811030d9f"
    ),
    "nli_tokenizer": Source(
        *_NLI, "tokenizer.json", 8_656_646, "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202"
    ),
    "nli_weights": Source(
        *_NLI,
        "model.safetensors",
        368_871_908,
        "6e8f2af78c828dcbd5243aac40fb87430376f0b8a9c288f4993df3ea3558d557",
    ),
    "embedding_tokenizer": Source(
        *_EMBEDDING,
        "tokenizer.json",
        711_661,
        "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    ),
    "embedding_graph": Source(
        *_EMBEDDING,
        "onnx/model_quantized.onnx",
        22_972_370,
        "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    ),
}


def recipe_hash() -> str:
    """What `inference.MODEL_HASH` must be."""
    pins = [str(RECIPE), _sha256_of(UPDATE_FILE), *(source.sha256 for source in SOURCES.values())]
    return hashlib.sha256(" ".join(pins).encode()).hexdigest()[:12]


def _sha256_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise file_error("read", path, error) from None


def find_in(folder: Path, source: Source) -> Path:
    """The file at any depth of a folder. It is known by its hash, so any layout and any name will do."""
    if not folder.is_dir():
        raise HalluError(f"“{folder}” is not a folder. Name the folder that holds the models' files.")
    for path in sorted(folder.rglob("*")):
        if path.is_file() and path.stat().st_size == source.size and _sha256_of(path) == source.sha256:
            return path
    raise HalluError(
        f"“{folder}” has no intact copy of {source.name} from {source.repository}. "
        f"Copy that file there, at revision {source.revision}."
    )


def download(source: Source, on_bytes: Callable[[int], object]) -> Path:
    """The file in Hugging Face's own cache, which keeps what an interrupted run had fetched."""
    # The second try replaces a cached copy that has been damaged.
    for again in (False, True):
        path = _from_hub(source, on_bytes, again)
        if _sha256_of(path) == source.sha256:
            return path
    raise HalluError(
        f"The download of {source.name} from {source.repository} does not match its pinned hash. "
        "A proxy may be altering it: try another network, or prepare the models from a local folder."
    )


def _from_hub(source: Source, on_bytes: Callable[[int], object], again: bool) -> Path:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils.tqdm import tqdm

    class Silent(tqdm):
        """Passes on the count of bytes, and draws nothing."""

        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **{**options, "disable": True})  # type: ignore[no-untyped-call]
            self.fetched = options.get("initial", 0)

        def update(self, n: float | None = 1) -> None:
            self.fetched += int(n or 0)
            on_bytes(min(self.fetched, source.size))

    try:
        return Path(
            hf_hub_download(
                source.repository,
                source.name,
                revision=source.revision,
                force_download=again,
                tqdm_class=Silent,
            )
        )
    except Cancelled:
        raise
    except Exception as error:  # The client's HTTP library, and so its errors, differ between its versions.
        cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise HalluError(
            f"Could not fetch {source.name} of {source.repository} from Hugging Face ({cause}). "
            "Check the connection and the disk and try again, or prepare the models from a local folder."
        ) from error
