"""The published model with a low-rank update on its top layers, and three small heads."""

from pathlib import Path
from typing import NamedTuple

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file, save
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from hallu_core.hosts.models.deberta import bucket_rows
from hallu_core.hosts.models.sources import SOURCES
from training.layers import SCALE, Layer, normalised

BASE = SOURCES["nli_weights"].repository, SOURCES["nli_weights"].revision
LAYERS, TUNED = 12, 8
LONGEST = 512
_SEPARATOR = 2
# oneDNN compiles a kernel for each shape, so lengths are rounded up to a multiple of this.
_STRIDE = 8
# The published model is far too sure of itself on this job.
_FIRST_TEMPERATURE = 0.6


class Logits(NamedTuple):
    #: That the premise does not support the hypothesis.
    fault: Tensor
    #: That, if so, it contradicts it.
    contradiction: Tensor
    #: That each word of the hypothesis is at fault. Words are parted by spaces.
    words: Tensor


class Checker(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.tokenizer = Tokenizer.from_file(hf_hub_download(BASE[0], "tokenizer.json", revision=BASE[1]))
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()
        published = load_file(hf_hub_download(BASE[0], "model.safetensors", revision=BASE[1]))

        def under(prefix: str) -> dict[str, Tensor]:
            names = [name for name in published if name.startswith(prefix)]
            return {name.removeprefix(prefix): published[name].float() for name in names}

        def pair(name: str) -> tuple[Tensor, Tensor]:
            return published[f"{name}.weight"].float(), published[f"{name}.bias"].float()

        self.vocabulary = published["deberta.embeddings.word_embeddings.weight"]
        self.first_norm, self.pooler = pair("deberta.embeddings.LayerNorm"), pair("pooler.dense")
        relative = published["deberta.encoder.rel_embeddings.weight"].float()
        positions = normalised(relative, *pair("deberta.encoder.LayerNorm"))[bucket_rows(LONGEST, 256)]
        self.layers = nn.ModuleList(
            Layer(under(f"deberta.encoder.layer.{n}."), positions, n >= LAYERS - TUNED) for n in range(LAYERS)
        )
        weight, bias = pair("classifier")
        self.fault = _head(_FIRST_TEMPERATURE * (weight[1] - weight[0]), float(bias[1] - bias[0]))
        self.contradiction = _head(torch.zeros(weight.shape[1]), 0.0)
        self.word = _head(torch.zeros(weight.shape[1]), -3.0)
        #: How much the most doubtful words add to the fault's logit.
        self.word_share = nn.Parameter(torch.tensor([0.2]))

    def forward(self, premise: str, hypothesis: str) -> Logits | None:
        """None if the pair is too long for the model."""
        encoded = self.tokenizer.encode(premise, hypothesis)
        ids, length = encoded.ids, len(encoded.ids)
        first = ids.index(_SEPARATOR) + 1
        if length > LONGEST or first == length - 1:
            return None
        kept = torch.tensor(_padded([0, *range(first, length - 1)]))
        hidden = normalised(self.vocabulary[_padded(ids)].float(), *self.first_norm)
        for layer in self.layers:
            hidden = layer(hidden, length, kept if layer is self.layers[-1] else None)
        word_of = torch.tensor([token.startswith("▁") for token in encoded.tokens[first:-1]]).cumsum(0) - 1
        members = functional.one_hot(word_of.clamp_min(0)).float()
        words = self.word(hidden[1 : length - first])[:, 0] @ members / members.sum(0)
        pooled = functional.gelu(functional.linear(hidden[0], *self.pooler))
        fault = self.fault(pooled) + self.word_share * words.logsumexp(0)
        return Logits(fault[0], self.contradiction(hidden[0])[0], words)


def write_update(state: dict[str, Tensor], path: Path) -> None:
    """As hallu_core/hosts/models/update.py reads it: a matrix gains `up @ down`."""
    scaled = {name: values * (SCALE if name.endswith(".up") else 1) for name, values in state.items()}
    path.write_bytes(save({name: values.half().contiguous() for name, values in scaled.items()}))


def _head(weight: Tensor, bias: float) -> nn.Linear:
    head = nn.Linear(len(weight), 1)
    head.load_state_dict({"weight": weight[None], "bias": torch.tensor([bias])})
    return head


def _padded(numbers: list[int]) -> list[int]:
    return numbers + [0] * (-len(numbers) % _STRIDE)
