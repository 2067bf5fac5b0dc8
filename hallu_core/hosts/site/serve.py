"""Serves the site on loopback, as a static host would."""

import errno
import os
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from hallu_core.errors import HalluError
from hallu_core.hosts.site.build import build
from hallu_core.hosts.site.media import media_type

LOOPBACK = "127.0.0.1"


class SiteHandler(SimpleHTTPRequestHandler):
    def guess_type(self, path: str | os.PathLike[str]) -> str:
        return media_type(os.fspath(path))

    def end_headers(self) -> None:
        # A sandboxed frame has no origin of its own, so to it even the site's files are another origin's.
        self.send_header("Access-Control-Allow-Origin", "*")
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are not logged."""


class SiteServer(ThreadingHTTPServer):
    # On Windows this option would let two servers share a port without any error.
    allow_reuse_address = sys.platform != "win32"
    request_queue_size = 64

    def handle_error(self, request: Any, client_address: Any) -> None:
        # A browser drops its connections whenever a tab is closed or a download is cancelled.
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


def serve(port: int, deep: bool, on_ready: Callable[[str], None]) -> None:
    """Builds the site, tells `on_ready` its address, and serves until interrupted. Port 0 is any."""
    with tempfile.TemporaryDirectory(prefix="hallu-") as folder, open_server(Path(folder), port) as server:
        build(Path(folder), deep)
        on_ready(f"http://{LOOPBACK}:{server.server_port}/")
        server.serve_forever()


def open_server(folder: Path, port: int) -> SiteServer:
    try:
        return SiteServer((LOOPBACK, port), partial(SiteHandler, directory=str(folder)))
    except OverflowError:
        raise HalluError(f"There is no port {port}. Choose one from 1024 to 65535.", "port") from None
    except OSError as error:
        cause = (
            "is already in use" if error.errno == errno.EADDRINUSE else f"cannot be used ({error.strerror})"
        )
        raise HalluError(f"Port {port} {cause}. Choose another port.", "port") from None
