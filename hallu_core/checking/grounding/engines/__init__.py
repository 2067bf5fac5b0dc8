"""The engines, as peers. Code elsewhere asks an engine what it can do, and never tests its name."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Protocol, cast

from hallu_core.claims import EngineName
from hallu_core.inference import MODEL_HASH, MODEL_NAME, Job

if TYPE_CHECKING:
    from hallu_core.checking.grounding.decide import Grounding
    from hallu_core.checking.grounding.engines.opinion import Opinion
    from hallu_core.checking.grounding.evidence.index import SourceIndex
    from hallu_core.checking.grounding.reading import Reading


class Method(Protocol):
    """What the module `engine` in an engine's folder offers. It makes no verdict: `decide` does."""

    def opine(self, reading: "Reading", index: "SourceIndex") -> "Job[Opinion | None]":
        """What the engine makes of one claim. None if it finds that it only speaks of the chat itself."""

    def review(self, found: "Grounding", index: "SourceIndex", cosine_threshold: float) -> "Job[Grounding]":
        """Adds what it can say of the answer as a whole, and its caveats."""


@dataclass(frozen=True, slots=True)
class Engine:
    """Its folder holds its method, its fitted weights and its measured accuracy."""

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

    @property
    def method(self) -> Method:
        """Imported on first use, to keep it out of the page's start-up."""
        return cast(Method, import_module(f"{__name__}.{self.name}.engine"))

    @property
    def weights_file(self) -> str:
        return f"engines/{self.name}/weights.json"

    @property
    def accuracy_file(self) -> str:
        return f"engines/{self.name}/accuracy.json"


QUICK = Engine("quick", {})
DEEP = Engine("deep", {"model": MODEL_NAME, "model_hash": MODEL_HASH})
ENGINES: Mapping[EngineName, Engine] = {engine.name: engine for engine in (QUICK, DEEP)}
