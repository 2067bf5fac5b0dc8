"""What a view may ask of the page while it answers one call: files, packages, progress and a pause."""

import asyncio
import io
import json
import sys
import time
from collections.abc import Mapping
from typing import Any, BinaryIO, cast

from hallu_core.errors import Cancelled, HalluError

# Yielding costs a turn of the event loop, so a job that pauses after every row yields only this often.
_YIELD_SECONDS = 0.03
# Each read of a File is a round trip to the browser's main process.
_READ_BYTES = 1 << 20


class Host:
    """`page` is the object that js/worker/bridge.js gives to Python."""

    def __init__(self, page: Any, call_id: int, files: Mapping[str, Any]) -> None:
        self._page = page
        self._call_id = call_id
        self._files = files
        self._cancelled = False
        self._yielded = time.monotonic()

    def cancel(self) -> None:
        self._cancelled = True

    def progress(self, update: dict[str, Any]) -> None:
        """Hands `update` to the caller's onProgress."""
        self._page.progress(self._call_id, json.dumps(update, allow_nan=False))

    async def pause(self) -> None:
        """Lets other calls run, and raises Cancelled if this one was stopped. Cheap to call often."""
        if time.monotonic() - self._yielded >= _YIELD_SECONDS:
            await asyncio.sleep(0)
            self._yielded = time.monotonic()
        if self._cancelled:
            raise Cancelled

    def open(self, key: str) -> BinaryIO:
        """Streams a file sent with this call. It can be opened again for as long as this Host is kept."""
        return cast(BinaryIO, io.BufferedReader(_FileStream(self._page, self._files[key])))

    async def need(self, bundle: str) -> None:
        """Makes the packages of "documents", "sheets" or "text" importable."""
        path = f"/lib/{bundle}.zip"
        if path not in sys.path:
            reply = await self._page.install(f"{bundle}.zip")
            if reply.failure:
                raise HalluError(f"The reader for this kind of file did not load. {reply.failure}")
            sys.path.append(path)

    async def deep(self) -> Any:
        """The exports of js/deep/index.js."""
        reply = await self._page.deep()
        if reply.failure:
            raise HalluError(f"The deep engine did not load. {reply.failure}", "engine")
        return reply.value


class _FileStream(io.RawIOBase):
    """A browser File, read a slice at a time so that it is never in memory whole."""

    def __init__(self, page: Any, file: Any) -> None:
        self._page = page
        self._file = file
        self._size: int = file.size
        self._position = 0
        # BufferedReader cannot stand in for this: it passes a text wrapper's small reads straight through.
        self._window = memoryview(b"")
        self._window_start = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + {io.SEEK_SET: 0, io.SEEK_CUR: self._position, io.SEEK_END: self._size}[whence]
        if position < 0:
            raise OSError("seek before the start of the file")
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        if not 0 <= self._position - self._window_start < len(self._window):
            self._window, self._window_start = memoryview(self._fetch(_READ_BYTES)), self._position
        data = self._window[self._position - self._window_start :][: len(buffer)]
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def readall(self) -> bytes:
        data = self._fetch(self._size)
        self._position += len(data)
        return data

    def _fetch(self, count: int) -> bytes:
        chunk = self._page.read(self._file, self._position, self._position + count)
        if chunk is None:
            raise HalluError(
                f"“{self._file.name}” was changed, moved or deleted after it was chosen. Choose it again."
            )
        data: bytes = chunk.to_bytes()
        return data
