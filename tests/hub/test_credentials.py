import base64
from urllib.parse import quote

import pytest
from support.live import eventually
from support.opensearch import Proxy, self_signed

from jupyter_nbextract.service import search_jobs

USER, PASSWORD = "reader", "s3cret/pä:ss@密"


@pytest.fixture
def guarded(node, tmp_path):
    with Proxy(node, login=(USER, PASSWORD), tls=self_signed(tmp_path, "node")) as proxy:
        proxy.authority = str(tmp_path / "node.pem")
        yield proxy


def leaks(text, password):
    return "s3cret" in text or base64.b64encode(f"{USER}:{password}".encode()).decode() in text


def environment(**values):
    return {f"NBEXTRACT_OPENSEARCH_{name.upper()}": value for name, value in values.items()}


@pytest.mark.parametrize(("given_by", "password"), [("file", PASSWORD), ("environment", "s3cret but wrong")])
def test_a_server_uses_credentials_and_never_shows_them(hub, guarded, given_by, password):
    hub.publish({"shared/a.ipynb": "needle"})
    values = {"url": guarded.url, "username": USER, "password": password, "ca_certs": guarded.authority}
    if given_by == "environment":
        options = {"env": environment(**values), "args": ["--debug"]}
    else:
        config = hub.scratch / "config.py"
        config.write_text("".join(f"c.NbExtract.opensearch_{k} = {v!a}\n" for k, v in values.items()))
        options = {"args": [f"--config={config}", "--debug"]}
    with hub.server("", app="jupyterlab", **options) as server:
        answer = server.get("search", q="needle")
        if password == PASSWORD:
            assert server.paths("needle") == ["shared/a.ipynb"]
        else:
            [problem] = eventually(lambda: server.status()["problems"])
            assert problem["message"].endswith("Check the user name and the password.")
        assert not leaks(answer.text + server.get("status").text, password)
        assert not any(leaks(" ".join(worker.cmdline()), password) for worker in server.workers())
    assert [line for line in server.log.splitlines() if leaks(line, password)] == []


@pytest.mark.parametrize(("password", "code"), [(PASSWORD, 0), ("s3cret but wrong", 2)])
def test_the_writer_takes_credentials_in_the_url(hub, guarded, password, code):
    hub.save({"shared/a.ipynb": "needle"})
    url = guarded.url.replace("//", f"//{USER}:{quote(password, safe='')}@")
    result = hub.run("index", url=url, env=environment(ca_certs=guarded.authority))
    assert (result.returncode, hub.stored()) == (code, None if code else ["a.ipynb"])
    assert not leaks(result.stdout + result.stderr, password)


@pytest.mark.parametrize(
    "url", ["http://reader:s3cret@127.0.0.1:port", "http://reader:[s3cret]@127.0.0.1:port"]
)
def test_a_malformed_url_is_refused_without_being_quoted(hub, url):
    result = hub.run("index", url=url)
    assert result.returncode == 2
    assert "s3cret" not in result.stderr and "Traceback" not in result.stderr


def test_an_unknown_certificate_is_sent_nothing(hub, guarded):
    hub.publish({"shared/a.ipynb": "needle"})
    reader = hub.reader(guarded.url, opensearch_username=USER, opensearch_password=PASSWORD)
    assert "TLS" in search_jobs.probe(reader.settings)[1][0].message
    assert guarded.calls == []


def test_a_client_certificate(hub, tmp_path):
    hub.publish({"shared/a.ipynb": "needle"})
    tls, (certificate, key) = self_signed(tmp_path, "node"), self_signed(tmp_path, "client")
    with Proxy(hub.node, tls=tls, client_authority=certificate) as proxy:
        trust = {"opensearch_ca_certs": str(tls[0])}
        identity = {"opensearch_client_cert": str(certificate), "opensearch_client_key": str(key)}
        assert hub.reader(proxy.url, **trust, **identity).paths("needle") == ["shared/a.ipynb"]
        assert hub.reader(proxy.url, **trust).paths("needle") == []
