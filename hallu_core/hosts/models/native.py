"""Runs one call with onnxruntime. Each process loads a model once, at its first call."""

import threading
from collections.abc import Callable
from functools import cache
from typing import Any

from hallu_core.hosts.models.store import read_prepared, require_extra
from hallu_core.hosts.windows import Call, Output

Encode = Callable[[str, str | None], list[int]]

_loading = threading.Lock()


def infer(call: Call) -> Output:
    ids = encode(call)
    if len(ids) > call.limit:
        return Output(len(ids), ())
    _, session = _load(call.model)
    return Output(len(ids), session.run(None, {"input_ids": [ids]})[0][0].tolist())


def encode(call: Call) -> list[int]:
    with _loading:
        tokenise, _ = _load(call.model)
    return tokenise(call.text, call.pair)


def start_session(graph: bytes, exact: bool = False) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # Rows are spread over processes, which scales better than threads inside so small a model.
    options.intra_op_num_threads = 1
    options.add_session_config_entry("session.x64quantprecision", str(int(exact)))
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


@cache
def _overflows() -> bool:
    """On x86 without VNNI the fast int8 kernel overflows, which would change results by machine.

    onnxruntime's exact kernel takes 2.5 times as long even with VNNI, so a trial shows whether it is needed.
    """
    from hallu_core.hosts.models.graph import sum_of_ones

    total: float = start_session(sum_of_ones(64)).run(None, {"input_ids": [[1] * 64]})[0].min()
    return total < 63


@cache
def _load(model: str) -> tuple[Encode, Any]:
    """The function that tokenises, and the session."""
    require_extra()
    graph, tokenizer = read_prepared(f"{model}.onnx"), read_prepared(f"{model}.tokenizer.json")
    return _encoder(tokenizer.decode()), start_session(graph, exact=_overflows())


def _encoder(definition: str) -> Encode:
    """Version 1 of `tokenizers` changed its interface, and packages beside ours may hold it below that."""
    from tokenizers import Tokenizer

    tokenizer: Any = Tokenizer.from_str(definition)
    if not hasattr(tokenizer, "compile"):
        return lambda text, pair: tokenizer.encode(text, pair).ids
    compiled = tokenizer.compile()
    return lambda text, pair: compiled.encode(text if pair is None else (text, pair)).ids
