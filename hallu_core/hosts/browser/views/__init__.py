"""What the page can ask of Python. A view's modules are imported when it is first used, to start quickly."""

from collections.abc import Awaitable, Callable
from importlib import import_module

from hallu_core.hosts.browser.host import Host
from hallu_core.hosts.browser.views.forms import Form, Reply

_CALLS = {
    "design": ("estimate", "design"),
    "answer": ("estimate", "answer"),
    "count": ("estimate", "count"),
    "check": ("check", "check"),
    "source": ("source_view", "source"),
    "open": ("saving", "open_review"),
    "measure": ("measure", "measure"),
    "lab": ("measure", "lab"),
    "row": ("measure", "row"),
    "example": ("measure", "example"),
}


async def handle(name: str, request: Form, host: Host) -> Reply:
    module, function = _CALLS[name]
    view: Callable[[Form, Host], Awaitable[Reply]] = getattr(import_module(f"{__name__}.{module}"), function)
    return await view(request, host)
