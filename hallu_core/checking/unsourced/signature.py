"""What a report's signature says of the engine that judged it."""

from hallu_core.claims import EngineName
from hallu_core.inference import MODEL_HASH
from hallu_core.report import Cell


def engine_settings(engine: EngineName) -> dict[str, Cell]:
    return {"engine": engine, "model_hash": MODEL_HASH} if engine == "deep" else {"engine": engine}
