"""Titles, outlines and previews."""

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
        ("#hashtag\n\n    # code\n\n- item\n---", None),
    ],
)
def test_the_title_is_the_first_heading(source, title):
    assert read(code("# comment"), markdown(source)).metadata.title == title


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
        ([], "", "code"),
    ],
)
def test_the_preview_is_prose_or_else_code(cells, preview, kind):
    found = as_dict(read(*cells))
    assert (found["preview"], found["preview_kind"]) == (preview, kind)
