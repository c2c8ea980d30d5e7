"""POST parse: what it answers."""

import base64
import gzip
import hashlib
import select
import socket

import pytest
from support.notebooks import code, dumps, notebook, stream, write


def parse(server, body, headers=None, **params):
    return server.request("POST", "parse", data=body, headers=headers, params=params)


@pytest.mark.parametrize("format", ["text", "html", "xml", "none"])
def test_the_reply_is_the_document_of_the_same_file(server, sample, format):
    write(server.root / "same.ipynb", sample.data)
    stored = server.get("document/same.ipynb", format=format).json()
    sent = parse(server, sample.data, format=format, name="same.ipynb").json()
    if format in ("html", "xml"):
        lines = stored["text"].splitlines(keepends=True)
        stored["text"] = "".join(line for line in lines if "dcterms:modified" not in line)
    assert sent == {**stored, "path": None, "origin": {**stored["origin"], "modified": None}}


@pytest.mark.parametrize(
    "content_type",
    [None, "application/json", "application/x-www-form-urlencoded", "multipart/form-data; boundary=x"],
)
def test_the_body_is_the_exact_bytes_under_any_content_type(server, sample, content_type):
    document = parse(server, sample.data, {"Content-Type": content_type}).json()
    assert document["text"] == sample.text
    assert document["origin"]["sha256"] == hashlib.sha256(sample.data).hexdigest()


@pytest.mark.parametrize("key", ["", " a b ", "../../x", "007", "潮\n\t\0&=+%2F", "x" * 5000])
def test_the_id_is_echoed_verbatim(server, sample, key):
    assert parse(server, sample.data, id=key).json()["id"] == key


def test_the_same_bytes_keep_each_provenance_and_no_uri_is_fetched(server, sample):
    with socket.create_server(("127.0.0.1", 0)) as site:
        for mirror, truncated in ("a", True), ("b", False):
            url = f"http://127.0.0.1:{site.getsockname()[1]}/{mirror}"
            claims = {"name": mirror, "source_uri": url, "effective_uri": f"{url}?x=1", "base_uri": f"{url}/"}
            assert parse(server, sample.data, truncated=truncated, **claims).json()["origin"] == {
                **claims,
                "truncated": truncated,
                "size": len(sample.data),
                "sha256": hashlib.sha256(sample.data).hexdigest(),
                "modified": None,
            }
        assert select.select([site], [], [], 0)[0] == []


def test_a_cut_payload_gives_its_first_cells(server, sample):
    document = parse(server, sample.cut, truncated="true").json()
    assert (document["status"], document["warnings"][0]["code"]) == ("partial", "truncated")
    assert document["text"] == sample.text.partition("\n\nplot")[0]


def test_a_cut_gzip_payload_gives_its_first_cells(server):
    packed = gzip.compress(dumps(notebook(*(code(f"step_{n * n}") for n in range(2000)))))
    document = parse(server, packed[: len(packed) // 2], {"Content-Encoding": "gzip"}).json()
    assert document["status"] == "partial"
    assert document["text"].startswith("step_0\n\nstep_1\n\nstep_4")


def test_what_is_no_notebook_is_a_failed_document(server):
    reply = parse(server, b"%PDF-1.7")
    assert (reply.status_code, reply.json()["status"]) == (200, "failed")
    assert reply.json()["warnings"][0]["code"] == "not-notebook"


def test_images_come_inline_only_when_asked_for(server, sample):
    images = parse(server, sample.data, images="inline").json()["images"]
    assert [base64.b64decode(image["data"]) for image in images] == list(sample.images.values())
    assert ["data" in image for image in parse(server, sample.data).json()["images"]] == [False] * 3


def test_sha256_is_checked_after_gzip_is_undone(server, sample):
    digest, packed = hashlib.sha256(sample.data).hexdigest(), gzip.compress(sample.data)
    assert parse(server, packed, {"Content-Encoding": "gzip"}, sha256=digest.upper()).status_code == 200
    reply = parse(server, sample.data + b"\n", sha256=digest)
    assert (reply.status_code, reply.json()["reason"]) == (400, "sha256-mismatch")


@pytest.mark.parametrize(
    ("body", "encoding", "status", "reason"),
    [
        (b"", None, 400, "empty"),
        (gzip.compress(b"", mtime=0), "gzip", 400, "empty"),
        (b"{}", "gzip", 400, "bad-gzip"),
        (b"\x1f\x8b\x08", "gzip", 400, "bad-gzip"),
        (b"{}", "br", 415, "bad-encoding"),
    ],
)
def test_a_bad_body_is_refused(server, body, encoding, status, reason):
    reply = parse(server, body, {"Content-Encoding": encoding})
    assert (reply.status_code, reply.json()["reason"]) == (status, reason)


@pytest.mark.parametrize(
    ("name", "value"),
    [("format", "pdf"), ("images", "yes"), ("truncated", "maybe")]
    + [("timeout", value) for value in ("0", "-1", "nan", "inf", "soon")],
)
def test_a_bad_argument_is_named_even_to_a_client_that_is_still_sending(server, name, value):
    reply = parse(server, b" " * 4_000_000, **{name: value})
    assert (reply.status_code, reply.json()["reason"]) == (400, "bad-argument")
    assert name in reply.json()["message"]


def test_another_verb_is_405(server, sample):
    assert server.request("PUT", "parse", data=sample.data, params={"format": "pdf"}).status_code == 405


def test_a_large_reply_arrives_whole(server):
    cells = [code("", stream(f"{n}" * 900_000)) for n in range(4)]
    text = parse(server, dumps(notebook(*cells))).json()["text"]
    assert text == "\n\n".join(f"{n}" * 900_000 for n in range(4))


def test_nothing_is_kept_or_indexed(server):
    assert parse(server, dumps(notebook(code("onlyinupload"))), name="kept.ipynb").status_code == 200
    server.request("POST", "reindex")
    server.wait_idle()
    assert server.paths("onlyinupload") == []
    files = [file for top in (server.root, server.home) for file in top.rglob("*") if file.is_file()]
    assert [file for file in files if b"onlyinupload" in file.read_bytes()] == []
