"""The index command."""

import asyncio
import logging
import sys
from argparse import Namespace
from dataclasses import replace

from ..config.options import Options
from ..config.settings import Settings
from ..errors import IndexUnavailable
from ..files.storage import Storage
from ..indexing import jobs
from ..indexing.indexer import Indexer
from .config import configured
from .parallel import cores
from .terminal import Failure, complain, progress, say

_TICK_SECONDS, _WATCHING_TICK_SECONDS = 0.01, 0.5


class _Complaints(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        complain(self.format(record))


def index(arguments: Namespace) -> int:
    settings, options = configured(arguments)
    if arguments.share != (0, 1) and not settings.writes:
        raise Failure("--share needs --collection.")
    settings = replace(settings, share=arguments.share)
    if arguments.watch:
        asyncio.run(_follow(settings, options))
    indexer = asyncio.run(refresh(settings, compact=True))
    _report(indexer, indexer.written)
    return int(bool(indexer.rejected))


async def refresh(settings: Settings, *, compact: bool = False) -> Indexer:
    """Bring the index up to date, once."""
    indexer = _started(settings, watch=False, scan_interval=None)
    try:
        await _settled(indexer)
        if indexer.problem:
            raise Failure(indexer.problem)
        if compact or indexer.written:
            await indexer.compact()
        if settings.writes:
            await asyncio.to_thread(jobs.publish, settings)
    except IndexUnavailable as error:
        raise Failure(str(error)) from error
    finally:
        await indexer.stop()
    return indexer


async def _follow(settings: Settings, options: Options) -> None:
    indexer = _started(settings, watch=options.watch, scan_interval=options.scan_interval)
    reported: tuple[str, str] | None = None
    written = 0
    try:
        while True:
            state = indexer.summary.epoch, indexer.summary.revision
            if indexer.busy:
                await _settled(indexer)
            elif indexer.problem or state == reported:
                await asyncio.sleep(_WATCHING_TICK_SECONDS)
            else:
                try:
                    if settings.writes and (reported is None or reported[0] != state[0]):
                        await asyncio.to_thread(jobs.publish, settings)
                except IndexUnavailable as error:
                    complain(str(error))
                    await asyncio.sleep(10 * _WATCHING_TICK_SECONDS)
                    continue
                _report(indexer, indexer.written - written)
                reported, written = state, indexer.written
    finally:
        await indexer.stop()


def _started(settings: Settings, *, watch: bool, scan_interval: float | None) -> Indexer:
    log = logging.Logger("nbextract")
    log.addHandler(_Complaints())
    # A single run says what stopped it once, at its end.
    log.setLevel(logging.ERROR if scan_interval is None else logging.WARNING)
    indexer = Indexer(
        settings, Storage(settings), log, workers=cores(), watch=watch, scan_interval=scan_interval
    )
    indexer.start()
    return indexer


async def _settled(indexer: Indexer) -> None:
    before = indexer.written
    with progress() as show:
        while indexer.busy:
            show(indexer.written - before, indexer.written - before + indexer.pending)
            await asyncio.sleep(_TICK_SECONDS)


def _report(indexer: Indexer, written: int) -> None:
    for path, why in (indexer.skipped | indexer.rejected).items():
        complain(f"{path}: skipped: {why}")
    summary = indexer.summary
    say(
        f"{summary.indexed:,} notebooks indexed, {summary.failed:,} of them unreadable; {written:,} read now."
    )
    sys.stdout.flush()
