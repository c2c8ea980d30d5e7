"""Serves images out of notebooks, remembering where they are and how they look when scaled."""

from collections import OrderedDict
from collections.abc import Awaitable, Callable, Hashable
from typing import Generic, TypeVar

from ..notebook.damage import DAMAGE_CODES
from ..notebook.limits import MIB
from . import reading, scaling
from .pool import Pool
from .reading import Item, Pictures
from .refusal import Refusal
from .scaling import Picture
from .scan import size_in
from .settings import Settings, parse_deadline

V = TypeVar("V")

SCALED_CACHE_BYTES = 32 * MIB
_REMEMBERED_IMAGES = 20_000


class BoundedCache(Generic[V]):
    """Forgets what was used longest ago, once the values' weights pass a limit."""

    def __init__(self, limit: int, weight: Callable[[V], int]) -> None:
        self._entries: OrderedDict[Hashable, V] = OrderedDict()
        self._room, self._weight = limit, weight

    def get(self, key: Hashable) -> V | None:
        if key in self._entries:
            self._entries.move_to_end(key)
        return self._entries.get(key)

    def put(self, key: Hashable, value: V) -> None:
        if key not in self._entries:
            self._entries[key] = value
            self._room -= self._weight(value)
        while self._room < 0:
            self._room += self._weight(self._entries.popitem(last=False)[1])


class Gallery:
    def __init__(self, settings: Settings, pool: Pool, fetch: Callable[[str, str], Awaitable[Item]]) -> None:
        self._settings, self._pool, self._fetch = settings, pool, fetch
        self._places = BoundedCache[Pictures](
            _REMEMBERED_IMAGES, lambda found: 3 + len(found.digests) + len(found.warnings)
        )
        self._scaled = BoundedCache[Picture](SCALED_CACHE_BYTES, lambda picture: 500 + len(picture.data))

    async def locate(
        self, path: str, stamp: str, place: tuple[int, int] | None
    ) -> tuple[tuple[int, int], str]:
        """The place and sha256 of an image: the one at (cell, output), or else the thumbnail."""
        if (found := self._places.get((path, stamp))) is None:
            item = await self._fetch(path, stamp)
            found = await self._pool.run(
                reading.pictures, self._settings, item, deadline=parse_deadline(size_in(stamp))
            )
            if not item.damage:
                self._places.put((path, stamp), found)
        wanted = place or (found.thumbnail and (found.thumbnail.cell, found.thumbnail.output))
        if wanted and wanted in found.digests:
            return wanted, found.digests[wanted]
        raise _absence(found, place)

    async def picture(
        self, path: str, stamp: str, place: tuple[int, int], sha256: str, size: int | None
    ) -> Picture:
        if size and (cached := self._scaled.get((sha256, size))):
            return cached
        item = await self._fetch(path, stamp)
        deadline = parse_deadline(size_in(stamp))
        picture = await self._pool.run(scaling.picture, self._settings, item, place, size, deadline=deadline)
        if size and len(picture.data) < SCALED_CACHE_BYTES // 16:
            self._scaled.put((picture.sha256, size), picture)
        return picture


def _absence(found: Pictures, place: tuple[int, int] | None) -> Refusal:
    if place:
        causes = [
            w for w in found.warnings if w.code in DAMAGE_CODES or (w.code, w.cell) == ("bad-image", place[0])
        ]
        otherwise = f"Output {place[1]} of cell {place[0]} is not an image."
    else:
        causes = [warning for warning in found.warnings if warning.code != "text-clipped"]
        otherwise = "This notebook has no image output."
    return Refusal(404, causes[0].code, causes[0].message) if causes else Refusal(404, "no-image", otherwise)
