"""Runs a job over many files on all cores, and hands on the reports in order."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterator

from ..config.settings import parse_deadline
from ..errors import DeadlineMissed, WorkerUnavailable
from ..notebook.limits import MIB
from ..workers.pool import Pool, cores
from .reports import Job, Report, Target
from .terminal import progress

_BATCH_FILES, _BATCH_BYTES = 32, 4 * MIB


def run_all(job: Job, targets: list[Target], deliver: Callable[[Report], None]) -> None:
    asyncio.run(_run_all(job, targets, deliver))


async def _run_all(job: Job, targets: list[Target], deliver: Callable[[Report], None]) -> None:
    pool = Pool(cores(), job.limits)
    batches = _batches(targets)
    # Only a few are ahead of the output, so memory stays flat however slowly that is read.
    ahead: deque[asyncio.Task[list[Report]]] = deque()
    done = 0
    try:
        with progress() as show:
            while True:
                while len(ahead) < 3 * cores() and (batch := next(batches, None)):
                    ahead.append(asyncio.create_task(_run(pool, job, *batch)))
                if not ahead:
                    return
                reports = await ahead.popleft()
                # In a thread: time spent waiting on a pager must not count against the deadlines.
                await asyncio.to_thread(deque, map(deliver, reports), 0)
                show(done := done + len(reports), len(targets))
    finally:
        for task in ahead:
            task.cancel()
        pool.close()


async def _run(pool: Pool, job: Job, targets: list[Target], size: int) -> list[Report]:
    try:
        return await pool.run(job.run, targets, deadline=parse_deadline(size))
    except Exception as error:
        # The reader raises no OSError, so that is from writing the results.
        if isinstance(error, OSError | WorkerUnavailable):
            raise
        if len(targets) == 1:
            return [job.give_up(targets[0], "deadline" if isinstance(error, DeadlineMissed) else "crashed")]
        return [report for target in targets for report in await _run(pool, job, [target], size)]


def _batches(targets: list[Target]) -> Iterator[tuple[list[Target], int]]:
    most = min(_BATCH_FILES, len(targets) // cores() + 1)
    batch: list[Target] = []
    size = 0
    for target in targets:
        batch.append(target)
        size += target.size
        if len(batch) == most or size >= _BATCH_BYTES:
            yield batch, size
            batch, size = [], 0
    if batch:
        yield batch, size
