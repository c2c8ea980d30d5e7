"""Text notebooks on the command line."""

import json
import os

import pytest
from support.notebooks import code, notebook, write
from support.text_notebooks import PAIRED, SAMPLES


@pytest.fixture(autouse=True)
def files(cli):
    write(cli.folder / "report.qmd", SAMPLES["quarto.qmd"].encode())
    write(cli.folder / "module.py", b"gauge = 1\n")
    os.utime(write(cli.folder / "notebooks/winch.ipynb", notebook(code("haul()"))), (1000, 1000))
    header = PAIRED.format("notebooks//ipynb,scripts//py")
    write(cli.folder / "scripts/winch.py", f"{header}# %%\nhaul()\ngauge()\n".encode())


def test_search_prints_the_file_and_the_line(cli):
    found = cli("search", "gauge", "--sort", "path").out.splitlines()
    assert found == ["scripts/winch.py:9: gauge()", "report.qmd:10: height = gauge()"]


def test_export_gives_a_pair_one_row(cli):
    def rows(*flags):
        return [json.loads(line) for line in cli("export", ".", *flags).out.splitlines()]

    pair, report = rows()
    assert (pair["id"], pair["text"]) == ("notebooks/winch.ipynb", "haul()\n\ngauge()")
    assert (report["Content-Type"], report["dc:title"]) == ("text/x-quarto-markdown", "Tide table")
    assert [row["text"] for row in rows("--no-text-notebooks")] == ["haul()"]


def test_check_names_a_broken_header(cli):
    write(cli.folder / "report.qmd", b"---\ntitle: Silt: a study\n---\n")
    result = cli("check")
    assert (result.code, result.out.partition(": The")[0]) == (1, "report.qmd: bad-header")
