import asyncio
import os
import time

import psutil
import pytest

from jupyter_nbextract import Limits
from jupyter_nbextract.workspace import pool as pool_module
from jupyter_nbextract.workspace.gallery import BoundedCache
from jupyter_nbextract.workspace.pool import Busy, Pool


@pytest.fixture
def pool():
    pool = Pool(1, Limits(), niceness=5)
    yield pool
    pool.close()


async def ended(pid):
    async with asyncio.timeout(60):
        while psutil.pid_exists(pid):
            await asyncio.sleep(0.02)
    return True


async def test_a_deadline_ends_the_work(pool):
    pid = await pool.run(os.getpid, deadline=None)
    with pytest.raises(TimeoutError):
        await pool.run(time.sleep, 600, deadline=0.05)
    assert await ended(pid)
    assert await pool.run(abs, -1, deadline=None) == 1


async def test_workers_are_nice_and_exit_when_idle(pool, monkeypatch):
    monkeypatch.setattr(pool_module, "IDLE_SECONDS", 0.2)
    pid = await pool.run(os.getpid, deadline=None)
    assert os.name != "posix" or psutil.Process(pid).nice() > psutil.Process().nice()
    assert await ended(pid)


async def test_the_queue_is_bounded(pool):
    jobs = [pool.run(abs, -1, deadline=None) for _ in range(pool_module.MAX_WAITING + 3)]
    outcomes = await asyncio.gather(*jobs, return_exceptions=True)
    assert [type(outcome) for outcome in outcomes[-3:]] == [int, Busy, Busy]


def test_the_cache_forgets_what_was_used_longest_ago():
    cache = BoundedCache(4, len)
    cache.put("a", "12")
    cache.put("b", "12")
    cache.get("a")
    cache.put("c", "1")
    assert [cache.get(key) for key in "abc"] == ["12", None, "1"]
