"""Serves images out of notebooks, remembering where they are and how they look when scaled."""

from functools import partial
from typing import NamedTuple

from cachetools import LRUCache

from ..errors import NotFound
from ..notebook.damage import DAMAGE_CODES
from ..notebook.limits import MIB
from ..notebook.model import Document, Notice, Thumbnail
from ..thumbnails.scaling import presented
from .documents import Documents

SCALED_CACHE_BYTES = 32 * MIB
_REMEMBERED_IMAGES = 20_000

# A cell and one of its outputs.
Place = tuple[int, int]


class Picture(NamedTuple):
    data: bytes
    media_type: str
    # Of the stored image, whatever `data` has been scaled to.
    sha256: str


class _ImageTable(NamedTuple):
    thumbnail: Thumbnail | None
    digests: dict[Place, str]
    warnings: tuple[Notice, ...]

    @property
    def weight(self) -> int:
        return min(3 + len(self.digests) + len(self.warnings), _REMEMBERED_IMAGES)


class Images:
    def __init__(self, documents: Documents) -> None:
        self._documents = documents
        self._tables = LRUCache[tuple[str, str], _ImageTable](_REMEMBERED_IMAGES, lambda table: table.weight)
        self._scaled = LRUCache[tuple[str, int], Picture](
            SCALED_CACHE_BYTES, lambda each: 500 + len(each.data)
        )

    async def locate(self, path: str, fingerprint: str, place: Place | None) -> tuple[Place, str]:
        """The place and sha256 of an image: the one at `place`, or else the thumbnail."""
        if (table := self._tables.get((path, fingerprint))) is None:
            table = await self._documents.view(path, fingerprint, _image_table)
            # A read error may pass.
            if not any(warning.code == "unreadable" for warning in table.warnings):
                self._tables[path, fingerprint] = table
        wanted = place or (table.thumbnail and (table.thumbnail.cell, table.thumbnail.output))
        if wanted and wanted in table.digests:
            return wanted, table.digests[wanted]
        raise _absence(table, place)

    async def picture(
        self, path: str, fingerprint: str, place: Place, sha256: str, size: int | None
    ) -> Picture:
        if size and (cached := self._scaled.get((sha256, size))):
            return cached
        view, keep_image = partial(_picture, size=size), partial(_is_at, place)
        picture = await self._documents.view(path, fingerprint, view, keep_image)
        if size and len(picture.data) < SCALED_CACHE_BYTES // 16:
            self._scaled[picture.sha256, size] = picture
        return picture


def _image_table(document: Document) -> _ImageTable:
    digests = {(image.cell, image.output): image.sha256 for image in document.images}
    return _ImageTable(document.thumbnail, digests, document.warnings)


def _is_at(place: Place, cell: int, output: int) -> bool:
    return (cell, output) == place


def _picture(document: Document, size: int | None) -> Picture:
    image = next((image for image in document.images if image.data is not None), None)
    if image is None or image.data is None:
        raise NotFound("The notebook has changed, and that output is no longer an image.", "no-image")
    return Picture(*presented(image.data, size), image.sha256)


def _absence(table: _ImageTable, place: Place | None) -> NotFound:
    if place:
        causes = [
            w for w in table.warnings if w.code in DAMAGE_CODES or (w.code, w.cell) == ("bad-image", place[0])
        ]
        otherwise = f"Output {place[1]} of cell {place[0]} is not an image."
    else:
        causes = [warning for warning in table.warnings if warning.code != "text-clipped"]
        otherwise = "This notebook has no image output."
    return NotFound(causes[0].message, causes[0].code) if causes else NotFound(otherwise, "no-image")
