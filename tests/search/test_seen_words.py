"""Small notebooks in which the screen differs from the file, and what must find each."""

import json
import unicodedata
from pathlib import Path

import pytest
from support.notebooks import code, notebook, stream

CASES = Path(__file__).with_name("seen")
EXPECTED = json.loads((CASES / "expected.json").read_bytes())


@pytest.fixture(scope="module")
def library(new_library):
    # Named as macOS would, whatever git has made of the name.
    files = {unicodedata.normalize("NFD", f"words/{f.name}"): f.read_bytes() for f in CASES.glob("words/*")}
    log = "starting up\n" + "step ok\n" * 360_000 + "final score 0.9931\n"
    bar = "".join(f"\r{step:5}/30000 [{'=' * 30}] - ETA 4s" for step in range(30_000))
    bar += "\r30000/30000 - val_loss 0.0417 and all is done, so this line is long\nsaved best.keras\n"
    # These two are too large to keep as files.
    for name, text in ("long-log", log), ("progress-bar", bar):
        files[f"words/{name}.ipynb"] = notebook(code("show()", stream(text)))
    return new_library(files)


@pytest.mark.parametrize("path", EXPECTED)
def test_a_case(library, path):
    expected = EXPECTED[path]
    (result,) = (each for each in library.search()["results"] if each["path"] == path)
    assert [q for q in expected.get("finds", []) if path not in library.paths(q)] == []
    assert [q for q in expected.get("misses", []) if path in library.paths(q)] == []
    assert expected.get("metadata", {}).items() <= result["metadata"].items()
