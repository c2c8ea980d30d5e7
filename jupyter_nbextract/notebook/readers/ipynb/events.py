"""Streams JSON as a flat run of events, around ijson's traps."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any, BinaryIO

import ijson

from ....errors import JsonNotStreamable
from ...damage import Damage

Event = tuple[str, Any]

_CHUNK_BYTES = 256 * 1024
_UNESCAPED_QUOTE = re.compile(rb'"(?<!\\")')
# ijson silently turns this into "?" or merges it with the next escape.
_LONE_HIGH_SURROGATE = re.compile(rb"\\u[dD][89abAB]..(?:[^\\]|\\[^u]|\\u[^dD]|\\u[dD][^c-fC-F])")
_OVERLAP = 12


def streamed(file: BinaryIO, max_string_bytes: int) -> Iterator[Event]:
    return chain.from_iterable(_batches(file, max_string_bytes))


def _batches(file: BinaryIO, max_string_bytes: int) -> Iterator[list[Event]]:
    events = ijson.sendable_list()
    # Without use_float, a very long integer segfaults the C backend.
    parser = ijson.basic_parse_coro(events, use_float=True)
    unfinished = 0  # at least this much has been fed of the value being read
    behind = b""
    begun = False
    while data := (
        _rest_of_string(file, behind, max_string_bytes, unfinished) if unfinished else file.read(_CHUNK_BYTES)
    ):
        lone_surrogate = _find_lone_surrogate(behind, data)
        refused = lone_surrogate is not None
        behind = (behind + data[-_OVERLAP:])[-_OVERLAP:]
        try:
            # Sending nothing would mean the end of the file.
            if data := data[:lone_surrogate]:
                parser.send(data)
        except (ijson.JSONError, UnicodeDecodeError):
            refused = True
        may_hold_long_string = unfinished + len(data) + _CHUNK_BYTES > max_string_bytes
        unfinished = 0 if events else unfinished + len(data)
        begun = begun or bool(events)
        del data
        if may_hold_long_string:
            for event in events:
                check_string(event[1], max_string_bytes)
                yield [event]
        else:
            yield events
        events.clear()
        if refused:
            raise JsonNotStreamable
    try:
        parser.close()
    except (ijson.JSONError, UnicodeDecodeError):
        raise Damage("truncated" if begun else "empty") from None
    yield events


def _rest_of_string(file: BinaryIO, behind: bytes, max_string_bytes: int, size: int) -> bytes:
    """ijson rescans an unfinished string with every chunk, so a long one is handed over in one piece."""
    start = file.tell()
    while chunk := file.read(_CHUNK_BYTES):
        if b'"' in chunk and _UNESCAPED_QUOTE.search(behind[-1:] + chunk, 1):
            break
        behind = chunk
        size += len(chunk)
        if size > max_string_bytes:
            raise Damage("string-too-large", limit=max_string_bytes)
    # Reading it again is quicker than joining the chunks, and takes half the memory.
    length = file.tell() - start
    file.seek(start)
    return file.read(length)


def _find_lone_surrogate(behind: bytes, data: bytes) -> int | None:
    """How much of `data` is safe to parse: up to the backslash, which may be what ends a value."""
    if found := _LONE_HIGH_SURROGATE.search(behind + data[:_OVERLAP]):
        return max(0, found.start() + 1 - len(behind))
    first_escape = data.find(b"\\")
    found = _LONE_HIGH_SURROGATE.search(data, first_escape) if first_escape >= 0 else None
    return found.start() + 1 if found else None


def check_string(value: object, max_string_bytes: int) -> None:
    if isinstance(value, str):
        size = len(value if value.isascii() else value.encode(errors="surrogatepass"))
        if size > max_string_bytes:
            raise Damage("string-too-large", limit=max_string_bytes)
