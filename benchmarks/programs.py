"""`parse` and `export` beside an nbformat.read loop, and the command line's start beside nbconvert's.

python -m benchmarks.programs FOLDER [--count 3000]
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.support.live import LiveServer, isolated_environment

from .measure import MB, Client, nbformat_loop, report, timed
from .workload import multiply

SMALL_NOTEBOOK = Path(__file__).parents[1] / "examples" / "floating-point.ipynb"
CLIENTS = 4


class Commands:
    """Runs `jupyter`, with bytecode cached as it is in an installed package."""

    def __init__(self, scratch):
        self._environment = isolated_environment(scratch) | {"PYTHONDONTWRITEBYTECODE": ""}

    def seconds(self, *arguments):
        command = [Path(sys.executable).with_name("jupyter"), *arguments]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return timed(lambda: subprocess.run(command, env=self._environment, check=True, **quiet))


def with_cpu(action):
    """Its result, and the CPU seconds of this process and the children that it waited for."""
    before = sum(os.times()[:4])
    return action(), sum(os.times()[:4]) - before


def start(commands):
    def median(runs, *arguments):
        # The first run fills the caches.
        return statistics.median([commands.seconds(*arguments, SMALL_NOTEBOOK) for _ in range(runs + 1)][1:])

    ours, theirs = median(7, "nbextract", "extract"), median(2, "nbconvert", "--to", "script", "--stdout")
    figure = f"{ours * 1000:.0f} ms, nbconvert {theirs * 1000:.0f} ms, {theirs / ours:.1f}x"
    report("extract, a small notebook", figure, "5x", theirs >= 5 * ours)


def parse(server, files):
    """Seconds for a few clients to send every file and take every reply."""

    def send(share):
        client = Client(server)
        for file in share:
            status, body = client.send("POST", "/nbextract/parse", file.read_bytes())
            assert body and status in (200, 400), (file, status)
        client.close()

    with ThreadPoolExecutor(CLIENTS) as clients:
        return timed(lambda: list(clients.map(send, (files[n::CLIENTS] for n in range(CLIENTS)))))


def throughput(folder, commands, server):
    files = [file for file in sorted(folder.rglob("*.ipynb")) if ".ipynb_checkpoints" not in file.parts]
    print(f"\n{len(files):,} notebooks, {sum(file.stat().st_size for file in files) / MB:,.0f} MB")
    peer, peer_cpu = with_cpu(lambda: nbformat_loop(files))
    export, export_cpu = with_cpu(lambda: commands.seconds("nbextract", "export", folder))
    report("nbformat.read loop", f"{peer:.2f} s, {peer_cpu:.2f} s of CPU")
    report("export, with its start", f"{export:.2f} s, {peer / export:.1f}x", "3x", peer >= 3 * export)
    report("export's CPU, with its workers'", f"{export_cpu:.2f} s, {peer_cpu / export_cpu:.1f}x")
    # This starts the workers.
    parse(server, files[:CLIENTS])
    seconds = parse(server, files)
    figure = f"{seconds:.2f} s, {peer / seconds:.1f}x, {len(files) / seconds:.0f} a second"
    report(f"parse, {CLIENTS} clients on loopback", figure)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=3000, help="notebooks in the multiplied folder")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        commands = Commands(scratch)
        start(commands)
        multiplied = multiply(arguments.folder, scratch / "notebooks", arguments.count)
        os.sync()
        (empty := scratch / "empty").mkdir()
        with LiveServer(empty, scratch) as server:
            for folder in arguments.folder, multiplied:
                throughput(folder, commands, server)


if __name__ == "__main__":
    main()
