"""The media type of each kind of file in the site. The system's own table is often wrong for these."""

from pathlib import PurePath

_TYPES = {
    ".css": "text/css;charset=utf-8",
    ".html": "text/html;charset=utf-8",
    ".js": "text/javascript;charset=utf-8",
    ".json": "application/json",
    ".mjs": "text/javascript;charset=utf-8",
    ".png": "image/png",
    ".py": "text/plain;charset=utf-8",
    ".svg": "image/svg+xml",
    ".txt": "text/plain;charset=utf-8",
    ".wasm": "application/wasm",
    ".webmanifest": "application/manifest+json",
    ".zip": "application/zip",
}


def media_type(name: str) -> str:
    return _TYPES.get(PurePath(name).suffix, "application/octet-stream")
