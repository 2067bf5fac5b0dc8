"""Fetching and keeping, on small stand-in files that a local server gives out as the hub would."""

import hashlib
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants

from hallu_core.errors import Cancelled, HalluError
from hallu_core.hosts.models import preparation, prepare_models, site_files, sources, store
from hallu_core.inference import MODEL_HASH

CONTENT = b"weights " * 1000
SOURCE = sources.Source(
    "maker/model", "a" * 40, "model.bin", len(CONTENT), hashlib.sha256(CONTENT).hexdigest()
)


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.paths.append(self.path)
        self.send_response(self.server.status)
        self.send_header("X-Repo-Commit", SOURCE.revision)
        self.send_header("ETag", SOURCE.sha256)
        self.send_header("Content-Length", str(len(self.server.content)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(self.server.content)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.content, server.status, server.paths = CONTENT, 200, []
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}"
    monkeypatch.setattr(constants, "ENDPOINT", address)
    monkeypatch.setattr(
        constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}"
    )
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("HALLU_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(store, "SOURCES", {"weights": SOURCE})
    monkeypatch.setattr(
        preparation,
        "prepared_files",
        lambda paths: ((name, paths["weights"].read_bytes()) for name in store.FILES),
    )
    yield server
    server.shutdown()
    server.server_close()


def test_the_signature_names_the_pinned_files():
    assert sources.recipe_hash() == MODEL_HASH


def test_the_pinned_revision_is_fetched_once_with_progress(hub):
    seen = []
    prepare_models(on_progress=seen.append)
    assert f"/maker/model/resolve/{SOURCE.revision}/model.bin" in hub.paths
    assert (len(CONTENT), len(CONTENT)) in [(step.done, step.total) for step in seen]
    hub.paths.clear()
    assert [path.read_bytes() for path in site_files().values()] == [CONTENT] * len(store.FILES)
    assert hub.paths == []


def test_an_altered_download_is_refused_and_the_next_run_recovers(hub):
    hub.content = CONTENT.upper()
    with pytest.raises(HalluError, match="does not match its pinned hash"):
        prepare_models()
    hub.content = CONTENT
    prepare_models()
    assert store.read_prepared("nli.onnx") == CONTENT


def test_a_refused_download_names_the_file_and_the_way_round(hub):
    hub.status = 403
    with pytest.raises(HalluError, match=r"model\.bin of maker/model.*local folder"):
        prepare_models()


@pytest.mark.parametrize("stop_at", range(1, 9))
def test_an_interrupted_run_leaves_nothing_that_looks_finished(hub, stop_at):
    seen = []

    def interrupt(progress):
        seen.append(progress)
        if len(seen) == stop_at:
            raise Cancelled

    with pytest.raises(Cancelled):
        prepare_models(on_progress=interrupt)
    with pytest.raises(HalluError, match="not prepared yet"):
        store.read_prepared("nli.onnx")
    prepare_models()
    assert store.read_prepared("nli.onnx") == CONTENT


def test_another_versions_models_are_named_and_then_cleared_away(hub, tmp_path):
    old, others = (tmp_path / "cache" / "models" / name for name in ("626516596097", "my own"))
    for folder in (old, others):
        folder.mkdir(parents=True)
        (folder / "nli.onnx").write_bytes(b"old")
    with pytest.raises(HalluError, match=r"another version of Hallu.*Run “hallu models”"):
        store.read_prepared("nli.onnx")
    assert sorted(prepare_models().parent.iterdir()) == sorted([others, old.with_name(MODEL_HASH)])


def test_a_damaged_model_is_named_and_mended(hub):
    (prepare_models() / "nli.onnx").write_bytes(CONTENT[:-1])
    with pytest.raises(HalluError, match="damaged"):
        store.read_prepared("nli.onnx")
    prepare_models()
    assert store.read_prepared("nli.onnx") == CONTENT


def test_a_local_folder_of_any_layout_needs_no_network(hub, tmp_path):
    folder = tmp_path / "copied" / "deep" / "inside"
    folder.mkdir(parents=True)
    (folder / "model.bin").write_bytes(CONTENT.upper())
    with pytest.raises(HalluError, match=r"no intact copy of model\.bin"):
        prepare_models(tmp_path / "copied")
    (folder / "renamed").write_bytes(CONTENT)
    prepare_models(tmp_path / "copied")
    assert store.read_prepared("nli.onnx") == CONTENT
    assert hub.paths == []


def test_a_missing_folder_is_named(hub, tmp_path):
    with pytest.raises(HalluError, match="is not a folder"):
        prepare_models(tmp_path / "nowhere")


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(HalluError, match=r"onnxruntime.*pip install '\.\[deep\]"):
        prepare_models()
