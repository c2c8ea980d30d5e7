"""Notebooks as other tools and older Jupyters write them."""

import base64
import hashlib
import json

import nbformat
import pytest
from reader import checks
from support.notebooks import SVG, code, display, dumps, error, markdown, notebook, png, stream

from jupyter_nbextract import Metadata, extract

PNG = base64.b64encode(png()).decode()
LONG = "QUJD" * 19


@pytest.fixture(params=[extract, checks.streamed, checks.by_json])
def read(request):
    return lambda content, **options: request.param(dumps(content), **options)


def codes(document):
    return [(warning.code, warning.cell) for warning in document.warnings]


def with_data(data):
    return {**display(), "data": data}


def test_the_text_is_each_source_followed_by_its_outputs(read):
    outputs = stream("a"), stream("b"), stream("c", "stderr"), display(text="d", html="no"), error("E", "v")
    document = read(notebook(markdown(["one\n", "two"]), code("run()", *outputs), code("")))
    assert document.text == "one\ntwo\n\nrun()\n\nab\n\nc\n\nd\n\nE: v"


def test_unknown_cells_and_outputs_are_passed_over_but_counted(read):
    novel = {"output_type": "hologram", "text": "no", "data": {"image/png": PNG}}
    document = read(
        notebook({"cell_type": "quiz", "source": "no"}, None, code("a", novel, 7, display(png())))
    )
    assert (document.text, document.metadata.cells) == ("a", 3)
    assert [(image.cell, image.output) for image in document.images] == [(2, 2)]


@pytest.mark.parametrize("odd", [None, True, [], {}, [[]], [{"a": 1}], {"name": {}}])
def test_fields_of_another_type_cost_nothing_else(read, odd):
    cells = code("a", metadata={"tags": odd}, id=odd), {**code("b"), "outputs": odd, "metadata": odd}
    metadata = dict.fromkeys(["title", "authors", "kernelspec", "language_info"], odd)
    content = notebook(
        *cells, code(odd, stream(odd), with_data(odd), stream("c")), metadata=metadata, minor=odd
    )
    document = read(content)
    assert (document.status, document.text) == ("success", "a\n\nb\n\nc")
    assert document.metadata == Metadata(format="ipynb", nbformat="4", cells=3)


def test_short_names_count_only_before_nbformat_4(read):
    document = read(notebook(code("a", with_data({"png": PNG, "text": "no"}))))
    assert (document.text, document.images) == ("a", ())


def test_a_number_too_wide_for_64_bits_reads_the_same_in_every_way(read):
    assert read(notebook(code("a", with_data({"text/plain": 10**30})))).text == "a\n\n1e+30"


@pytest.mark.parametrize(
    ("tags", "source"),
    [(["nbsphinx-thumbnail"], "marker"), ("nbsphinx-thumbnail", "marker"), ([" nbsphinx-thumbnail"], "last")],
)
def test_a_tag_marks_a_cell_only_as_nbsphinx_reads_it(read, tags, source):
    assert read(notebook(code("a", display(png()), metadata={"tags": tags}))).thumbnail.source == source


def test_first_picks_the_first_image_unless_a_cell_is_marked(read):
    cells = [code("a", stream("x"), display(png()), display(SVG)), code("b", display(png()))]
    chosen = read(notebook(*cells), thumbnail_fallback="first").thumbnail
    assert (chosen.cell, chosen.output, chosen.source) == (0, 1, "first")
    cells[1]["metadata"] = {"nbsphinx-thumbnail": {}}
    assert read(notebook(*cells), thumbnail_fallback="first").thumbnail.cell == 1
    cells[1]["metadata"] = {"nbsphinx-thumbnail": {"output-index": 1}}
    assert read(notebook(*cells), thumbnail_fallback="first").thumbnail is None


@pytest.mark.parametrize(
    "stored",
    [
        PNG + "\n",
        PNG.rstrip("="),
        f"data:image/png;base64,{PNG}",
        base64.encodebytes(png()).decode().replace("\n", "\r\n"),
        base64.encodebytes(png()).decode().splitlines(),
    ],
)
def test_every_spelling_of_base64(read, stored):
    document = read(notebook(code("a", with_data({"image/png": stored}))))
    assert (document.thumbnail.sha256, document.warnings) == (hashlib.sha256(png()).hexdigest(), ())


