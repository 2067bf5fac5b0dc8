"""The content security policy, by which the browser itself keeps the page from contacting another origin.

It stands in a meta tag, so it holds on any host. Workers started from `blob:` and `data:` addresses inherit
it; a sandboxed frame can start only the second kind.
"""

import base64
import hashlib

from hallu_core.hosts.site.context import SITE

_BOTH = {
    "default-src": "'none'",
    "base-uri": "'none'",
    "form-action": "'none'",
}


def unstarted_script() -> str:
    """The hosted page's one inline script, which reports that its other scripts did not load."""
    return (SITE / "js" / "unstarted.js").read_text(encoding="utf-8")


def hosted_policy() -> str:
    return _policy(
        {
            "script-src": f"'self' '{integrity(unstarted_script().encode())}' 'wasm-unsafe-eval'",
            "worker-src": "'self' blob: data:",
            "connect-src": "'self'",
            "style-src": "'self'",
            "img-src": "'self' data:",
            "manifest-src": "'self'",
        }
    )


def single_file_policy(script: bytes) -> str:
    """Allows no network address at all: the one inline script, and what it unpacks from the file."""
    return _policy(
        {
            "script-src": f"'{integrity(script)}' blob: 'wasm-unsafe-eval'",
            "worker-src": "blob: data:",
            "connect-src": "data:",
            "style-src": "data:",
            "img-src": "data:",
        }
    )


def integrity(data: bytes) -> str:
    """A hash as policies and `fetch` spell it."""
    return "sha256-" + base64.b64encode(hashlib.sha256(data).digest()).decode()


def _policy(directives: dict[str, str]) -> str:
    return "; ".join(f"{name} {sources}" for name, sources in (_BOTH | directives).items())
