"""Searches a folder with no server running, in the index that a server there would use."""

import logging
from contextlib import suppress
from dataclasses import replace

from ..config.settings import Settings
from ..errors import IndexDamaged
from .search_jobs import Conditions, P, Search, as_page
from .updating import Progress, update_index


async def update_and_search(
    settings: Settings, log: logging.Logger, search: Search[P], progress: Progress = lambda done, total: None
) -> P:
    if settings.writes:
        # A shared collection has its own writer; here it is only read.
        reader = replace(settings, writes="", collections=(("", settings.writes),))
        return as_page(reader, search, Conditions(collections_only=True)).page
    # The search may be what finds the index damaged, and deletes it.
    with suppress(IndexDamaged):
        await update_index(settings, log, progress)
        return as_page(settings, search, Conditions()).page
    await update_index(settings, log, progress)
    return as_page(settings, search, Conditions()).page
