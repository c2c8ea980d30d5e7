"""The PyPI clients `tika` and `tika-client`, unmodified."""

import json
import os
import subprocess
import sys

import pytest
from support.notebooks import write
from tika_client import HttpStatusError, TikaClient

NOTEBOOK = "application/x-ipynb+json"

# `tika` reads its endpoint once, on import, so it gets a process of its own.
TIKA_SCRIPT = """
import json, sys
from tika import config, detector, parser, unpack

file, token = sys.argv[1:]
data = open(file, "rb").read()
unpacked = unpack.from_file(file)
unpacked["attachments"] = {name: image.hex() for name, image in unpacked["attachments"].items()}
bare = parser.ServerEndpoint.replace(f"tika:{token}@", "")
print(json.dumps({
    "file": parser.from_file(file),
    "xml": parser.from_file(file, xmlContent=True),
    "meta": parser.from_file(file, service="meta"),
    "text": parser.from_file(file, service="text"),
    "buffer": parser.from_buffer(data),
    "header": parser.from_buffer(data, bare, headers={"Authorization": f"token {token}"}),
    "stranger": parser.from_buffer(data, bare),
    "other": parser.from_buffer(b"%PDF-1.7"),
    "unpacked": unpacked,
    "types": [detector.from_file(file), detector.from_buffer(data)],
    "supported": json.loads(config.getParsers())["supportedTypes"] + list(json.loads(config.getMimeTypes())),
}))
"""


def endpoint(server, password=None):
    return server.url.replace("//", f"//tika:{password or server.token}@") + "nbextract/tika"


def test_tika(server, sample, tmp_path):
    file = write(tmp_path / "l'été 潮.ipynb", sample.data)
    settings = {"TIKA_CLIENT_ONLY": "1", "TIKA_SERVER_ENDPOINT": endpoint(server), "TIKA_LOG_FILE": ""}
    command = [sys.executable, "-c", TIKA_SCRIPT, file, server.token]
    found = json.loads(subprocess.check_output(command, env=os.environ | settings))
    assert [found[way]["content"] for way in ("file", "text", "buffer", "header", "unpacked")] == [
        sample.text
    ] * 5
    assert found["file"]["metadata"]["resourceName"] == [file.name, *sample.images]
    assert found["file"]["metadata"]["embeddedResourceType"] == ["INLINE", "THUMBNAIL", "INLINE"]
    assert "<pre>plot(level)</pre>" in found["xml"]["content"]
    assert found["meta"]["metadata"]["dc:creator"] == ["First Author", "Second Author"]
    assert found["unpacked"]["metadata"] == found["meta"]["metadata"]
    assert found["unpacked"]["attachments"] == {name: image.hex() for name, image in sample.images.items()}
    assert found["types"] == found["supported"] == [NOTEBOOK] * 2
    assert found["other"] == {"status": 415, "metadata": None, "content": None}
    assert found["stranger"] == {"status": 403, "metadata": None, "content": None}


@pytest.mark.parametrize("compress", [False, True])
def test_tika_client(server, sample, tmp_path, compress):
    file = write(tmp_path / "潮.ipynb", sample.data)
    with TikaClient(endpoint(server), compress=compress) as client:
        found = client.metadata.from_file(file)
        assert (found.type, found.title, found.content_length) == (NOTEBOOK, "Tide gauge", len(sample.data))
        assert found.data["resourceName"] == file.name
        assert client.tika.as_text.from_file(file).content == sample.text
        assert client.tika.as_text.from_buffer(sample.data).content == sample.text
        assert "<pre>sketch()</pre>" in client.tika.as_html.from_file(file).content
        assert "<pre>sketch()</pre>" in client.tika.as_html.from_buffer(sample.data.decode()).content
        for resource in client.rmeta.as_text, client.rmeta.as_html:
            types = [each.type for each in resource.from_file(file)]
            assert types == [NOTEBOOK, "image/png", "image/png", "image/svg+xml"]


@pytest.mark.parametrize(("password", "status"), [(None, 415), ("wrong", 403)])
def test_tika_client_raises_for_a_refusal(server, password, status):
    with TikaClient(endpoint(server, password)) as client, pytest.raises(HttpStatusError) as raised:
        client.tika.as_text.from_buffer("plain words")
    assert raised.value.response.status_code == status
