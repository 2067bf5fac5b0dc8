"""The entry that PyScript runs in the worker. The page calls the functions listed in `__export__`."""

import sys

import hallu_page

sys.path.append("/lib/core.zip")

try:
    from hallu_core.hosts.browser import worker
except Exception as error:
    # PyScript would only log this, and then report a successful start.
    hallu_page.fail(f"Hallu's Python code did not load ({error!r}).")
    raise


async def call(call_id: int, name: str, request: str, files: object) -> str:
    return await worker.answer(hallu_page, call_id, name, request, files)


cancel = worker.cancel

__export__ = ["call", "cancel"]
