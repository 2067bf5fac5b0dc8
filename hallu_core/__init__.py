"""How far to trust a language model's output, with every step shown.

    >>> import hallu_core
    >>> result = hallu_core.check("It opened in 1937.", sources=["The bridge opened in 1932."])
    >>> [claim.flagged for claim in result["grounding"].claims]
    [True]

The names in `__all__` are the public API, and the modules below this one are not. Each name is imported on
first use, so that importing the package costs almost nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from hallu_core.version import __version__

if TYPE_CHECKING:
    from hallu_core.claims import Claim, Evidence
    from hallu_core.errors import HalluError
    from hallu_core.hosts.api.awaiting import check_async
    from hallu_core.hosts.api.check import check, verification_prompt
    from hallu_core.hosts.api.estimate import estimate_answer, estimate_design
    from hallu_core.hosts.api.export import export
    from hallu_core.hosts.api.measure import compare, measure
    from hallu_core.hosts.api.site import build, models, serve
    from hallu_core.report import Report, Result, Step, Table

__all__ = [
    "Claim",
    "Evidence",
    "HalluError",
    "Report",
    "Result",
    "Step",
    "Table",
    "__version__",
    "build",
    "check",
    "check_async",
    "compare",
    "estimate_answer",
    "estimate_design",
    "export",
    "measure",
    "models",
    "serve",
    "verification_prompt",
]

_HOMES = {
    "claims": ("Claim", "Evidence"),
    "errors": ("HalluError",),
    "hosts.api.awaiting": ("check_async",),
    "hosts.api.check": ("check", "verification_prompt"),
    "hosts.api.estimate": ("estimate_answer", "estimate_design"),
    "hosts.api.export": ("export",),
    "hosts.api.measure": ("compare", "measure"),
    "hosts.api.site": ("build", "models", "serve"),
    "report": ("Report", "Result", "Step", "Table"),
}

# Hidden from type checkers, which would otherwise accept any misspelt name.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{home}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return list(__all__)
