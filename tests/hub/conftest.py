"""These tests need a node: see .ci/opensearch."""

import fcntl
import os
import subprocess
import sys
import tempfile
import uuid
from dataclasses import replace
from pathlib import Path

import pytest
from support.library import Library
from support.live import LiveServer, isolated_environment
from support.notebooks import code, notebook, write
from support.opensearch import Proxy, ask

from jupyter_nbextract.config.options import Options
from jupyter_nbextract.config.settings import Cluster, Settings
from jupyter_nbextract.indexing import jobs


@pytest.fixture(scope="session")
def node():
    if not (url := os.environ.get("NBEXTRACT_TEST_OPENSEARCH")):
        pytest.skip("NBEXTRACT_TEST_OPENSEARCH does not name an OpenSearch node")
    return url


class Hub:
    """A user's home, with a shared folder mounted at `shared`, and a name for its collection."""

    def __init__(self, node, scratch):
        self.node, self.scratch = node, scratch
        self.name = f"test-{uuid.uuid4().hex}"
        self.home = scratch / "home"
        self.folder = self.home / "shared"
        self.folder.mkdir(parents=True)

    def save(self, sources):
        """Notebooks of one cell, by their path in the home."""
        for path, source in sources.items():
            write(self.home / path, notebook(code(source)))

    def command(self, *arguments, url=None, env=None):
        """Popen's arguments for a command on the collection."""
        target = [self.folder, "--opensearch-url", url or self.node, "--collection", self.name]
        return {
            "args": [sys.executable, "-m", "jupyter_nbextract.cli", *arguments, *target],
            "env": {**isolated_environment(self.scratch), **(env or {})},
            "text": True,
        }

    def run(self, *arguments, **options):
        return subprocess.run(**self.command(*arguments, **options), capture_output=True)

    def writer(self, url=None, **changes):
        """In this process, which is quicker than the command."""
        settings = Settings(root=str(self.folder), index_dir=str(self.scratch / "index"), writes=self.name)
        return Library(replace(settings, cluster=Cluster(url=url or self.node), **changes))

    def publish(self, sources=(), **changes):
        self.save(dict(sources))
        writer = self.writer(**changes)
        writer.refresh()
        jobs.publish(writer.settings)

    def reader(self, url=None, collections=None, **options):
        options = Options(
            opensearch_url=url or self.node,
            opensearch_collections=collections or {"shared": self.name},
            index_dir=str(self.scratch / "index"),
            **options,
        )
        return Library(options.workspace_settings(str(self.home))).save({})

    def stored(self):
        """The paths in the collection, whether or not they are on disk."""
        request = {"query": {"exists": {"field": "path"}}, "sort": ["path"], "size": 1000}
        reply = ask("POST", f"{self.node}/nbextract-{self.name}/_search", json=request).json()
        return [hit["sort"][0] for hit in reply["hits"]["hits"]] if "hits" in reply else None

    def server(self, url=None, args=(), **options):
        attach = [f"--NbExtract.opensearch_collections=shared={self.name}"]
        if url != "":
            attach.append(f"--NbExtract.opensearch_url={url or self.node}")
        return LiveServer(self.home, self.scratch, args=[*attach, *args], **options)


@pytest.fixture
def cluster_lock(node):
    """Tests that run side by side share the node. One that changes its settings takes this for itself."""
    with open(Path(tempfile.gettempdir(), f"nbextract-node-{node.rpartition(':')[2]}.lock"), "w") as file:
        fcntl.flock(file, fcntl.LOCK_SH)
        yield file


@pytest.fixture
def hub(node, cluster_lock, tmp_path):
    hub = Hub(node, tmp_path)
    yield hub
    ask("DELETE", f"{node}/nbextract-{hub.name}*")


@pytest.fixture
def proxy(node):
    with Proxy(node) as proxy:
        yield proxy
