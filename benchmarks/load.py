"""Fifty clients searching and fetching thumbnails on loopback, during a cold index.

python -m benchmarks.load FOLDER [--count 6000] [--seconds 20]
"""

import argparse
import asyncio
import random
import statistics
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path
from urllib.parse import quote, urlencode

from tornado.httpclient import AsyncHTTPClient

from tests.support.live import LiveServer

from .measure import MB, Sampler, family, percentile, report, resident
from .search import QUERIES
from .workload import multiply

CLIENTS = 50


async def crowd(server, paths, seconds):
    http = AsyncHTTPClient(force_instance=True, max_clients=CLIENTS + 1)
    statuses, waits = Counter(), defaultdict(list)
    end = time.monotonic() + seconds

    async def fetch(kind, route):
        began = time.perf_counter()
        reply = await http.fetch(server.url + route, headers=dict(server.session.headers), raise_error=False)
        statuses[reply.code] += 1
        waits[kind].append(time.perf_counter() - began)

    async def client(rng):
        while time.monotonic() < end:
            await fetch("search", "nbextract/search?" + urlencode({"q": rng.choice(QUERIES)}))
            await fetch("thumbnail", f"nbextract/thumbnail/{quote(rng.choice(paths))}?size=400")

    async def bystander():
        while time.monotonic() < end:
            await fetch("/api/status", "api/status")
            await asyncio.sleep(0.05)

    await asyncio.gather(bystander(), *(client(random.Random(seed)) for seed in range(CLIENTS)))
    return statuses, waits


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=6000)
    parser.add_argument("--seconds", type=float, default=20)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = multiply(arguments.folder, Path(scratch, "notebooks"), arguments.count)
        paths = sorted(file.relative_to(root).as_posix() for file in root.rglob("*.ipynb"))
        with LiveServer(root, scratch) as server:
            with Sampler(lambda: (len(server.workers()), resident(family(server))), 1) as usage:
                statuses, waits = asyncio.run(crowd(server, paths, arguments.seconds))
            status = server.status()
    report("answers by status (404 is: no image)", dict(statuses), "no 5xx", max(statuses) < 500)
    for kind, times in waits.items():
        report(
            f"{kind}, median and 99th percentile",
            f"{statistics.median(times):.3f} s, {percentile(times, 0.99):.3f} s",
        )
    workers, memory = map(max, zip(*usage.values, strict=True))
    report("at most", f"{workers} workers, {memory / MB:.0f} MB with the server")
    report("indexed meanwhile", f"{status['indexed']:,}, with {status['pending']:,} to go")


if __name__ == "__main__":
    main()
