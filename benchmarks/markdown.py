"""The Markdown format beside markitdown and nbconvert: its size, its CPU time, and what it keeps.

pip install markitdown; python -m benchmarks.markdown FOLDER
"""

import argparse
import logging
import re
import time
import warnings
from collections import Counter
from contextlib import suppress
from pathlib import Path

import nbformat
from markitdown import MarkItDown
from nbconvert import MarkdownExporter

from jupyter_nbextract import as_dict, extract

from .measure import report

KINDS = ("code", "outputs", "tables", "errors", "cell numbers")


def converters():
    markitdown, exporter = MarkItDown(), MarkdownExporter()
    return {
        "ours": lambda file: as_dict(extract(file), "markdown")["text"],
        "markitdown": lambda file: markitdown.convert(file).markdown,
        "nbconvert": lambda file: exporter.from_filename(file)[0],
    }


def expected(file):
    """For each kind that the file holds, a pattern that a conversion must match if it keeps that kind."""
    cells = nbformat.read(file, as_version=4).cells
    outputs = [output for cell in cells for output in cell.get("outputs", ())]

    def longest_word(texts):
        return re.escape(max(re.findall(r"[A-Za-z]{4,40}", " ".join(texts)), key=len, default=""))

    sources = " ".join(cell.source for cell in cells)
    printed = [
        word for each in outputs for word in re.findall(r"\b[A-Za-z]{4,}\b", each.get("text", "")[-200:])
    ]
    has_frame = any('class="dataframe"' in each.get("data", {}).get("text/html", "") for each in outputs)
    errors = [each.ename for each in outputs if each.output_type == "error" and each.ename not in sources]
    return {
        "code": longest_word(cell.source[:200] for cell in cells if cell.cell_type == "code"),
        "outputs": longest_word(word for word in printed if word not in sources),
        "tables": r"\| *:?---|<table" if has_frame and not re.search(r"\| *:?---|<table", sources) else "",
        "errors": re.escape(errors[0]) if errors else "",
        "cell numbers": rf"(?i)\bcell {len(cells) - 1}\b" if cells else "",
    }


def each_readable(function, files):
    """By file, the result and its CPU seconds. A pass of its own, so that no converter pays for another."""
    results = {}
    for file in files:
        began = time.process_time()
        with suppress(Exception):
            results[file] = function(file), time.process_time() - began
    return results


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    files = sorted(parser.parse_args().folder.rglob("*.ipynb"))
    logging.disable(logging.ERROR)
    warnings.simplefilter("ignore")
    convert = {name: each_readable(function, files) for name, function in converters().items()}
    seconds, characters = Counter(), Counter()
    kept, present = Counter(), Counter()
    for file, (patterns, _) in each_readable(expected, files).items():
        if not all(file in results for results in convert.values()):
            continue
        present.update(kind for kind in ("files", *KINDS) if patterns.get(kind, True))
        for name, results in convert.items():
            text, taken = results[file]
            seconds[name] += taken
            characters[name] += len(text)
            kept.update((name, kind) for kind in KINDS if patterns[kind] and re.search(patterns[kind], text))
    print(f"{present['files']} of {len(files)} notebooks")
    for name in convert:
        keeps = ", ".join(f"{kind} {kept[name, kind]}/{present[kind]}" for kind in KINDS)
        report(name, f"{characters[name] / 1e6:.1f} M characters, {seconds[name]:.1f} CPU s; {keeps}")
    ratio = seconds["markitdown"] / seconds["ours"]
    report("speed against markitdown", f"{ratio:.1f}x", "4x", ratio >= 4)


if __name__ == "__main__":
    main()
