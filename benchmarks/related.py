"""Related notebooks: their speed beside the exact query's, the model's memory, and what they find.

python -m benchmarks.related FOLDER [--size 10600] [--model Xenova/all-MiniLM-L6-v2]

Without --size it searches the folder itself, which should be the corpus, and scores the labelled queries.
"""

import argparse
import json
import statistics
import tempfile
from pathlib import Path
from urllib.parse import urlencode

from tests.support.live import LiveServer, eventually
from tests.support.related import LABELLED, MODEL_CACHE, scores

from .measure import MB, Client, Sampler, report, resident, timed
from .search import QUERIES
from .workload import multiply

HALVES = ("tuning", "held-out")
ERRORS = [
    "ZeroDivisionError: division by zero",
    "NameError: name 'nonsense' is not defined",
    "ModuleNotFoundError: No module named 'tensorflow'",
]


def median_seconds(client, route, argument, values):
    return statistics.median(client.get(f"/nbextract/{route}?{urlencode({argument: v})}")[0] for v in values)


def speed(server):
    client = Client(server)
    for route in "search", "related":
        client.get(f"/nbextract/{route}?q=warm+upp")
    exact = median_seconds(client, "search", "q", QUERIES)
    report("exact query, median", f"{exact * 1000:.1f} ms")
    kinds = {
        kind: ("q", [q for half in HALVES for q in LABELLED[half][kind]])
        for kind in ("typos", "descriptions")
    }
    kinds |= {
        "errors": ("q", ERRORS),
        "like a notebook": ("path", server.paths(sort="path", limit=500)[::25]),
    }
    for kind, asked in kinds.items():
        ours = median_seconds(client, "related", *asked)
        report(f"related, {kind}", f"{ours * 1000:.1f} ms, {ours / exact:.1f}x", "4x", ours <= 4 * exact)


def quality(server):
    client = Client(server)

    def ask(q):
        return json.loads(client.get("/nbextract/related?" + urlencode({"q": q}))[1])

    for half in HALVES:
        for name, (right, asked) in scores(ask, half).items():
            report(f"{half}: {name}", f"{right} of {asked}")


def run(root, scratch, model, *, is_corpus):
    args = [f"--NbExtract.meaning_model={model}"] if model else []
    with LiveServer(root, scratch, args=args, env={"HF_HOME": MODEL_CACHE}) as server:
        print(f"{server.wait_idle()['indexed']:,} notebooks, by {'meaning' if model else 'words'}")
        with Sampler(lambda: max([0, *(resident([each]) for each in server.workers())]), 1) as memory:
            seconds = timed(lambda: eventually(lambda: not server.status()["meaning"]["pending"], 7200, 1))
            assert not server.status()["problems"]
            speed(server)
            if is_corpus:
                quality(server)
        if model:
            largest = max(memory.values) / MB
            report("embedding", f"{seconds:.0f} s")
            report("the largest worker", f"{largest:.0f} MB", "under 300", largest < 300)
            report(
                "no worker is left after", f"{timed(lambda: eventually(lambda: not server.workers())):.0f} s"
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--size", type=int)
    parser.add_argument("--model")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        size, folder = arguments.size, arguments.folder.resolve()
        root = multiply(folder, Path(scratch, "notebooks"), size) if size else folder
        run(root, Path(scratch), arguments.model, is_corpus=not size)


if __name__ == "__main__":
    main()
