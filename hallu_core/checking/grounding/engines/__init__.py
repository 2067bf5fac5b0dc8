"""The engines, as peers. Code elsewhere asks an engine what it can do, and never tests its name."""

from collections.abc import Mapping
from dataclasses import dataclass

from hallu_core.claims import EngineName
from hallu_core.inference import MODEL_HASH


@dataclass(frozen=True, slots=True)
class Engine:
    name: EngineName
    #: What names its models in a report's signature. It is empty for an engine that has none.
    models: Mapping[str, str]

    @property
    def reads_meaning(self) -> bool:
        """Whether a job may ask it for entailment and embeddings."""
        return bool(self.models)

    @property
    def settings(self) -> dict[str, str]:
        """Its part of a report's signature."""
        return {"engine": self.name, **self.models}


ENGINES: Mapping[EngineName, Engine] = {
    "quick": Engine("quick", {}),
    "deep": Engine("deep", {"model_hash": MODEL_HASH}),
}
