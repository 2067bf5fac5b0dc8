"""The NLI model's logits and inner states for the fitting scripts, kept on disk so that a refit is quick."""

import hashlib
import json
import sqlite3
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from hallu_core.hosts.drivers import Backend
from hallu_core.hosts.models import native
from hallu_core.hosts.models.deberta import add_deberta
from hallu_core.hosts.models.doubt import LAYERS, hypothesis_states
from hallu_core.hosts.models.graph import Graph
from hallu_core.hosts.models.sources import SOURCES, download
from hallu_core.hosts.windows import Call, Output, calls_for
from hallu_core.inference import Entail


class States:
    """Runs the shipped NLI graph, with the doubt head's input as its output in place of the doubt."""

    def __init__(self, cache: Path) -> None:
        weights, config, tokenizer = (
            download(SOURCES[role], lambda _: None) for role in ("nli_weights", "nli_config", "nli_tokenizer")
        )
        settings = json.loads(config.read_bytes())
        self._width = settings["hidden_size"] * len(LAYERS)
        g = Graph()
        logits, layers = add_deberta(g, load_file(weights), settings)
        values = g("Concat", logits, g("Reshape", hypothesis_states(g, layers), [1, -1]), axis=1)
        graph = g.model(values).SerializeToString()
        self._encode, self._session = native.open_model(graph, tokenizer.read_bytes())
        self._kept = sqlite3.connect(cache, isolation_level=None, timeout=60)
        self._kept.executescript(
            "pragma journal_mode=wal; pragma synchronous=off;"
            "create table if not exists outputs (key blob primary key, tokens integer, halves blob)"
        )
        self.backend = Backend(self._infer)

    def of(self, premise: str, hypothesis: str) -> np.ndarray:
        """(tokens of the hypothesis, features), in the first window if the pair needs several."""
        calls = calls_for(Entail(premise, hypothesis))
        tokens, values = self._output(next(calls))
        while not len(values):
            tokens, values = self._output(calls.send(Output(tokens, ())))
        return values[3:].reshape(-1, self._width)

    def _infer(self, call: Call) -> Output:
        tokens, values = self._output(call)
        return Output(tokens, (values[:3] if call.model == "nli" else values).tolist())

    def _output(self, call: Call) -> tuple[int, np.ndarray]:
        key = hashlib.sha256(ascii((call, LAYERS)).encode()).digest()
        row = self._kept.execute("select tokens, halves from outputs where key = ?", (key,)).fetchone()
        if row is None:
            tokens, values = self._run(call)
            row = tokens, np.asarray(values, np.float16).tobytes()
            self._kept.execute("insert or replace into outputs values (?, ?, ?)", (key, *row))
        return row[0], np.frombuffer(row[1], np.float16)

    def _run(self, call: Call) -> tuple[int, object]:
        if call.model == "embedding":
            output = native.infer(call)
            return output.tokens, output.values
        ids = self._encode(call.text, call.pair)
        return len(ids), self._session.run(None, {"input_ids": [ids]})[0][0] if len(ids) <= call.limit else ()
