"""The NLI model in `transformers` at full precision, with Hallu's update: what the int8 graph is held to."""

import torch
from safetensors.torch import load_file
from torch.nn import functional
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from hallu_core.hosts.models.sources import SOURCES, UPDATE_FILE
from hallu_core.hosts.models.update import MATRICES


def published():
    """The tokenizer and the model, as their author published them."""
    name, revision = SOURCES["nli_weights"].repository, SOURCES["nli_weights"].revision
    model = AutoModelForSequenceClassification.from_pretrained(name, revision=revision, dtype=torch.float32)
    return AutoTokenizer.from_pretrained(name, revision=revision), model


class Reference:
    def __init__(self) -> None:
        self.tokenizer, self.model = published()
        self.update = {name: values.float() for name, values in load_file(UPDATE_FILE).items()}
        for name in [name.removesuffix(".up") for name in self.update if name.endswith(".up")]:
            _, layer, matrix = name.split(".")
            ups = self.update[f"{name}.up"].chunk(len(MATRICES[matrix]))
            for part, up in zip(MATRICES[matrix], ups, strict=True):
                module = self.model.get_submodule(f"deberta.encoder.layer.{layer}.{part}")
                module.register_forward_hook(_adding(up, self.update[f"{name}.down"]))

    @torch.inference_mode()
    def logits(self, premise: str, hypothesis: str) -> tuple[float, list[float]]:
        """The logits of a fault in the hypothesis, and in each of its words."""
        ids = self.tokenizer(premise, hypothesis)["input_ids"]
        states = self.model.deberta(torch.tensor([ids])).last_hidden_state
        by_word: list[list[torch.Tensor]] = []
        for at in range(ids.index(self.tokenizer.sep_token_id) + 1, len(ids) - 1):
            if self.tokenizer.convert_ids_to_tokens(ids[at]).startswith("▁"):
                by_word.append([])
            by_word[-1].append(self._head("word", states[0, at]))
        words = torch.stack([torch.cat(tokens).mean() for tokens in by_word])
        fault = self._head("fault", self.model.pooler(states)) + self.update["word_share"] * words.logsumexp(
            0
        )
        return fault.item(), words.tolist()

    def _head(self, name: str, state: torch.Tensor) -> torch.Tensor:
        return functional.linear(state, self.update[f"{name}.weight"], self.update[f"{name}.bias"])


def _adding(up: torch.Tensor, down: torch.Tensor):
    def hook(_, inputs, output):
        # The same modules project the 512 relative positions, which the update leaves alone.
        return output if inputs[0].shape[1] == 512 else output + inputs[0] @ down.T @ up.T

    return hook
