"""The export command's rows."""

import hashlib
import json
import os
from glob import glob

import pytest
from support.notebooks import code, notebook, write

from jupyter_nbextract import extract
from jupyter_nbextract.formats.rows import COLUMNS


@pytest.fixture
def export(cli, sample):
    os.utime(write(cli.folder / "sub/gauge.ipynb", sample.data), (0, 1772357400))
    cli.environment["TZ"] = "JST-9"

    def rows(*flags):
        result = cli("export", cli.folder, *flags)
        assert (result.code, result.out[-1]) == (0, "\n")
        return [json.loads(line) for line in result.out.splitlines()]

    return rows


@pytest.fixture
def metadata(sample):
    return {
        "Content-Type": "application/x-ipynb+json",
        "Content-Length": str(len(sample.data)),
        "X-TIKA:Parsed-By": "jupyter_nbextract",
        "X-TIKA:digest:SHA256": hashlib.sha256(sample.data).hexdigest(),
        "resourceName": "gauge.ipynb",
        "dc:title": "Tide gauge",
        "dc:creator": ["First Author", "Second Author"],
        "dcterms:modified": "2026-03-01T09:30:00Z",
        "jupyter:kernel": "python3",
        "jupyter:language": "python",
        "jupyter:nbformat": "4.4",
        "jupyter:status": "success",
    }


def test_a_row_is_flat_and_its_date_is_utc(export, sample, metadata):
    assert export() == [{"id": "sub/gauge.ipynb", "text": sample.text, **metadata}]


@pytest.mark.parametrize(("format", "opening"), [("html", "<!DOCTYPE"), ("xml", "<html xml"), ("none", "")])
def test_the_format_of_the_text(export, format, opening):
    [row] = export("--format", format)
    assert ("text" in row, row.get("text", "")[:9]) == (bool(opening), opening)


def test_a_mapped_column_is_renamed(export, sample, metadata):
    [row] = export("--field", "dc:title=title", "--field", "text=body")
    assert row == {
        "id": "sub/gauge.ipynb",
        "title": metadata.pop("dc:title"),
        "body": sample.text,
        **metadata,
    }


def test_columns_and_fields_map_many_to_many(export, sample):
    mapping = ["dc:title=title", "dc:title=all", "dc:creator=all", "X-TIKA:EXCEPTION:warn=absent"]
    assert export("--only-mapped", *(f"--field={each}" for each in mapping)) == [
        {
            "id": "sub/gauge.ipynb",
            "text": sample.text,
            "title": "Tide gauge",
            "all": ["Tide gauge", "First Author", "Second Author"],
        }
    ]


@pytest.mark.parametrize("mapping", ["dc:title", "title=dc:title", "dc:title=id"])
def test_a_bad_mapping_is_refused(cli, mapping):
    result = cli("export", ".", "--field", mapping)
    assert (result.code, "--field" in result.err) == (2, True)


def test_fold(export, sample, metadata):
    [row] = export("--fold", "--field", "dc:title=title")
    assert sorted(row.pop("tika-key")) == sorted(metadata)
    authors = [f"dc:creator: {name}" for name in metadata.pop("dc:creator")]
    assert sorted(row.pop("tika")) == sorted([*authors, *(f"{k}: {v}" for k, v in metadata.items())])
    assert row == {"id": "sub/gauge.ipynb", "text": sample.text, "title": "Tide gauge"}


def test_bulk(export, cli):
    long_path = "/".join(["z" * 200] * 3) + ".ipynb"
    write(cli.folder / long_path, notebook())
    rows = export()
    ids = ["sub/gauge.ipynb", hashlib.sha256(long_path.encode()).hexdigest()]
    assert export("--bulk") == [{"index": {"_id": ids[0]}}, rows[0], {"index": {"_id": ids[1]}}, rows[1]]
    assert export("--bulk-index", "books")[0] == {"index": {"_id": ids[0], "_index": "books"}}


def test_a_damaged_notebook_has_its_row(export, cli, sample):
    for name, data in {"a": b"", "b": sample.cut, "c": sample.broken_marker}.items():
        write(cli.folder / f"{name}.ipynb", data)
    rows = export()
    assert [row["jupyter:status"] for row in rows] == ["failed", "partial", "success", "success"]
    assert rows[1]["X-TIKA:EXCEPTION:container_exception"].startswith("truncated: ")
    assert {key for row in rows for key in row} == {"id", *COLUMNS}


def test_no_character_splits_a_row(export, cli):
    text = "a\u2028b\u2029c\x85d\x7fe\x1cf\rg"
    write(cli.folder / "a.ipynb", notebook(code(text)))
    assert export()[0]["text"] == text


def test_the_corpus_exports_as_the_library_reads_it(cli, shared):
    corpus = shared / "corpus"
    rows = [json.loads(line) for line in cli("export", corpus).out.splitlines()]
    # Under Wine, rglob would drop one of two names that differ only in case.
    paths = sorted(name.replace(os.sep, "/") for name in glob("**/*.ipynb", root_dir=corpus, recursive=True))
    assert [row["id"] for row in rows] == paths
    assert [row["id"] for row in rows if row["text"] != extract(corpus / row["id"]).text] == []
