"""Answers the page's calls. Requests and replies cross as JSON, and every failure becomes a reply."""

import json
import traceback
from typing import Any

from hallu_core.errors import Cancelled, HalluError
from hallu_core.hosts.browser.host import Host
from hallu_core.hosts.browser.views import handle

_running: dict[int, Host] = {}


async def answer(page: Any, call_id: int, name: str, request: str, files: Any) -> str:
    """`files` holds a [key, File] pair for each file sent with the call."""
    host = _running[call_id] = Host(page, call_id, dict(files))
    try:
        return json.dumps({"reply": await handle(name, json.loads(request), host)}, allow_nan=False)
    except Cancelled:
        return _failure("cancelled", "Stopped.")
    except HalluError as error:
        return _failure("input", str(error), error.field)
    except MemoryError:
        return _failure("crashed", "This is more than the browser has memory for. Try a smaller input.")
    except Exception as error:
        traceback.print_exc()
        return _failure("bug", f"{type(error).__name__}: {error}")
    finally:
        del _running[call_id]


def cancel(call_id: int) -> None:
    if host := _running.get(call_id):
        host.cancel()


def _failure(kind: str, message: str, field: str | None = None) -> str:
    return json.dumps({"failure": {"kind": kind, "message": message, "field": field}})
