"""A workspace as a server sees it: documents, images, search and status, with all slow work in workers."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from ..formats.as_json import as_dict, encode
from ..formats.content import Format
from ..search.index import IndexDamaged, IndexUnavailable
from ..search.query import Request
from . import reading, searching
from .gallery import Gallery
from .indexer import Indexer
from .options import Options
from .pool import Busy, Pool, WorkerDied, damage_code
from .reading import Item
from .refusal import Refusal
from .scan import size_in
from .searching import Problem, Reply
from .settings import Settings, parse_deadline
from .storage import Storage

SEARCH_SECONDS = 20.0
_PROBE_SECONDS = 3.0
_NICENESS = 5

# Of these paths, the ones that the user may not see. The second list is the page about to be shown.
Vet = Callable[[list[str], set[str]], Awaitable[set[str]]]


class Workspace:
    def __init__(self, settings: Settings, storage: Storage, options: Options, log: logging.Logger) -> None:
        self.settings, self.options = settings, options
        self.pending_uploads = 0
        self._storage = storage
        self.indexer = Indexer(
            settings,
            storage,
            log,
            workers=options.workers,
            watch=options.watch,
            scan_interval=options.scan_interval,
        )
        # Separate pools, so that no kind of request ever queues behind another, or behind indexing.
        self._searches, self._readers, self.uploads = (
            Pool(options.workers, settings.limits, niceness=_NICENESS) for _ in range(3)
        )
        self.gallery = Gallery(settings, self._readers, storage.fetch)
        self._collections: tuple[str, list[Problem]] = "", []
        self._probe: asyncio.Task[None] | None = None
        self._probed_at = -_PROBE_SECONDS

    async def stop(self) -> None:
        if self._probe:
            self._probe.cancel()
        for pool in self._searches, self._readers, self.uploads:
            pool.close()
        await self.indexer.stop()

    async def document(self, path: str, stamp: str, format: Format) -> bytes:
        item = await self._storage.fetch(path, stamp)
        deadline = parse_deadline(size_in(stamp))
        try:
            return await self._readers.run(
                reading.document_json, self.settings, item, format, deadline=deadline
            )
        except (TimeoutError, WorkerDied) as error:
            code = damage_code(error)
            return encode(
                as_dict(reading.read_item(self.settings, Item(path, stamp, damage=(code, ""))), format)
            )

    def status(self) -> dict[str, Any]:
        indexer, summary = self.indexer, self.indexer.summary
        self._probe_collections()
        revision, problems = self._collections
        return {
            "state": "indexing" if indexer.busy else "idle",
            "indexed": summary.indexed,
            "pending": indexer.pending,
            "failed": summary.failed,
            "revision": f"{summary.epoch[:8]}-{summary.revision}-{revision}-{bool(indexer.problem):d}",
            "watching": indexer.watching,
            "problems": self._own_problems() + problems,
            "skipped": [
                {"path": path, "reason": reason}
                for path, reason in (indexer.skipped | indexer.rejected).items()
            ],
        }

    def _own_problems(self) -> list[Problem]:
        return (
            [{"code": "index-unavailable", "message": self.indexer.problem}] if self.indexer.problem else []
        )

    def _probe_collections(self) -> None:
        """Only while someone asks for the status: an idle server leaves the cluster alone."""

        async def probe() -> None:
            with suppress(Busy, TimeoutError, WorkerDied):
                self._collections = await self._searches.run(
                    searching.probe, self.settings, deadline=SEARCH_SECONDS
                )
            self._probe, self._probed_at = None, time.monotonic()

        if (
            self.settings.collections
            and not self._probe
            and time.monotonic() - self._probed_at > _PROBE_SECONDS
        ):
            self._probe = asyncio.create_task(probe())

    async def search(self, request: Request, *, figures: bool, vet: Vet | None) -> bytes:
        try:
            if self.indexer.problem and not self.settings.collections:
                raise IndexUnavailable(self.indexer.problem)
            with suppress(IndexDamaged):
                # Taken first: the indexer may meet a new index while the search is under way.
                known = self.indexer.summary.epoch
                reply = await self._search(request, figures, vet)
                if not reply.epoch or known in ("", reply.epoch):
                    return reply.body
            # The index is new. Ask again, so that the answer says that indexing is under way.
            self.indexer.look()
            return (await self._search(request, figures, vet)).body
        except IndexUnavailable as error:
            raise Refusal(503, "index-unavailable", str(error)) from error

    async def _search(self, request: Request, figures: bool, vet: Vet | None) -> Reply:
        indexing, problems = self.indexer.busy, self._own_problems()
        job = self.settings, request, figures
        if vet is None:
            return await self._searches.run(
                searching.find_and_reply, *job, indexing, problems, deadline=SEARCH_SECONDS
            )
        refused: frozenset[str] = frozenset()
        while True:
            found = await self._searches.run(
                searching.find, *job, refused, bool(problems), deadline=SEARCH_SECONDS
            )
            body = found.answer.body
            if newly_refused := await vet(found.answer.paths, {result["path"] for result in body["results"]}):
                refused |= newly_refused
                continue
            body["total_is_exact"] &= found.answer.complete
            return searching.reply(found, indexing, problems)
