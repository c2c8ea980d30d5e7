"""Worker jobs that bring the index in line with the workspace."""

import time
import zlib
from collections.abc import Sequence
from typing import NamedTuple

from ..config.settings import Settings
from ..errors import RecordsRejected
from ..files.fingerprint import current_fingerprint, mtime_ns_in
from ..files.reading import NotebookFile, read_file
from ..files.scan import Listing, scan
from ..search.backends.base import Summary
from ..search.records import record
from .indexes import collection, own_index


class Difference(NamedTuple):
    # Path and fingerprint of each notebook that must be read, newest first.
    stale: dict[str, str]
    # Without its fingerprints: the server has no use for those.
    listing: Listing
    summary: Summary
    seconds: float


class Written(NamedTuple):
    summary: Summary
    # Changed or gone while they were being read.
    unsettled: list[str]
    rejected: dict[str, str]


def lies_in(path: str, scopes: Sequence[str] | set[str]) -> bool:
    while path not in scopes:
        if not path:
            return False
        path = path.rpartition("/")[0]
    return True


def compare(settings: Settings, scopes: list[str], listing: Listing | None) -> Difference:
    """Drop and move records to match these scopes, as listed or else as found on disk."""
    with own_index(settings) as index:
        began = time.monotonic()
        # Read before the scan: a record that another process adds meanwhile must not look deleted.
        indexed = _this_share(settings, index.fingerprints(scopes))
        listing = listing or scan(settings, scopes)
        found, listing.fingerprints = _this_share(settings, listing.fingerprints), {}
        stale = {path: fingerprint for path, fingerprint in found.items() if indexed.get(path) != fingerprint}
        gone = [path for path in indexed if path not in found and not lies_in(path, listing.unknown)]
        seconds = time.monotonic() - began
        moves = _moves(gone, indexed, stale) if settings.on_disk else {}
        if moves and index.move(moves):
            gone = [path for path in gone if path not in moves]
            for path in moves.values():
                del stale[path]
        if gone:
            index.remove(gone)
        newest_first = sorted(stale.items(), key=lambda entry: mtime_ns_in(entry[1]), reverse=True)
        return Difference(dict(newest_first), listing, index.summary(), seconds)


def _this_share(settings: Settings, fingerprints: dict[str, str]) -> dict[str, str]:
    which, shares = settings.share
    if shares == 1:
        return fingerprints
    return {
        path: fingerprint
        for path, fingerprint in fingerprints.items()
        if zlib.crc32(path.encode()) % shares == which
    }


def _moves(gone: list[str], indexed: dict[str, str], stale: dict[str, str]) -> dict[str, str]:
    """When a folder moves, its files keep their names and fingerprints, and need not be read again."""
    origins: dict[tuple[str, str], list[str]] = {}
    for path in gone:
        origins.setdefault((path.rpartition("/")[2], indexed[path]), []).append(path)
    moves = {}
    for path, fingerprint in stale.items():
        # Files written in one clock tick can share a fingerprint, so only an unambiguous origin will do.
        possible = origins.get((path.rpartition("/")[2], fingerprint), [])
        if len(possible) == 1 and path not in indexed:
            moves[possible.pop()] = path
    return moves


def write(settings: Settings, items: list[NotebookFile]) -> Written:
    with own_index(settings) as index:
        # Another server on this folder may have done some already.
        done = index.fingerprints(item.path for item in items)
        todo = [item for item in items if done.get(item.path) != item.fingerprint]
        rejected = {}
        try:
            if todo:
                index.put([record(item.path, item.fingerprint, read_file(settings, item)) for item in todo])
        except RecordsRejected as error:
            rejected = error.reasons
        on_disk = (item for item in todo if item.content is None and not item.damage)
        unsettled = [
            item.path
            for item in on_disk
            if current_fingerprint(settings.os_path(item.path)) != item.fingerprint
        ]
        return Written(index.summary(), unsettled, rejected)


def publish(settings: Settings) -> None:
    collection(settings, settings.writes, writable=True).publish(*settings.share)


def compact(settings: Settings) -> bool:
    with own_index(settings) as index:
        return index.compact()
