"""Which files Jupytext's `formats` makes one notebook."""

import pytest
from support.notebooks import code, dumps, notebook

from jupyter_nbextract.notebook.readers.pairing import formats_in_config, formats_in_ipynb, partners


@pytest.mark.parametrize(
    "formats",
    [
        "ipynb,py:percent",
        "ipynb,md:myst,Rmd",
        "ipynb,.pct.py:percent,.lgt.py:light",
        "ipynb,scripts//py",
        "notebooks//ipynb,scripts//py:percent",
        "notebooks///ipynb,scripts///py:percent",
        "docs/notebooks///ipynb,src///md",
        "ipynb,../scripts//py",
        "ipynb,nb_/py",
        "notebook,myst",
    ],
)
def test_partners_are_jupytexts(formats, tmp_path, monkeypatch):
    from jupytext.paired_paths import InconsistentPath, paired_paths

    monkeypatch.chdir(tmp_path)
    paired = 0
    for path in (
        "a/b.c.ipynb",
        "a/notebooks/b.ipynb",
        "docs/notebooks/x/y/b.ipynb",
        "a/notebooks/notebooks/b.ipynb",
    ):
        try:
            expected = {each for each, _ in paired_paths(path, "ipynb", formats)}
        except InconsistentPath:
            expected = {path}
        # There is no way back from a folder's sibling.
        for member in [path] if ".." in formats else expected:
            assert {member, *partners(member, formats)} == expected
        paired += len(expected) > 1
    assert paired


@pytest.mark.parametrize(
    ("name", "text", "twin"),
    [
        ("jupytext.toml", 'formats = "ipynb,py:percent"', "notebooks/a.py"),
        (".jupytext", 'default_jupytext_formats = "docs///ipynb,docs///md;ipynb,jl"', "notebooks/a.jl"),
        ("jupytext.toml", '[formats]\n"notebooks/" = "ipynb"\n"scripts/" = "py:percent"', "scripts/a.py"),
        ("pyproject.toml", '[[tool.jupytext.formats]]\n"notebooks" = "ipynb"\n"md" = "md"', "md/a.md"),
        ("jupytext.yml", "formats: ipynb,qmd", "notebooks/a.qmd"),
        ("jupytext.json", '{"formats": ["ipynb,Rmd"]}', "notebooks/a.Rmd"),
    ],
)
def test_a_configuration_file(name, text, twin):
    assert partners("notebooks/a.ipynb", formats_in_config(name, text.encode())) == [twin]


@pytest.mark.parametrize(
    "text", ["[project]\ndependencies = ['jupytext']", "[tool.jupytext", "tool.jupytext = 3"]
)
def test_a_project_file_that_does_not_configure_jupytext(text):
    assert formats_in_config("pyproject.toml", text.encode()) is None


def test_a_notebook_declares_its_pairing_in_its_metadata_and_not_in_a_cell():
    declared = {"jupytext": {"cell_metadata_filter": "-all", "formats": "ipynb,md"}}
    assert formats_in_ipynb(dumps(notebook(metadata=declared))) == "ipynb,md"
    assert formats_in_ipynb(dumps(notebook(code('{"jupytext": {"formats": "ipynb,md"}}')))) == ""
