"""Holds a request's body: in memory while it is small, then in a private temporary file."""

import asyncio
import os
import sys
import tempfile
import weakref
from contextlib import suppress
from pathlib import Path
from typing import IO

from ...service.uploads import IN_MEMORY_BYTES

_PREFIX = "nbextract-"


class Spool:
    def __init__(self) -> None:
        self.size = 0
        self._buffer = bytearray()
        self._file: IO[bytes] | None = None

    async def add(self, chunk: bytes) -> None:
        self.size += len(chunk)
        self._buffer += chunk
        if len(self._buffer) > IN_MEMORY_BYTES:
            await self._flush()

    async def content(self) -> bytes | str:
        """The bytes, or the path of the file that holds them."""
        if self._file is None:
            return bytes(self._buffer)
        name = self._file.name
        await self._flush()
        return name

    async def _flush(self) -> None:
        if self._file is None:
            self._file = tempfile.NamedTemporaryFile(prefix=_PREFIX, delete=False)  # noqa: SIM115
            _lock(self._file)
            # This also runs at exit, for a server that is stopped in the middle of an upload.
            self._remove = weakref.finalize(self, _remove, self._file)
        data, self._buffer = self._buffer, bytearray()
        await asyncio.to_thread(_write, self._file, data)

    def discard(self) -> None:
        self._buffer = bytearray()
        if self._file:
            self._file = None
            self._remove()


def remove_abandoned() -> None:
    """Delete the files of servers that were killed in the middle of an upload."""
    for path in Path(tempfile.gettempdir()).glob(_PREFIX + "[a-z0-9_]" * 8):
        with suppress(OSError):
            # An empty one may be about to be locked.
            if path.is_file() and path.stat().st_size:
                with path.open("rb") as file:
                    abandoned = _lock(file)
                if abandoned:
                    path.unlink()


def _lock(file: IO[bytes]) -> bool:
    """The lock ends with its process. Windows needs none: it refuses to delete an open file."""
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            return False
    return True


def _remove(file: IO[bytes]) -> None:
    with suppress(OSError):
        file.close()
    with suppress(OSError):
        os.unlink(file.name)


def _write(file: IO[bytes], data: bytearray) -> None:
    # The client may leave, and the file be closed, while this waits for a thread.
    with suppress(ValueError):
        file.write(data)
        file.flush()