@pytest.mark.parametrize("stored", ["", "A", "é", "bm90IGFuIGltYWdl", 5, {"a": 1}])
def test_a_bad_image_is_a_warning_and_keeps_the_text(read, stored):
    document = read(notebook(code("a", with_data({"image/png": stored, "text/plain": "<Figure>"}))))
    assert (document.status, document.text) == ("success", "a\n\n<Figure>")
    assert codes(document) == [("bad-image", 0)]


@pytest.mark.parametrize(
    ("stored", "text"),
    [
        ("\x1b[1;31mred\x1b[0m \x1b]8;;file:a\x1b\\link\x1b]8;;\x07\x1b", "red link"),
        (f"![a](data:image/png;base64,{PNG}) after", "![a](data:image/png;base64,) after"),
        (f'"data:image/png;base64, {PNG}"', '"data:image/png;base64,"'),
        (f"(data:image/png;base64,{LONG}\n{LONG}\nQQ==)", "(data:image/png;base64,)"),
        (rf"'data:image/png;base64,{LONG}\n{LONG}\nQQ==\n'", r"'data:image/png;base64,\n'"),
        (f"data:text/csv;name=a%20b.csv;base64,{LONG}\nnext", "data:text/csv;name=a%20b.csv;base64,\nnext"),
        ("put data:image/png;base64, before it", "put data:image/png;base64, before it"),
    ],
)
def test_escapes_and_payloads_leave_the_text_around_them(read, stored, text):
    assert read(notebook(code(stored, stream(stored)))).text == f"{text}\n\n{text}"


@pytest.mark.parametrize("version", [2, 3])
def test_old_formats_read_as_they_do_once_jupyter_has_upgraded_them(read, version):
    outputs = [
        {"output_type": "stream", "stream": "stdout", "text": ["a", "b"]},
        {"output_type": "pyout", "prompt_number": 1, "text": ["41"], "png": PNG},
        {"output_type": "pyerr", "ename": "E", "evalue": "v", "traceback": []},
    ]
    first = [{"cell_type": "heading", "level": 2, "source": ["Old", "tides"]}]
    second = [
        {"cell_type": "code", "language": "python", "input": ["x", "y"], "outputs": outputs},
        {"cell_type": "html", "source": ["<b>end</b>"]},
    ]
    old = {"nbformat": version, "metadata": {"name": ""}, "worksheets": [{"cells": first}, {"cells": second}]}
    upgraded = nbformat.convert(nbformat.reader.reads(json.dumps(old)), 4)
    ours, theirs = read(old), read(upgraded)
    assert ours.text == theirs.text == "## Old tides\n\nx\ny\n\na\nb\n\n41\n\nE: v\n\n<b>end</b>"
    assert (ours.images, ours.thumbnail, ours.outline) == (theirs.images, theirs.thumbnail, theirs.outline)


@pytest.mark.parametrize(
    ("data", "code", "words"),
    [
        (b" \r\n", "empty", "Restore"),
        (b"\xef\xbb\xbf", "empty", "Restore"),
        (bytes(5000), "empty", "Restore"),
        (b"\n\n<!-- saved from url -->\n<html lang='en'>", "html-page", "raw"),
        (b"<<<<<<< HEAD\n{}", "merge-conflict", "line 1"),
        (b"# %%\nprint(1)\n", "not-notebook", "convert"),
        (b"PK\x03\x04\xff", "not-notebook", "convert"),
        (b"[1, 2]", "not-notebook", "convert"),
        (b'{\n"cells": [,]}', "not-json", "line 2"),
        (b'{"cells": [{"source": "a' + bytes(100), "truncated", "again"),
        (b'{"nbformat": 1, "cells": [{"cell_type": "code", "code": "a"}]}', "old-format", "nbconvert"),
    ],
)
def test_what_cannot_be_read_names_its_cause(read, data, code, words):
    document = read(data)
    assert (document.status, codes(document)) == ("failed", [(code, None)])
    assert words in document.warnings[0].message


@pytest.mark.parametrize("prefix", [b"", b"\xef\xbb\xbf"])
@pytest.mark.parametrize("oddity", [0, float("nan")])
@pytest.mark.parametrize(
    ("damage", "cause"),
    [(b'"\x93"', "not-utf8"), (b"\n<<<<<<< HEAD\n", "merge-conflict"), (b"'a'", "not-json")],
)
def test_the_cells_before_the_damage_are_kept(read, prefix, oddity, damage, cause):
    content = notebook(code("one", metadata={"odd": oddity}), code("two"), code("HERE"), code("lost"))
    document = read(prefix + dumps(content).replace(b'"HERE"', damage))
    assert (document.status, document.text, codes(document)) == ("partial", "one\n\ntwo", [(cause, None)])
