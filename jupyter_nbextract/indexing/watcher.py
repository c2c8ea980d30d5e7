"""Hears from the operating system which paths have changed."""

import logging
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator

import watchfiles

from ..config.settings import SUFFIX, Settings

_STEP_MS, _DEBOUNCE_MS, _QUIET_MS = 100, 500, 200


class Watcher(threading.Thread):
    """Watches a fixed set of places. All three callbacks are called in this thread."""

    def __init__(
        self,
        settings: Settings,
        places: frozenset[str],
        *,
        began: Callable[[], None],
        changed: Callable[[set[str], bool], None],
        failed: Callable[[Exception], None],
    ) -> None:
        super().__init__(name="nbextract-watcher", daemon=True)
        self.places = places
        self._settings = settings
        self._began, self._changed, self._failed = began, changed, failed
        self._ending = threading.Event()

    def stop(self) -> None:
        self._ending.set()

    def run(self) -> None:
        # At --debug it would log every quiet moment.
        logging.getLogger("watchfiles.main").setLevel(logging.WARNING)
        try:
            for number, changes in enumerate(self._watch()):
                if not number:
                    self._began()
                self._report(changes)
        except (OSError, RuntimeError, ValueError) as error:
            self._failed(error)

    def _watch(self) -> Iterator[set[tuple[watchfiles.Change, str]]]:
        # inotify spends a watch on every folder, excluded or not, so there each is named.
        # Elsewhere one recursive watch is what is cheap.
        each_folder = sys.platform == "linux"
        return watchfiles.watch(
            *(self.places if each_folder else [self._settings.root]),
            recursive=not each_folder,
            watch_filter=None,
            step=_STEP_MS,
            debounce=_DEBOUNCE_MS,
            rust_timeout=_QUIET_MS,
            yield_on_timeout=True,
            stop_event=self._ending,
            force_polling=False,
        )

    def _report(self, changes: Iterable[tuple[watchfiles.Change, str]]) -> None:
        scopes: set[str] = set()
        # A folder that is deleted and made again has the same name, but no watch.
        watches_lost = False
        for change, os_path in changes:
            watched = os_path in self.places
            if not (watched or os_path.endswith(SUFFIX) or os.path.isdir(os_path)):
                continue
            path = os.path.relpath(os_path, self._settings.root).replace(os.sep, "/")
            if self._settings.rules.admit(path := "" if path == "." else path):
                scopes.add(path)
                watches_lost |= watched and (change != watchfiles.Change.modified or os_path.endswith(SUFFIX))
        if scopes:
            self._changed(scopes, watches_lost)
