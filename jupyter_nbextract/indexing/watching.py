"""Keeps a watch on the workspace's folders as they come and go, or says that scanning must do."""

import asyncio
import logging
import os
import time
from collections.abc import Callable, Iterable
from contextlib import suppress

from ..config.settings import Settings
from ..files.scan import Listing
from .jobs import lies_in
from .watcher import Watcher

_RETRY_SECONDS = 60.0


class WatchManager:
    def __init__(
        self,
        settings: Settings,
        log: logging.Logger,
        *,
        changed: Callable[[Iterable[str]], None],
        rescan: Callable[[], None],
    ) -> None:
        self._settings, self._log = settings, log
        self._changed, self._rescan = changed, rescan
        self._places: frozenset[str] = frozenset()
        self._watcher: Watcher | None = None
        self._outdated = False
        self._failed_at: float | None = None
        self._on_network = False

    @property
    def watching(self) -> bool:
        """Whether every change will be heard of. On a network disk, other machines' are not."""
        return self._watcher is not None and not self._on_network

    async def update(self, scopes: list[str], listing: Listing) -> None:
        whole = "" in scopes
        self._on_network = listing.on_network or (self._on_network and not whole)
        places = frozenset(listing.places)
        if not whole:
            places |= await asyncio.to_thread(self._places_outside, scopes)
        self._places = places
        if self._watcher and not self._outdated and self._watcher.places == places:
            return
        if self._failed_at is not None and time.monotonic() - self._failed_at < _RETRY_SECONDS:
            return
        await self.stop()
        if places:
            self._start()

    def _places_outside(self, scopes: list[str]) -> frozenset[str]:
        root = len(os.path.join(self._settings.root, ""))
        inside = set(scopes)
        return frozenset(p for p in self._places if not lies_in(p[root:].replace(os.sep, "/"), inside))

    def _start(self) -> None:
        loop = asyncio.get_running_loop()

        def from_thread(callback: Callable[..., None]) -> Callable[..., None]:
            def call(*arguments: object) -> None:
                with suppress(RuntimeError):  # the loop has closed
                    loop.call_soon_threadsafe(callback, *arguments)

            return call

        def failed(error: Exception) -> None:
            if self._watcher is watcher:
                self._on_failure(error)

        self._outdated = False
        watcher = self._watcher = Watcher(
            self._settings,
            self._places,
            # Whatever changed before the watch began has to be found by looking.
            began=from_thread(self._rescan),
            changed=from_thread(self._on_change),
            failed=from_thread(failed),
        )
        watcher.start()

    def _on_change(self, scopes: set[str], watches_lost: bool) -> None:
        self._outdated |= watches_lost
        self._changed(scopes)

    def _on_failure(self, error: Exception) -> None:
        self._watcher = None
        # A folder that went before it could be watched is no reason to give up.
        if not isinstance(error, FileNotFoundError):
            if self._failed_at is None:
                self._log.warning("Cannot watch for changes (%s). Scanning periodically instead.", error)
            self._failed_at = time.monotonic()
        self._rescan()

    async def stop(self) -> None:
        if watcher := self._watcher:
            self._watcher = None
            watcher.stop()
            await asyncio.to_thread(watcher.join)
