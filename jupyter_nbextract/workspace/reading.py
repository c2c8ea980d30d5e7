"""Worker jobs that read one notebook of the workspace."""

import binascii
import os
import time
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from ..formats.as_json import as_dict, encode
from ..formats.content import Format
from ..notebook.cells import KeepImage
from ..notebook.damage import Damage
from ..notebook.model import Document, Notice, Origin, Thumbnail
from ..notebook.reader import failure, read
from .scan import current_stamp, size_in
from .settings import Settings

# Jupyter saves by rewriting a file in place, so a damaged file this young may only be half written.
_SAVING_SECONDS = 1.0
_REREAD_PAUSES = (0.1, 0.2, 0.3, 0.4)
_HALF_WRITTEN = {"empty", "truncated", "not-json"}


class Item(NamedTuple):
    """A notebook to read. With neither `content` nor `damage`, it is read from the disk."""

    path: str
    stamp: str
    modified: datetime | None = None
    # As base64, the way a contents manager gives it.
    content: str | None = None
    # Why it will not be read: a code, and for `unreadable` the cause.
    damage: tuple[str, str] | None = None


class Pictures(NamedTuple):
    thumbnail: Thumbnail | None
    # The sha256 of the image at each (cell, output).
    digests: dict[tuple[int, int], str]
    warnings: tuple[Notice, ...]


def read_item(settings: Settings, item: Item, keep_image: KeepImage = lambda cell, output: False) -> Document:
    name = item.path.rpartition("/")[2]
    if item.damage:
        code, cause = item.damage
        damage = Damage(code, cause=cause, limit=settings.limits.max_document_bytes)
        return failure(damage, Origin(name=name, size=size_in(item.stamp), modified=item.modified), item.path)
    if item.content is None:
        document = read(settings.os_path(item.path), settings.fallback, settings.limits, keep_image)
        return replace(document, path=item.path)
    document = read(binascii.a2b_base64(item.content), settings.fallback, settings.limits, keep_image)
    return replace(
        document, path=item.path, origin=replace(document.origin, name=name, modified=item.modified)
    )


def read_settled(
    settings: Settings, item: Item, keep_image: KeepImage = lambda cell, output: False
) -> Document:
    """Like read_item, but a file caught in the middle of a save is read again."""
    os_path = settings.os_path(item.path)
    for pause in _REREAD_PAUSES:
        before = current_stamp(os_path)
        document = read_item(settings, item, keep_image)
        whole = not _HALF_WRITTEN & {warning.code for warning in document.warnings}
        if item.content is not None or whole or (current_stamp(os_path) == before and not _is_young(os_path)):
            break
        time.sleep(pause)
    return document


def _is_young(os_path: str) -> bool:
    try:
        return abs(time.time() - os.stat(os_path).st_mtime) < _SAVING_SECONDS
    except OSError:
        return False


def document_json(settings: Settings, item: Item, format: Format) -> bytes:
    return encode(as_dict(read_settled(settings, item), format))


def pictures(settings: Settings, item: Item) -> Pictures:
    document = read_settled(settings, item)
    digests = {(image.cell, image.output): image.sha256 for image in document.images}
    return Pictures(document.thumbnail, digests, document.warnings)
