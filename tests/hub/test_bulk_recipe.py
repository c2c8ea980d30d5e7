"""The bulk recipe of docs/export.md, on a real node."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support.notebooks import markdown, notebook, write
from support.opensearch import ask

PAGE = (Path(__file__).parents[2] / "docs/export.md").read_text("utf-8")


@pytest.mark.parametrize("with_mapping", [True, False])
def test_a_first_title_like_a_date_loses_no_row_in_silence(hub, with_mapping):
    for number, title in enumerate(["2024-01-15", "Tides", "Waves"]):
        write(hub.folder / f"examples/{number}.ipynb", notebook(markdown(f"# {title}")))
    index = f"nbextract-{hub.name}-export"
    (recipe,) = (block for block in re.findall(r"(?s)```console\n(.*?)```", PAGE) if "/_bulk" in block)
    steps = re.findall(r"(?m)^\$ (.*\n(?:    .*\n)*)", recipe.replace("notebooks", index))
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "OPENSEARCH_URL": hub.node, "PATH": path, "no_proxy": "127.0.0.1"}
    script = "".join(steps if with_mapping else steps[1:])
    result = subprocess.run(
        ["bash", "-ec", script], cwd=hub.folder, env=environment, capture_output=True, text=True
    )
    if with_mapping:
        ask("POST", f"{hub.node}/{index}/_refresh")
        assert (result.returncode, ask("GET", f"{hub.node}/{index}/_count").json()["count"]) == (0, 3)
    else:
        assert result.returncode == 1 and "failed to parse field [dc:title]" in result.stderr
