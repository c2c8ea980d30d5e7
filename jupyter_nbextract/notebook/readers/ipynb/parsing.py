"""Chooses how a file's JSON is parsed. Every way feeds the same cell reader.

A small file is loaded whole, in a quarter of the time. A large one is streamed, so that memory
follows its largest output; so is a damaged one, for the cells before the damage. What ijson refuses
goes to `json` after all: that is what Jupyter opens files with, so it has the last word.
"""

import hashlib
import json
from contextlib import suppress
from functools import partial
from itertools import takewhile
from typing import Any, BinaryIO

import orjson

from ....errors import JsonNotStreamable
from ...damage import Damage, check_opening, diagnose
from ...limits import MAX_DEPTH, MIB
from ...wanted import Wanted
from .contents import Contents
from .events import check_string, streamed

LOADED_WHOLE_BYTES = 4 * MIB
_OPENING_BYTES = 4096


def read_contents(
    file: BinaryIO, size: int, max_string_bytes: int, wanted: Wanted
) -> tuple[Contents, str | None]:
    """What the file holds, and its SHA-256 if that is wanted."""
    start = file.tell()
    if size <= min(LOADED_WHOLE_BYTES, max_string_bytes):
        data = file.read(size)
        with suppress(orjson.JSONDecodeError):
            contents = Contents(wanted)
            contents.take(orjson.loads(data))
            return contents, hashlib.sha256(data).hexdigest() if wanted.digest else None
        file.seek(start)
    digest = hashlib.sha256()
    while wanted.digest and (chunk := file.read(MIB // 4)):
        digest.update(chunk)
    return _stream(file, start, max_string_bytes, wanted), digest.hexdigest() if wanted.digest else None


def _stream(file: BinaryIO, start: int, max_string_bytes: int, wanted: Wanted) -> Contents:
    contents = Contents(wanted)
    try:
        file.seek(start)
        check_opening(file.read(_OPENING_BYTES))
        file.seek(start)
        try:
            contents.stream(streamed(file, max_string_bytes))
        except JsonNotStreamable:
            file.seek(start)
            return _load(file.read(), contents, max_string_bytes, wanted)
    except Damage as damage:
        contents.damage = damage.notice
    return contents


def _load(data: bytes, so_far: Contents, max_string_bytes: int, wanted: Wanted) -> Contents:
    whole_cells: list[dict[str, Any]] = []

    def inspect(fields: dict[str, Any]) -> dict[str, Any]:
        if len(data) > max_string_bytes:
            for value in fields.values():
                for item in value if isinstance(value, list) else [value]:
                    check_string(item, max_string_bytes)
        if "cell_type" in fields and ("source" in fields or "input" in fields):
            whole_cells.append(fields)
        return fields

    load = partial(json.loads, object_hook=inspect, parse_int=_integer)
    loaded = Contents(wanted)
    try:
        root = load(data)
        # From Python 3.12 on, json goes far deeper before it raises RecursionError.
        if not _fits(root, MAX_DEPTH):
            raise Damage("too-deep")
    except (json.JSONDecodeError, UnicodeDecodeError) as error:
        so_far.damage = diagnose(error).notice
        if isinstance(error, UnicodeDecodeError):
            # json decodes all before it parses any, so `inspect` has yet to see the good part.
            with suppress(ValueError, RecursionError, Damage):
                load(error.object[: error.start])
    except RecursionError:
        so_far.damage = Damage("too-deep").notice
    except Damage as damage:
        so_far.damage = damage.notice
    else:
        loaded.take(root)
        return loaded
    # ijson may have stopped at a BOM or a NaN, well before the real damage.
    if len(whole_cells) > len(so_far.cells):
        # A cell lies two levels down.
        kept = list(takewhile(lambda cell: _fits(cell, MAX_DEPTH - 2), whole_cells))
        if len(kept) > len(so_far.cells):
            loaded.take({"cells": kept})
            so_far.adopt_cells(loaded)
    return so_far


def _fits(value: object, levels: int) -> bool:
    """Whether loaded JSON nests no deeper than this."""
    level = [value]
    for _ in range(levels + 1):
        nests = [each for each in level if isinstance(each, dict | list)]
        if not nests:
            return True
        level = [item for nest in nests for item in (nest.values() if isinstance(nest, dict) else nest)]
    return False


def _integer(digits: str) -> int | float:
    # Beyond 64 bits it is a float, as in orjson. int() would refuse thousands of digits.
    return int(digits) if len(digits) <= 20 and -(2**63) <= int(digits) < 2**64 else float(digits)
