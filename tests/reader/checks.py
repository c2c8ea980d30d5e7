"""What holds for every file, for the property tests and for benchmarks/fuzz.py."""

import hashlib
import json
from unittest.mock import patch
from xml.etree import ElementTree

from jupyter_nbextract import as_dict, extract
from jupyter_nbextract.formats.as_json import encode
from jupyter_nbextract.formats.content import FORMATS
from jupyter_nbextract.notebook.damage import DAMAGE_CODES
from jupyter_nbextract.notebook.model import cells_of, passages_of
from jupyter_nbextract.notebook.readers.ipynb import events, parsing

XHTML = "{http://www.w3.org/1999/xhtml}"


def streamed(data, chunk_bytes=256 * 1024, **options):
    """Read as a large file is read."""
    with patch.object(parsing, "LOADED_WHOLE_BYTES", -1), patch.object(events, "_CHUNK_BYTES", chunk_bytes):
        return extract(data, **options)


def by_json(data, **options):
    """Read as a file that ijson refuses is read."""
    with patch.object(parsing, "streamed", _refuse):
        return streamed(data, **options)


def _refuse(*_):
    raise events.JsonNotStreamable


def view(document):
    """All that any format or index takes from a Document."""
    cells = [(cell.kind, cell.id, cell.tags, cell.passages) for cell in cells_of(document)]
    return {**as_dict(document), "cells": cells}


def check_ways_agree(data, chunk_bytes):
    """For valid JSON."""
    expected = view(extract(data))
    assert view(streamed(data, chunk_bytes)) == expected
    assert view(by_json(data)) == expected


def check_sound(data, document):
    assert (document.origin.size, document.origin.sha256) == (len(data), hashlib.sha256(data).hexdigest())
    damage = [warning for warning in document.warnings if warning.code in DAMAGE_CODES]
    assert len(damage) == (document.status != "success")
    assert document.status == "success" or (document.status == "partial") == bool(document.metadata.cells)
    assert "\x1b" not in document.text
    chosen = [(image.cell, image.output) for image in document.images if image.role == "THUMBNAIL"]
    assert chosen == ([(document.thumbnail.cell, document.thumbnail.output)] if document.thumbnail else [])

    replies = {format: as_dict(document, format) for format in FORMATS}
    for reply in replies.values():
        assert json.loads(encode(reply).decode()) == json.loads(json.dumps(reply, allow_nan=False)) == reply
    # No text of the notebook's has become an element.
    passages = passages_of(cells_of(document))
    body = ElementTree.fromstring(replies["xml"]["text"]).find(f"{XHTML}body")
    assert [element.tag.removeprefix(XHTML) for element in body.iter()][1:] == [
        "p" if passage.kind in ("markdown", "raw") else "pre" for passage in passages
    ]
    assert replies["html"]["text"].partition("<body>")[2].count("<") == 2 * len(passages) + 2
