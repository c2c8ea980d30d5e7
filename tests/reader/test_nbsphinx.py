"""The thumbnail rule against the real nbsphinx, on generated notebooks."""

import hashlib
from unittest.mock import patch

import nbformat
import nbsphinx
import pytest
from hypothesis import event, given, settings
from hypothesis import strategies as st
from support.notebooks import SVG, code, display, dumps, error, notebook, png, stream

from jupyter_nbextract import extract

MARKER = "nbsphinx-thumbnail"
CODES = {
    "Invalid key": "marker-invalid-keys",
    "Only allowed in code cells": "marker-not-code-cell",
    "Only allowed once": "marker-duplicate",
    "No outputs": "marker-no-outputs",
    'Invalid "output-index"': "marker-bad-index",
    "Unsupported": "marker-no-image",
}
MEDIA_TYPES = {"svg": "image/svg+xml", "png": "image/png", "jpg": "image/jpeg"}


@st.composite
def bundles(draw):
    shade = draw(st.integers(0, 255))
    choices = [
        display(png((shade, 0, 0))),
        display(png((shade, 0, 0), format="JPEG"), "image/jpeg"),
        display(SVG.replace("<rect", f'\n<rect id="é{shade}"')),
        display(png(format="GIF"), "image/gif"),
        display(text="<Figure>", html="<b>table</b>"),
    ]
    chosen = draw(st.lists(st.sampled_from(choices), min_size=1, max_size=3))
    output = {**display(), "data": {key: value for each in chosen for key, value in each["data"].items()}}
    return output | draw(st.sampled_from([{}, {"output_type": "execute_result", "execution_count": 1}]))


def weighted(*pairs):
    return st.sampled_from([each for weight, each in pairs for _ in range(weight)]).flatmap(lambda each: each)


texts = st.sampled_from([stream("a\n"), stream("b\n"), stream("c\n", "stderr"), error("E", "v")])
markers = st.fixed_dictionaries(
    {},
    optional={
        "output-index": st.sampled_from([0, 0, 1, 1, 2, 3, -1, None, "0", 0.5]),
        "tooltip": st.sampled_from(["", None, "A <b>plot</b>", " é "]),
    },
)
tags = st.sampled_from([[MARKER], ["x", MARKER], [f" {MARKER}"], [MARKER.upper()], []])
metadata = weighted(
    (10, st.just({})),
    (4, st.fixed_dictionaries({MARKER: markers}, optional={"tags": tags})),
    (2, st.fixed_dictionaries({"tags": tags})),
    (1, markers.map(lambda marker: {MARKER: {**marker, "index": 0}})),
)
outputs = st.lists(weighted((2, bundles()), (1, texts)), max_size=5)
cells = weighted(
    (6, st.builds(lambda outputs, metadata: code("plot()", *outputs, metadata=metadata), outputs, metadata)),
    # Raw, since nbsphinx needs pandoc for Markdown.
    (1, metadata.map(lambda metadata: {"cell_type": "raw", "metadata": metadata, "source": "text"})),
)


@pytest.fixture(scope="module")
def exporter():
    return nbsphinx.Exporter(execute="never")


def ask(exporter, data):
    """nbsphinx's thumbnail, and its warnings as (code, cell)."""
    with patch.object(nbsphinx, "logger") as logger:
        _, resources = exporter.from_notebook_node(nbformat.reads(data.decode(), 4), {"unique_key": "nb"})
    warnings = [
        (code, call.args[1])
        for call in logger.warning.call_args_list
        for words, code in CODES.items()
        if words in call.args[0]
    ]
    return resources.get("nbsphinx_thumbnail"), warnings, resources["outputs"]


@settings(max_examples=400)
@given(st.lists(cells, min_size=1, max_size=4))
def test_the_choice_and_the_warning_are_those_of_nbsphinx(exporter, cells):
    data = dumps(notebook(*cells))
    theirs, warnings, files = ask(exporter, data)
    document = extract(data)
    ours = document.thumbnail
    event(warnings[0][0] if warnings else ours.source if ours else "no image")
    assert [(each.code, each.cell) for each in document.warnings if each.code in CODES.values()] == warnings
    if warnings or not theirs:
        assert ours is None
        return
    stem, suffix = theirs["filename"].split(".")
    cell, output = map(int, stem.split("_")[1:])
    implicit = theirs.get("tooltip", "") is None
    assert (ours.cell, ours.media_type, ours.tooltip) == (cell, MEDIA_TYPES[suffix], theirs.get("tooltip"))
    assert ours.source == ("last" if implicit else "marker")
    assert implicit or ours.output == output
    # nbsphinx names its files after merging neighbouring streams, which can leave a marked one misnamed.
    if implicit or not document.warnings:
        assert ours.sha256 == hashlib.sha256(files[theirs["filename"]]).hexdigest()
