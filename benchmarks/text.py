"""What looking for text notebooks costs, with many ordinary scripts and pages beside the notebooks.

python -m benchmarks.text FOLDER [--files 50000]
"""

import argparse
import json
import os
import shutil
import subprocess
import sysconfig
import tempfile
import time
from itertools import cycle
from pathlib import Path

from jupyter_nbextract.config.settings import Settings
from jupyter_nbextract.indexing import jobs
from jupyter_nbextract.notebook.readers.table import text_format
from tests.support.live import LiveServer, eventually

from .measure import Client, report, timed

ROUNDS = 5
IN_A_FOLDER = 25
LARGEST = 24_000


def write_ordinary(target, count):
    """Python's own library, and this project's manual for every fifth file."""
    modules = (
        file for file in Path(sysconfig.get_path("stdlib")).rglob("*.py") if "site-packages" not in file.parts
    )
    pages = Path(__file__).parents[1].glob("docs/*.md")
    sources = {}
    for suffix, files in (".py", modules), (".md", pages):
        contents = (file.read_bytes() for file in sorted(files) if file.stat().st_size < LARGEST)
        sources[suffix] = cycle([data for data in contents if not text_format("a" + suffix, data)])
    for number in range(count):
        suffix = ".py" if number % 5 else ".md"
        file = Path(target, f"{number // 1000}/{number // IN_A_FOLDER}/file{number}{suffix}")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(next(sources[suffix]))


def stat_walk(folder):
    with os.scandir(folder) as entries:
        for entry in entries:
            stat_walk(entry.path) if entry.is_dir() else entry.stat()


def start(root, home, notebooks, *, text):
    """Seconds from the server's first answer until the notebooks are searchable, and until it is idle."""
    with LiveServer(root, home, args=[f"--NbExtract.text_notebooks={text}"]) as server:
        client, began = Client(server), time.perf_counter()

        def until(holds):
            eventually(lambda: holds(json.loads(client.get("/nbextract/status")[1])), 600, pause=0.02)
            return time.perf_counter() - began

        return until(lambda now: now["indexed"] >= notebooks), until(lambda now: now["state"] == "idle")


def restart_scan(root, home):
    """The one job that a restart runs, in this process: starting a worker would hide it."""
    settings = Settings(root=str(root), index_dir=str(home))
    jobs.sniff(settings, jobs.compare(settings, [""]).selection.unsniffed, {})
    assert not jobs.compare(settings, [""]).selection.unsniffed
    rounds = [
        (timed(lambda: jobs.compare(settings, [""])), timed(lambda: stat_walk(root))) for _ in range(ROUNDS)
    ]
    return map(min, zip(*rounds, strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--files", type=int, default=50_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "root")
        notebooks = len(list(shutil.copytree(arguments.folder, root / "notebooks").rglob("*.ipynb")))
        write_ordinary(ordinary := root / "ordinary", arguments.files)
        os.sync()
        search = ["rg", "-l", "^# %%", ordinary]
        ripgrep = min(timed(lambda: subprocess.run(search, stdout=subprocess.DEVNULL)) for _ in range(ROUNDS))
        without, _ = start(root, Path(scratch, "off"), notebooks, text=False)
        searchable, idle = start(root, Path(scratch, "on"), notebooks, text=True)
        scan, walk = restart_scan(ordinary, Path(scratch, "restart"))
    for name, ours, theirs, peer, most in (
        ("the .ipynb files are searchable", searchable, without, "with text_notebooks off", 1.1),
        ("the rest", idle - searchable, ripgrep, "for rg -l", 3),
        ("a restart's scan", scan, walk, "for a walk that stats", 2),
    ):
        figure = f"{ours:.2f} s, {ours / theirs:.1f}x the {theirs:.2f} s {peer}"
        report(name, figure, f"at most {most}x", ours <= most * theirs)


if __name__ == "__main__":
    main()
