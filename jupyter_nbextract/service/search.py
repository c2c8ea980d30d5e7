"""Searches the workspace's index and its collections, in a worker."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

from ..config.settings import Settings
from ..errors import Busy, DeadlineMissed, IndexDamaged, IndexUnavailable, WorkerDied
from ..indexing.indexer import Indexer
from ..search.query import Request
from ..workers.pool import Pool
from . import search_jobs
from .search_jobs import Problem, Reply

SEARCH_SECONDS = 20.0
_PROBE_SECONDS = 3.0

# Of these paths, the ones that the user may not see. The second list is the page about to be shown.
AccessCheck = Callable[[list[str], set[str]], Awaitable[set[str]]]


class Searches:
    def __init__(self, settings: Settings, indexer: Indexer, pool: Pool) -> None:
        self._settings, self._indexer, self._pool = settings, indexer, pool
        self._collections: tuple[str, list[Problem]] = "", []
        self._probe: asyncio.Task[None] | None = None
        self._probed_at = -_PROBE_SECONDS

    def stop(self) -> None:
        if self._probe:
            self._probe.cancel()

    def own_problems(self) -> list[Problem]:
        problem = self._indexer.problem
        return [{"code": "index-unavailable", "message": problem}] if problem else []

    def collections_state(self) -> tuple[str, list[Problem]]:
        """As last seen. Only this call asks the cluster, so an idle server leaves it alone."""

        async def probe() -> None:
            with suppress(Busy, DeadlineMissed, WorkerDied):
                self._collections = await self._pool.run(
                    search_jobs.probe, self._settings, deadline=SEARCH_SECONDS
                )
            self._probe, self._probed_at = None, time.monotonic()

        if (
            self._settings.collections
            and not self._probe
            and time.monotonic() - self._probed_at > _PROBE_SECONDS
        ):
            self._probe = asyncio.create_task(probe())
        return self._collections

    async def search(self, request: Request, *, figures: bool, check: AccessCheck | None) -> bytes:
        if self._indexer.problem and not self._settings.collections:
            raise IndexUnavailable(self._indexer.problem)
        with suppress(IndexDamaged):
            # Taken first: the indexer may meet a new index while the search is under way.
            known = self._indexer.summary.epoch
            reply = await self._search(request, figures, check)
            if not reply.epoch or known in ("", reply.epoch):
                return reply.body
        # The index is new. Ask again, so that the answer says that indexing is under way.
        self._indexer.request_scan()
        return (await self._search(request, figures, check)).body

    async def _search(self, request: Request, figures: bool, check: AccessCheck | None) -> Reply:
        indexing, problems = self._indexer.busy, self.own_problems()
        job = self._settings, request, figures
        if check is None:
            return await self._pool.run(
                search_jobs.find_and_reply, *job, indexing, problems, deadline=SEARCH_SECONDS
            )
        refused: frozenset[str] = frozenset()
        while True:
            found = await self._pool.run(
                search_jobs.find, *job, refused, bool(problems), deadline=SEARCH_SECONDS
            )
            body = found.answer.body
            if newly_refused := await check(
                found.answer.paths, {result["path"] for result in body["results"]}
            ):
                refused |= newly_refused
                continue
            body["total_is_exact"] &= found.answer.complete
            return search_jobs.reply(found, indexing, problems)
