"""Seeded changes to notebooks, for the property tests and for benchmarks/fuzz.py."""

import copy
import json
from contextlib import suppress
from pathlib import Path

CASES = Path(__file__).with_name("cases")

KEYS = [
    *("cells", "worksheets", "metadata", "nbformat", "nbformat_minor", "title", "authors", "name"),
    *("kernelspec", "language_info", "language", "cell_type", "id", "source", "input", "level", "code"),
    *("outputs", "output_type", "stream", "text", "ename", "etype", "evalue", "data", "text/plain"),
    *("image/png", "image/jpeg", "image/svg+xml", "png", "jpeg", "svg", "text/html", "attachments"),
    *("tags", "nbsphinx-thumbnail", "output-index", "tooltip", ""),
    *("text/markdown", "application/json", "image/gif", "traceback", "needs_background", "vscode", "colab"),
    *("layout", "type", "url", "values", "field", "encoding", "mark", "layer", "repeat", "datasets", "html"),
]
NAMES = [
    *("code", "markdown", "raw", "heading", "html", "text", "stream", "display_data", "execute_result"),
    *("pyout", "error", "pyerr", "stdout", "stderr", "nbsphinx-thumbnail", "4", "3.0", ""),
]
FRAGMENTS = [
    *"\n\r\t\0\x0b\x0c\x1b\x7f\x85\u2028\ufeff\ufffe\uffff\ud83d\ude00\udbff😀数ßİé \"'\\<>&#`*_[]()!=-$|",
    *("# ", "\n## ", "\n===\n", "\n---\n", "```", "<!--", "-->", "]]>", "<h1>", "</h1>", "<br>", "**"),
    *("&amp;", "&#0;", "&#xD800;", "&#xFFFF;", "\x1b[31m", "\x1b]8;;", "\\ud83d", "![a](b)", "\r\n"),
    *("data:image/png;base64,", "iVBORw0KGgo", "A" * 64, "<svg>", "import os", "from a import b", "tide"),
    *(
        "\b",
        "<td>",
        "<pre>",
        "<script>",
        "<img src='data:,",
        "attachment:a",
        "Plotly.plot(a,",
        "\\alpha",
        "%%sql",
    ),
]
NUMBERS = [0, 1, 2, 3, 4, -1, 2**63, -(2**63), 2**64, 10**30, 1.0, 0.5, 1e300, float("nan"), float("inf")]
JUNK = [
    *(bytes([byte]) for byte in b'{}[]",:\\\0\n\x0c\x80\xff0-e.'),
    *(b"\xef\xbb\xbf", b"\xed\xa0\x80", b"\\ud83d", b"\\udc00", b"\\u", b"NaN", b"null", b"1e999"),
    *(b"\n<<<<<<< HEAD\n", b"9" * 5000, b"[" * 1100, b'"cells":[],', b'"outputs":[],'),
]


_GIF = "R0lGODlhQAHIAA=="
_PLOTLY = {"data": [{"type": "bar", "name": "a", "y": [1.5]}], "layout": {"title": {"text": "b"}}}
_VEGA = {"mark": "bar", "data": {"values": [{"a": "b"}]}, "encoding": {"color": {"field": "a"}}, "title": "c"}
_BUNDLES = [
    {"application/vnd.plotly.v1+json": _PLOTLY},
    {"application/vnd.vegalite.v5+json": _VEGA, "text/plain": "<VegaLite 5 object>"},
    {"text/html": [f"<script>Plotly.plot('a', {json.dumps(_PLOTLY)}); vegaEmbed('b', {json.dumps(_VEGA)})"]},
    {"text/html": ["<table><td>a", f"<img src='data:image/gif;base64,{_GIF}'>"], "text/plain": "b"},
    {"text/markdown": "**a** $b$", "text/latex": "c", "application/json": {"d": [1]}, "image/gif": _GIF},
    {"application/vnd.jupyter.widget-view+json": {"model_id": "a"}, "text/plain": "Box()"},
]
RICH_SEEDS = [
    {
        "nbformat": 4,
        "cells": [
            {"cell_type": "code", "outputs": [{"output_type": "display_data", "data": bundle}]},
            {
                "cell_type": "markdown",
                "source": "![](attachment:a)",
                "attachments": {"a": {"image/gif": _GIF}},
            },
        ],
    }
    for bundle in _BUNDLES
]


def seeds(files):
    """The JSON of each file that is a notebook, and notebooks with the richer kinds of output."""
    found = RICH_SEEDS * 5
    for file in sorted(files):
        with suppress(ValueError, RecursionError):
            if isinstance(content := json.loads(file.read_bytes()), dict) and "nbformat" in content:
                found.append(copy.deepcopy(content))  # What is too deep to copy cannot be changed.
    return found


def odd_text(rng):
    return "".join(rng.choices(FRAGMENTS, k=rng.randint(0, 12)))


def odd_value(rng, depth=3):
    match rng.randrange(8 if depth else 5):
        case 0:
            return rng.choice([None, True, False])
        case 1:
            return rng.choice(NUMBERS)
        case 2:
            return rng.choice(NAMES)
        case 3 | 4:
            return odd_text(rng)
        case 5:
            return [odd_value(rng, depth - 1) for _ in range(rng.randrange(4))]
    return {rng.choice(KEYS): odd_value(rng, depth - 1) for _ in range(rng.randrange(4))}


def with_odd_fields(rng, content):
    """Still JSON, but with fields removed, added, renamed, reordered or of another type."""
    content = copy.deepcopy(content)
    for _ in range(rng.randint(1, 6)):
        places = list(_places(content))
        if not places:
            break
        parent, key = rng.choice(places)
        match rng.randrange(8), parent:
            case 0, _:
                del parent[key]
            case 1, dict():
                parent[rng.choice(KEYS)] = odd_value(rng)
            case 2, dict():
                parent[rng.choice(KEYS)] = parent.pop(key)
            case 3, dict():
                parent[key] = parent.pop(key)
            case 1 | 2 | 3, list():
                parent.insert(key, copy.deepcopy(rng.choice(parent)))
            case 4, _:
                parent[key] = rng.choice([[parent[key]], {rng.choice(KEYS): parent[key]}])
            case 5, _:
                parent[key] = odd_text(rng)
            case _:
                parent[key] = odd_value(rng)
    return content


def _places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _places(value[key])


def written(rng, content):
    text = json.dumps(content, indent=rng.choice([None, 1]), ensure_ascii=rng.random() < 0.5)
    return text.encode(errors="backslashreplace")


def with_damage(rng, data):
    if rng.random() < 0.15:
        data = data.decode().encode(rng.choice(["utf-8-sig", "utf-16", "utf-32", "cp1252"]), "replace")
    for _ in range(rng.randint(1, 3)):
        at = rng.randint(0, len(data))
        end = at + rng.randint(0, 40)
        data = rng.choice(
            [
                data[:at],
                data[:at] + data[end:],
                data[:end] + data[at:],
                data[:at] + rng.choice(JUNK) + data[at:],
                data[:at] + rng.randbytes(1) + data[at + 1 :],
                data + rng.choice(JUNK),
            ]
        )
    return data
