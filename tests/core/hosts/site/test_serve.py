from http.client import HTTPConnection

import pytest
from support.browsing import Served

from hallu_core.errors import HalluError
from hallu_core.hosts.site.serve import serve


@pytest.mark.parametrize(
    ("name", "media_type"),
    [("a.wasm", "application/wasm"), ("a.mjs", "text/javascript"), ("a.webmanifest", "application/manifest")],
)
def test_files_get_their_type_and_can_be_read_from_a_sandbox(tmp_path, name, media_type):
    (tmp_path / name).write_bytes(b"x")
    with Served(tmp_path) as served:
        connection = HTTPConnection("127.0.0.1", served.port)
        connection.request("GET", f"/{name}")
        response = connection.getresponse()
        assert response.read() == b"x"
    assert response.headers["Content-Type"].startswith(media_type)
    assert response.headers["Access-Control-Allow-Origin"] == "*"


def test_a_taken_port_is_refused_before_anything_is_built(tmp_path, monkeypatch):
    monkeypatch.setattr("hallu_core.hosts.site.serve.build", pytest.fail)
    with Served(tmp_path) as served, pytest.raises(HalluError, match=f"Port {served.port} is already in use"):
        serve(served.port, False, print)


def test_a_port_out_of_range_is_refused():
    with pytest.raises(HalluError, match="no port 70000"):
        serve(70_000, False, print)
