"""Fits the head that tells contradiction from neutral, since the NLI model tells only entailed from not.

    python bench/fit_head.py --data DIR

The head is a ridge regression from the model's last state to the log-odds that a three-way model of the same
size gives. Its inputs are the pairs that the deep engine reads in the `fit` rows; no person's label is used.
Afterwards put the printed hash in hallu_core/inference.py, and run `hallu models` and bench/fit_deep.py.
"""

import json
import random
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import labelled
import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from labelled import Record
from safetensors.numpy import load_file
from scipy.special import softmax
from sklearn.linear_model import Ridge
from sklearn.metrics import roc_auc_score

from hallu_core.checking.grounding.engines.deep.opinion import form_opinion
from hallu_core.checking.grounding.evidence.index import index_sources
from hallu_core.checking.grounding.reading import read_claims
from hallu_core.checking.unsourced.support import read_supports
from hallu_core.documents import Document
from hallu_core.hosts.drivers import Backend, run
from hallu_core.hosts.models import native
from hallu_core.hosts.models.deberta import add_deberta
from hallu_core.hosts.models.graph import Graph
from hallu_core.hosts.models.sources import HEAD_FILE, SOURCES, recipe_hash
from hallu_core.hosts.windows import NLI_TOKENS, Call, Output
from hallu_core.text.claims import split_claims

TEACHER = ("cross-encoder/nli-deberta-v3-xsmall", "a150876415327c80daeff35ca6f68f5ed8cf5c24")
STUDENT = (SOURCES["nli_weights"].repository, SOURCES["nli_weights"].revision)
#: How many pairs of evidence and a claim each data set gives. In WikiBio the evidence is another sample.
PAIRS = {"wikibio": 1500, "ragtruth": 1200, "summedits": 900, "dialogue": 800, "wice": 200, "quintd": 200}
_SHRINKAGE = 30


def main() -> None:
    data = labelled.parser(__doc__).parse_args().data
    with ProcessPoolExecutor() as pool:
        parts = list(pool.map(read_by_both, PAIRS, [data] * len(PAIRS)))
    states, taught = (np.vstack(each) for each in zip(*parts, strict=True))
    sets = np.repeat(list(PAIRS), [len(part[0]) for part in parts])
    # The teacher's leaning means little where it finds entailment.
    leaning, weights = taught[:, 1] - taught[:, 2], 1 - softmax(taught, axis=1)[:, 0]

    def fitted(chosen: np.ndarray) -> Ridge:
        return Ridge(_SHRINKAGE).fit(states[chosen], leaning[chosen], weights[chosen])

    print("| Left out | Pairs not entailed | Same label as the teacher | Always its commoner label | AUROC |")
    for name in PAIRS:
        held = (sets == name) & (weights > 0.5)
        found, wanted = fitted(sets != name).predict(states[held]), leaning[held] > 0
        same, trivial = np.mean((found > 0) == wanted), max(wanted.mean(), 1 - wanted.mean())
        print(f"| {name} | {held.sum()} | {same:.0%} | {trivial:.0%} | {roc_auc_score(wanted, found):.2f} |")
    head = fitted(np.ones(len(sets), bool))
    content = {
        "written_by": "bench/fit_head.py",
        "bias": round(float(head.intercept_), 4),
        "weights": [round(float(weight), 4) for weight in head.coef_],
    }
    HEAD_FILE.write_text(json.dumps(content) + "\n", encoding="utf-8")
    print("MODEL_HASH:", recipe_hash())


def read_by_both(name: str, data: Path) -> tuple[np.ndarray, np.ndarray]:
    """The student's states, and the teacher's logits of entailment, contradiction and neutral."""
    rows = labelled.load(data, name, "fit")
    random.Random(0).shuffle(rows)
    inputs = {}
    for call in nli_calls(rows):
        if len(ids := native.encode(call)) <= NLI_TOKENS:
            inputs[call] = {"input_ids": [ids]}
        if len(inputs) == PAIRS[name]:
            break
    student, teacher = session(*STUDENT), session(*TEACHER, labels=("entailment", "contradiction", "neutral"))
    states, logits = (
        np.vstack([model.run(None, each)[0] for each in inputs.values()]) for model in (student, teacher)
    )
    return states, logits


def nli_calls(rows: Sequence[Record]) -> Iterator[Call]:
    """What the deep engine asks the NLI model. No question depends on an answer, so none is computed."""
    calls: list[Call] = []

    def note(call: Call) -> Output:
        if call.model == "embedding":
            return native.infer(call)
        calls.append(call)
        return Output(0, (0.0, 0.0, 0.0))

    backend = Backend(note)
    for row in rows:
        claims = [claim for claim in split_claims(row["response"]) if not claim.skip]
        for sample in row.get("samples", ())[:3]:
            run(read_supports(claims, sample, None, "deep"), "deep", None, backend)
        if sources := row.get("sources"):
            index = index_sources([Document.from_text(text, "source") for text in sources])
            for reading in filter(None, read_claims(claims, index, row["question"])):
                run(form_opinion(reading, index), "deep", None, backend)
        yield from calls
        calls.clear()


def session(repository: str, revision: str, labels: Sequence[str] = ()) -> onnxruntime.InferenceSession:
    """A model that gives these labels' logits or, with none, its last state."""
    config_file, weights_file = (
        hf_hub_download(repository, name, revision=revision) for name in ("config.json", "model.safetensors")
    )
    config, g = json.loads(Path(config_file).read_bytes()), Graph()
    state, logits = add_deberta(g, load_file(weights_file), config)
    result = g("Gather", logits, [config["label2id"][label] for label in labels], axis=1) if labels else state
    return native.start_session(g.model(result).SerializeToString())


if __name__ == "__main__":
    main()
