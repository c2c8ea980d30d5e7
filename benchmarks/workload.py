"""Multiplies a folder of notebooks into as many distinct ones as a benchmark needs."""

import json
import random
import string
from pathlib import Path


def originals(source, largest=None):
    """Each notebook that has cells to add to, with its path in the folder."""
    for file in sorted(Path(source).rglob("*.ipynb")):
        if ".ipynb_checkpoints" in file.parts or (largest and file.stat().st_size > largest):
            continue
        try:
            content = json.loads(file.read_bytes())
        except ValueError:
            continue
        if isinstance(content, dict) and isinstance(content.get("cells"), list):
            yield file.relative_to(source), content


def multiply(source, target, count, largest=None):
    """Write `count` notebooks. Each gets a cell of words that no other has, so nothing can be shared."""
    rng = random.Random(0)
    mark = "the words of this copy"
    templates = []
    for path, content in originals(source, largest):
        cell = {"cell_type": "markdown", "metadata": {}, "source": mark}
        if content.get("nbformat_minor") == 5:
            cell["id"] = "added-by-the-benchmark"
        content["cells"].append(cell)
        templates.append((path, json.dumps(content, indent=1, ensure_ascii=False).encode(errors="replace")))
    if not templates:
        raise SystemExit(f"There are no notebooks in {source}.")
    # Shuffled, so that a part of a round is a fair sample.
    rng.shuffle(templates)
    for number in range(count):
        round_number, position = divmod(number, len(templates))
        path, template = templates[position]
        words = ("".join(rng.choices(string.ascii_lowercase, k=rng.randint(4, 10))) for _ in range(20))
        file = Path(target, f"copy-{round_number:03}", path)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(template.replace(mark.encode(), f"serial{number:07} {' '.join(words)}".encode()))
    return Path(target)
