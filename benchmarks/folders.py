"""What a change costs in a workspace of very many folders, beside a walk of them all.

python -m benchmarks.folders [--folders 31000]
"""

import argparse
import os
import tempfile
import time
from pathlib import Path

from tests.support.live import LiveServer, eventually

from .measure import Client, Sampler, family, percentile, report, timed

CHANGES = 20


def cpu_seconds(server):
    return sum(sum(process.cpu_times()[:2]) for process in family(server))


def change(server, number):
    folder = server.root / f"{number}/new"
    folder.mkdir()
    (folder / "a.ipynb").write_text(f'{{"cells": [{{"cell_type": "code", "source": "change{number}x"}}]}}')
    eventually(lambda: server.status()["indexed"] == number + 1, pause=0.05)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folders", type=int, default=31_000)
    count = parser.parse_args().folders
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "root")
        for number in range(count):
            (root / f"{number % 100}/{number}").mkdir(parents=True)
        walk = timed(lambda: list(os.walk(root)))
        with LiveServer(root, scratch) as server:
            bystander = Client(server)
            with Sampler(lambda: bystander.get("/api/status")[0], 0.01) as starting:
                eventually(lambda: server.status()["watching"], pause=0.1)
                # The scan that follows the first watch.
                time.sleep(10 * walk)
            before = cpu_seconds(server)
            seconds = [timed(lambda number=number: change(server, number)) for number in range(CHANGES)]
            each = (cpu_seconds(server) - before) / CHANGES
            with Sampler(lambda: bystander.get("/api/status")[0], 0.01) as changing:
                for number in range(CHANGES, 2 * CHANGES):
                    change(server, number)
    report("a notebook in a new folder shows after", f"{percentile(seconds, 0.5):.2f} s")
    report("its CPU time, as a share of os.walk's", f"{each * 1000:.0f} ms, {each / walk:.2f}")
    for name, latency in ("at the start", starting), ("during changes", changing):
        slow = percentile(latency.values, 0.99) * 1000
        report(f"/api/status {name}, 99th percentile", f"{slow:.0f} ms", "under 50", slow < 50)


if __name__ == "__main__":
    main()
