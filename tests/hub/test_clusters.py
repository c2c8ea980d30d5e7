"""Clusters as their administrators set them up."""

import fcntl
import re

import pytest
from support.opensearch import ask

from jupyter_nbextract.errors import IndexUnavailable

STRICT = {
    "search.allow_expensive_queries": False,
    "cluster.routing.allocation.awareness.balance": True,
    "cluster.routing.allocation.awareness.attributes": "zone",
    "cluster.routing.allocation.awareness.force.zone.values": "a,b,c",
}


@pytest.fixture
def strict(node, cluster_lock):
    fcntl.flock(cluster_lock, fcntl.LOCK_EX)
    ask("PUT", f"{node}/_cluster/settings", json={"transient": STRICT}).raise_for_status()
    yield
    ask("PUT", f"{node}/_cluster/settings", json={"transient": dict.fromkeys(STRICT)}).raise_for_status()


def test_three_zones_and_no_expensive_queries(hub, strict):
    hub.publish(
        {f"shared/{path}.ipynb": "needle" for path in ("top", "sea/tides", "sea/deep/trench", "sea0")}
    )
    reader = hub.reader()
    assert reader.names("needle", folder="shared/sea") == {"tides", "trench"}
    assert reader.names("needle", folder="shared/sea", recursive=False) == {"tides"}
    assert reader.names("path:DEEP/tr") == reader.names("path:ch") == {"trench"}
    assert hub.writer().refresh() == []


def test_the_writer_asks_only_for_its_own_indexes(hub, proxy):
    """The security plugin takes a call that names no index for one on every index."""
    hub.publish({"shared/a.ipynb": "needle"}, url=proxy.url)
    own = re.compile(rf"(/_cluster/health)?/nbextract-{hub.name}\b")
    assert [call.path for call in proxy.calls if not own.match(call.path)] == []


def test_a_refusal_carries_the_clusters_reason(hub):
    hub.publish({"shared/a.ipynb": "needle"})
    ask(
        "PUT", f"{hub.node}/nbextract-{hub.name}/_settings", json={"index.blocks.write": True}
    ).raise_for_status()
    with pytest.raises(IndexUnavailable, match=r"It says: cluster_block_exception: .*index write"):
        hub.publish({"shared/b.ipynb": "needle"})
    ask(
        "PUT",
        f"{hub.node}/nbextract-{hub.name}/_settings",
        json={"index.max_result_window": 1, "index.blocks.write": False},
    )
    assert "Result window is too large" in hub.run("search", "needle").stderr


def test_a_reason_holds_no_credentials(hub, proxy):
    proxy.interfere = lambda call: (
        403,
        {"error": {"type": "security_exception", "reason": "not for ada:s3cret"}},
    )
    result = hub.run("index", url=proxy.url.replace("//", "//ada:s3cret@"))
    assert result.stderr.endswith("It says: security_exception: not for ***:***\n")
