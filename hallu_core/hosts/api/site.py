"""The verbs that set Hallu up: the deep engine's models, and the page."""

from collections.abc import Callable
from pathlib import Path

from hallu_core.errors import HalluError
from hallu_core.hosts.api.arguments import OnProgress, PathName, as_path, expect, expect_callback
from hallu_core.hosts.api.progress import relay
from hallu_core.hosts.models import prepare_models

_HIGHEST_PORT = 65535


def models(*, source: PathName | None = None, on_progress: OnProgress | None = None) -> Path:
    """Fetches and prepares the deep engine's models, unless that is done, and returns their folder.

    It needs the `deep` extra. The variable HALLU_CACHE moves the folder.

    Args:
        source: A folder that holds the published files, for a machine that cannot reach Hugging Face.
        on_progress: Called with what is being done and the share of it that is done.

    Raises:
        HalluError: The extra is missing, or a file cannot be fetched or fails its hash.
    """
    return prepare_models(None if source is None else as_path("source", source), relay(on_progress))


def build(target: PathName, *, deep: bool = False) -> Path:
    """Builds the page, and returns where it is. It needs npm, to fetch the runtime once.

    Args:
        target: A folder, for a static site that suits any host and sub-path; or a name that ends in
            `.html`, for the whole app in one file. Missing folders are created.
        deep: Put the deep engine and its models on the site too. One file cannot hold them.

    Raises:
        HalluError: npm is missing, or the target cannot be written.
    """
    from hallu_core.hosts.site.build import build as build_site

    expect("deep", deep, bool, "True or False")
    return build_site(as_path("target", target), deep)


def serve(*, port: int = 8000, deep: bool = False, on_ready: Callable[[str], None] | None = None) -> None:
    """Builds the page if need be, and serves it to this machine alone until interrupted.

    Args:
        port: With 0, any free port.
        deep: Offer the deep engine too.
        on_ready: Called with the page's address once it can be opened. By default it is printed.

    Raises:
        HalluError: The port is taken, or the page cannot be built.
    """
    from hallu_core.hosts.site.serve import serve as serve_site

    if type(port) is not int or not 0 <= port <= _HIGHEST_PORT:
        raise HalluError(f"The port must be a whole number from 0 to {_HIGHEST_PORT}, not {port!r}.", "port")
    expect("deep", deep, bool, "True or False")
    expect_callback("on_ready", on_ready)
    serve_site(port, deep, on_ready or _print_address)


def _print_address(address: str) -> None:
    print(f"Hallu is at {address} (Ctrl-C stops it)", flush=True)
