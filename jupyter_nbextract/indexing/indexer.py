"""Keeps the index current: scans what may have changed, and feeds what did to the workers."""

import asyncio
import logging
import time
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Iterable
from typing import Any

from ..config.settings import Settings, parse_deadline
from ..errors import Busy, IndexDamaged, IndexUnavailable, WorkerDied
from ..files.fingerprint import modified_in, size_in
from ..files.reading import NotebookFile
from ..files.storage import Storage
from ..notebook.limits import MIB
from ..search.backends.base import Summary
from ..workers.pool import Pool
from . import jobs
from .watching import WatchManager

_BATCH_FILES, _BATCH_BYTES = 128, 10 * MIB
_MAX_SCOPES = 500
# Against what a watch can miss, such as an overflowing queue of events.
_WATCHED_SCAN_SECONDS = 600.0
# Scanning takes at most this share of the time.
_SCANNING_SHARE = 0.02
_FIRST_RETRY_SECONDS, _LAST_RETRY_SECONDS = 1.0, 15.0
_MAX_SKIPPED = 50


class Indexer:
    def __init__(
        self,
        settings: Settings,
        storage: Storage,
        log: logging.Logger,
        *,
        workers: int,
        watch: bool,
        scan_interval: float | None,
    ) -> None:
        """With `scan_interval` None, it looks only when asked to."""
        self.summary = Summary()
        self.problem: str | None = None
        self.skipped: dict[str, str] = {}
        # What the index would not take. It is offered again with each full scan.
        self.rejected: dict[str, str] = {}
        self.written = 0
        self._settings, self._storage, self._log = settings, storage, log
        self._workers, self._scan_interval = workers, scan_interval
        # One more than the writers, so that a scan never waits behind a long batch.
        # On a hub, where every server's memory counts hundreds of times, it may.
        self._pool = Pool(workers if settings.collections else workers + 1, settings.limits, niceness=10)
        self._watches = (
            WatchManager(settings, log, changed=self.request_scan, rescan=self._look_quietly)
            if watch
            else None
        )
        self._scopes = {""}
        # Whether a scan that someone is waiting for is due, or under way.
        self._asked, self._answering = True, False
        self._queue: OrderedDict[str, str] = OrderedDict()
        self._writing: dict[str, str] = {}
        self._scan_due, self._write_due = asyncio.Event(), asyncio.Event()
        self._needs_compacting = False
        self._scan_seconds = 0.0
        self._next_scan = 0.0
        self._retry_seconds = _FIRST_RETRY_SECONDS
        self._tasks: list[asyncio.Task[None]] = []

    @property
    def pending(self) -> int:
        return len(self._queue) + len(self._writing)

    @property
    def busy(self) -> bool:
        return self._asked or self._answering or self.pending > 0

    @property
    def watching(self) -> bool:
        return self._watches is not None and self._watches.watching

    def start(self) -> None:
        if not self._tasks:
            loops = [self._scan_loop(), *(self._write_loop() for _ in range(self._workers))]
            self._tasks = [asyncio.create_task(loop) for loop in loops]

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        self._pool.close()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        if self._watches:
            await self._watches.stop()

    def request_scan(self, scopes: Iterable[str] = ("",)) -> None:
        """Look for changes at and under these paths. The indexer is busy until they are in."""
        self._scopes.update(scopes)
        self._asked = True
        self._scan_due.set()

    def _look_quietly(self) -> None:
        self._scopes.add("")
        self._scan_due.set()

    async def compact(self) -> None:
        while not self.pending and await self._pool.run(jobs.compact, self._settings, deadline=None):
            pass

    async def _scan_loop(self) -> None:
        while True:
            self._scan_due.clear()
            scopes, self._scopes = self._scopes, set()
            self._answering, self._asked = self._asked, False
            await self._guarded(self._scan, _outermost(scopes))
            self._answering = False
            self._write_due.set()
            await self._until_next_scan(whole="" in scopes)

    async def _until_next_scan(self, *, whole: bool) -> None:
        if self._scan_interval is None:
            await self._scan_due.wait()
            return
        interval = max(self._scan_interval, self._scan_seconds / _SCANNING_SHARE)
        if self.watching:
            interval = max(interval, _WATCHED_SCAN_SECONDS)
        due = time.monotonic() + (self._retry_seconds if self.problem else interval)
        self._next_scan = due if whole else min(due, self._next_scan)
        try:
            async with asyncio.timeout(self._next_scan - time.monotonic()):
                await self._scan_due.wait()
        except TimeoutError:
            self._scopes.add("")

    async def _scan(self, scopes: list[str]) -> None:
        if not scopes:
            return
        began = time.monotonic()
        listing = await self._storage.listing(scopes)
        listed_in = time.monotonic() - began
        difference = await self._pool.run(jobs.compare, self._settings, scopes, listing, deadline=None)
        self._note(difference.summary)
        if "" in scopes:
            self._scan_seconds = listed_in + difference.seconds
            self.skipped, self.rejected = {}, {}
        self.skipped = dict([*self.skipped.items(), *difference.listing.skipped.items()][:_MAX_SKIPPED])
        fresh = [
            p
            for p, fingerprint in difference.stale.items()
            if fingerprint not in (self._queue.get(p), self._writing.get(p))
        ]
        listed = await self._storage.listed(fresh)
        # What has just changed goes ahead of any backlog.
        for path in reversed(fresh):
            if path in listed:
                self._queue[path] = difference.stale[path]
                self._queue.move_to_end(path, last=False)
        if not self.pending:
            self._recovered()
        self._write_due.set()
        if self._watches:
            await self._watches.update(scopes, difference.listing)

    async def _write_loop(self) -> None:
        while True:
            if batch := self._next_batch():
                self._writing |= batch
                await self._guarded(self._write, batch)
                for path in batch:
                    del self._writing[path]
                self._write_due.set()
            elif self._needs_compacting and not self.pending and self._scan_interval is not None:
                self._needs_compacting = False
                await self._guarded(self.compact)
            else:
                self._write_due.clear()
                await self._write_due.wait()

    def _next_batch(self) -> dict[str, str]:
        batch: dict[str, str] = {}
        size = 0
        most = min(_BATCH_FILES, len(self._queue) // self._workers + 1)
        for path, fingerprint in self._queue.items():
            size += size_in(fingerprint)
            if len(batch) == most or (batch and size > _BATCH_BYTES):
                break
            # Two workers on one path could finish in the wrong order.
            if path not in self._writing:
                batch[path] = fingerprint
        for path in batch:
            del self._queue[path]
        return batch

    async def _write(self, batch: dict[str, str]) -> None:
        await self._write_items(
            [await self._storage.fetch(path, fingerprint) for path, fingerprint in batch.items()]
        )
        self._recovered()

    async def _write_items(self, items: list[NotebookFile]) -> None:
        # A record that only names damage is quick to make; any wait is the index's.
        deadline = (
            None
            if all(item.damage for item in items)
            else parse_deadline(sum(size_in(i.fingerprint) for i in items))
        )
        try:
            written = await self._pool.run(
                jobs.write, self._settings, items, deadline=deadline and 2 * deadline
            )
        except (IndexUnavailable, Busy):
            raise
        except Exception as error:
            if deadline is None:
                raise
            await self._isolate(items, error)
        else:
            self.written += len(items) - len(written.rejected)
            self.rejected |= written.rejected
            for path, reason in written.rejected.items():
                self._log.warning("Could not index %r: %s", path, reason)
            self._note(written.summary)
            if written.unsettled:
                self.request_scan(written.unsettled)

    async def _isolate(self, items: list[NotebookFile], error: Exception) -> None:
        """Find the file that sank a batch. It is recorded as failed, and left alone until it changes."""
        if len(items) > 1:
            for item in items:
                await self._write_items([item])
        else:
            path, fingerprint = items[0][:2]
            code = getattr(error, "reason", "crashed")
            self._log.warning("Could not index %r: %s (%r)", path, code, error)
            await self._write_items(
                [NotebookFile(path, fingerprint, modified_in(fingerprint), damage=(code, ""))]
            )

    def _note(self, summary: Summary) -> None:
        if self.summary.epoch not in ("", summary.epoch):
            # The index was deleted or rebuilt, and must be filled again.
            self.summary = Summary(epoch=summary.epoch)
            self.request_scan()
        self._needs_compacting |= summary.revision != self.summary.revision
        # Two workers' replies can cross.
        if summary.taken >= self.summary.taken:
            self.summary = summary

    def _recovered(self) -> None:
        self.problem, self._retry_seconds = None, _FIRST_RETRY_SECONDS

    async def _guarded(self, step: Callable[..., Awaitable[None]], *arguments: Any) -> None:
        """Nothing ends a loop. After a fault everything is compared again, so no change is lost."""
        try:
            await step(*arguments)
        except (IndexDamaged, WorkerDied) as error:
            if self._retry_seconds > 4 * _FIRST_RETRY_SECONDS:
                self._pause(str(error) or "The indexing process keeps dying. See the server's log.")
            else:
                self._log.warning("%s", str(error) or "An indexing process died. Starting another.")
                self._retry_seconds *= 2
                self.request_scan()
        except IndexUnavailable as error:
            self._pause(str(error))
        except Exception as error:
            if not self.problem:
                self._log.exception("Indexing failed")
            self._pause(f"Indexing failed ({type(error).__name__}). See the server's log.")

    def _pause(self, problem: str) -> None:
        if problem != self.problem:
            self._log.warning("%s", problem)
        self.problem = problem
        self._retry_seconds = min(2 * self._retry_seconds, _LAST_RETRY_SECONDS)
        self._queue.clear()
        # Wakes the scan loop with nothing to scan, so that it sets its timer for the retry.
        if asyncio.current_task() is not self._tasks[0]:
            self._scan_due.set()


def _outermost(scopes: set[str]) -> list[str]:
    if "" in scopes or len(scopes) > _MAX_SCOPES:
        return [""]
    return [scope for scope in scopes if not jobs.lies_in(scope.rpartition("/")[0], scopes)]
