"""Titles, outlines and previews."""

from collections import Counter

import pytest
from support.notebooks import code, dumps, markdown, notebook

from jupyter_nbextract import as_dict, extract


def read(*cells, **options):
    return extract(dumps(notebook(*cells, **options)))


@pytest.mark.parametrize(
    ("source", "title"),
    [
        ("text\n\n### Tides ##\r\n# Later", "Tides"),
        ("# C#", "C#"),
        ("Tides\n=====", "Tides"),
        ('<center><h1 id="a">Tides &amp; <b>waves</b></h1></center>', "Tides & waves"),
        ("# **Tides** of _the_ [sea](a_(b)) ![logo](c)", "Tides of the sea"),
        ("# _a snake_case name_ and __b _c d__", "a snake_case name and b _c d"),
        ("# `__init__` and roc_auc_score", "__init__ and roc_auc_score"),
        ("```python\n# comment\n```\n# Tides", "Tides"),
        ("<!--\n# hidden\n-->\n# Tides", "Tides"),
        ("---\nauthor: me\n---\n# Tides", "Tides"),
        ("- ```python\n  # comment\n  ```\n1. ~~~\n   # comment\n   ~~~\n# Tides", "Tides"),
        ("> ```\n> a\n> ```\n# Tides", "Tides"),
        ("<h1 align=center>\n  Tug <tt>fuel</tt>\n</h1>", "Tug fuel"),
        ("# The $\\beta$ of List<T>", "The β of List<T>"),
        ("#hashtag\n\n    # code\n\n- item\n---", None),
    ],
)
def test_the_title_is_the_first_heading(source, title):
    assert read(code("# comment"), markdown(source)).metadata.title == title


IMPORTS = code("import numpy")


@pytest.mark.parametrize(
    ("cells", "title"),
    [
        (["# Copyright 2018 Harbour Trust", code("# Licensed"), "# Tug fuel"], "Tug fuel"),
        (["## MIT License\ntext\n# Tug fuel"], "Tug fuel"),
        (["# Copyright law in Norway", "# Cases"], "Copyright law in Norway"),
        (["### This page has been moved."], None),
        (["[![badge](a)](b)", "**Chapter 4: Anchors**", "# Vorbereitung"], "Chapter 4: Anchors"),
        (["<center><b>Anchors</b></center>\n\ntext", IMPORTS, "# The first part"], "Anchors"),
        (["**Ann Author**", "# Tug fuel", "## Data"], "Tug fuel"),
        (["**Run this first!**", "# Tides"], "Tides"),
        (["**Tides** are **waves**"], None),
        (["# Preliminaries", IMPORTS, code("a"), "# Data", "# Results"], None),
        (["# Preliminaries", IMPORTS, "# Tug fuel", "## Data"], "Tug fuel"),
        (["# Tides", IMPORTS, "## Data"], "Tides"),
        (["# Tides\ntext", "# Reading data", "## CSV", "# Writing data"], "Tides"),
        (["# Notice\nWe use [this](https://a).", "# Tug fuel", "## Data"], "Tug fuel"),
        ([IMPORTS, "## Load it", code("a"), "## Plot it"], None),
        (['<h1>Contents<span class="tocSkip"></span></h1>', "# Tug fuel"], "Tug fuel"),
    ],
)
def test_a_real_title_is_preferred(cells, title):
    assert (
        read(*(markdown(cell) if isinstance(cell, str) else cell for cell in cells)).metadata.title == title
    )


@pytest.mark.parametrize(
    ("source", "name", "title"),
    [
        ("text", "Tug fuel.ipynb", "Tug fuel"),
        ("# Data", "Tug fuel.ipynb", "Tug fuel"),
        ("# Tides", "draft_2.ipynb", "Tides"),
        ("# Tug fuel use", "An old name", "Tug fuel use"),
        ("text", "Copy of Untitled3.ipynb", None),
    ],
)
def test_the_name_that_an_app_gave(source, name, title):
    for metadata in (
        {"colab": {"name": name}},
        {"application/vnd.databricks.v1+notebook": {"notebookName": name}},
    ):
        assert read(markdown(source), metadata=metadata).metadata.title == title


def test_few_public_notebooks_share_a_title(shared):
    """A licence or a stock heading shows as a title that many notebooks have."""
    titles = Counter(extract(file).metadata.title for file in (shared / "corpus").rglob("*.ipynb"))
    stock = [count for title, count in titles.items() if title and count > 3]
    assert sum(stock) < 0.02 * titles.total()
    assert titles[None] < 0.2 * titles.total()


def test_a_stored_title_comes_before_any_heading():
    document = read(markdown("# One\n## Two"), metadata={"title": "Mine", "authors": [{"name": "A"}, "B"]})
    assert (document.metadata.title, document.metadata.authors) == ("Mine", ("A", "B"))
    assert document.outline == ((0, 1, "One"), (0, 2, "Two"))


@pytest.mark.parametrize(
    ("cells", "preview", "kind"),
    [
        ([code("a"), markdown("# T\n![badge](b)\nSome *prose*.\n- item")], "Some prose.\nitem", "prose"),
        ([markdown("# T\nOne line\r\nwrapped.\n\nTwo\n1. x")], "One line wrapped.\nTwo\n1. x", "prose"),
        ([markdown("[a b]: https://x\n\nSee [a b], [it][a b] and v[0].")], "See a b, it and v[0].", "prose"),
        ([markdown("# T"), code("if a:\n\n    b")], "if a:\n    b", "code"),
        ([markdown("x" * 400)], "x" * 320 + "…", "prose"),
        ([markdown("Let $\\theta^2$ be $\\frac{a}{b}$.\n$$\nx = y\n$$\nSo")], "Let θ² be ….\nSo", "prose"),
        ([markdown("\\begin{align}\nx &= y\n\\end{align}\nFrom $5 to $6")], "From $5 to $6", "prose"),
        ([markdown('<a href="h"><img\nsrc="https://a"/></a>\n\nhttps://b\n\nText')], "Text", "prose"),
        ([markdown("[![a][b]][c]\n<style>\np {a: b}\n</style>\nText\n\n[b]: h\n[c]: h")], "Text", "prose"),
        ([], "", "code"),
    ],
)
def test_the_preview_is_prose_or_else_code(cells, preview, kind):
    found = as_dict(read(*cells))
    assert (found["preview"], found["preview_kind"]) == (preview, kind)
