"""The small notebooks in cases/, and the corpus, against what is expected of them."""

import json

import pytest
from reader import checks
from reader.mutations import CASES

from jupyter_nbextract import as_dict, extract
from jupyter_nbextract.notebook.images import sniff

EXPECTED = json.loads((CASES / "expected.json").read_bytes())


def test_every_case_has_an_expectation():
    assert {file.relative_to(CASES).as_posix() for file in CASES.rglob("*.ipynb")} == EXPECTED.keys()


@pytest.mark.parametrize("read", [extract, checks.streamed, checks.by_json])
@pytest.mark.parametrize("name", EXPECTED)
def test_case(name, read):
    expected, data = EXPECTED[name], (CASES / name).read_bytes()
    document = read(data, image_data=True)
    checks.check_sound(data, document)
    found = as_dict(document)
    assert found["status"] in expected["status"]
    codes = [warning["code"] for warning in found["warnings"] if warning["severity"] != "info"]
    if "warning" in expected:
        assert codes == [expected["warning"]]
    elif not name.startswith("damaged/"):
        assert codes == []
    for key in {"thumbnail", "metadata"} & expected.keys():
        assert (found[key] is None) if expected[key] is None else expected[key].items() <= found[key].items()
    assert [text for text in expected.get("text_has", []) if text not in found["text"]] == []
    assert [text for text in expected.get("text_lacks", []) if text in found["text"]] == []
    if "served_as" in expected:
        assert [sniff(image.data) for image in document.images] == [expected["served_as"]]


def test_the_corpus_agrees_with_nbsphinx(shared):
    for name, expected in json.loads((shared / "corpus-thumbnails.json").read_bytes()).items():
        found = as_dict(extract(shared / "corpus" / name))
        if expected["status"] in ("marked", "implicit"):
            wanted = {key: expected[key] for key in ("cell", "media_type", "sha256", "tooltip")}
            wanted["source"] = "marker" if expected["status"] == "marked" else "last"
            assert wanted.items() <= found["thumbnail"].items(), name
        elif expected["status"] != "unreadable":
            broken = any(warning["code"].startswith("marker-") for warning in found["warnings"])
            assert (found["thumbnail"], broken) == (None, expected["status"] == "broken"), name


def test_the_corpus_reads_alike_in_every_way(shared):
    for file in (shared / "corpus").rglob("*.ipynb"):
        data = file.read_bytes()
        checks.check_ways_agree(data, chunk_bytes=4099)
        checks.check_sound(data, extract(data))
