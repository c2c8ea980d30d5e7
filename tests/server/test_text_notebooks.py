"""Text notebooks on a running server."""

import json

import pytest
from support import managers
from support.notebooks import code, dumps, notebook, write
from support.text_notebooks import PAIRED, SAMPLES

MARIMO = SAMPLES["marimo.py"].encode()
WINCH = dumps(notebook(code("winch()")))
TWIN = (PAIRED.format("ipynb,unlisted//py") + "# %%\nwinch()\nbelay()\n").encode()


@pytest.fixture
def server_settings():
    return {}


@pytest.fixture
def jp_server_config(jp_server_config, server_settings):
    jp_server_config["ServerApp"] |= server_settings
    jp_server_config["NbExtract"]["scan_interval"] = 0.1
    return jp_server_config


async def sent(api, *route, method, **params):
    response = await api.fetch(
        "nbextract", *route, method=method, body=MARIMO, params=params, raise_error=False
    )
    return response.code, response.body and json.loads(response.body)


async def test_changes_on_disk_are_followed(api, jp_root_dir):
    await api.settled()
    write(jp_root_dir / "app.py", MARIMO)
    await api.until("gauge", ["app.py"])
    document = await api.get("document/app.py")
    assert (document["media_type"], document["metadata"]["format"]) == ("text/x-python", "marimo")
    assert (await sent(api, "parse", method="POST", name="a.py"))[1]["text"] == document["text"]
    assert (await sent(api, "parse", method="POST"))[1]["status"] == "failed"
    named = {"Content-Disposition": "attachment; filename=a.py"}
    tika = await api.fetch(
        "nbextract", "tika", "tika", method="PUT", body=MARIMO, headers=named, raise_error=False
    )
    assert tika.code == 415

    write(jp_root_dir / "notebooks/a.ipynb", WINCH)
    write(jp_root_dir / "scripts/a.py", b"# %%\nwinch()\n")
    await api.until("winch", ["notebooks/a.ipynb", "scripts/a.py"])
    write(jp_root_dir / ".jupytext.toml", b'formats = "notebooks///ipynb,scripts///py"')
    await api.until("winch", ["notebooks/a.ipynb"])
    write(jp_root_dir / "scripts/a.py", b"# %%\nwinch()\nbelay()\n")
    await api.until("belay", ["notebooks/a.ipynb"])
    assert (await api.get("document/notebooks/a.ipynb"))["text"] == "winch()"
    (jp_root_dir / ".jupytext.toml").unlink()
    await api.until("belay", ["scripts/a.py"])


@pytest.mark.parametrize("nbextract_config", [{"text_notebooks": False}])
async def test_the_setting_turns_it_all_off(api, jp_root_dir):
    for path, data in ("app.py", MARIMO), ("a.ipynb", WINCH), ("unlisted/a.py", TWIN):
        write(jp_root_dir / path, data)
    await api.settled()
    assert (await api.paths(), await api.paths("belay")) == (["a.ipynb"], [])
    for document in (
        await api.get("document/app.py"),
        (await sent(api, "parse", method="POST", name="a.py"))[1],
    ):
        assert document["warnings"][0]["code"] == "not-notebook"


@pytest.mark.parametrize("server_settings", [{"contents_manager_class": managers.AsyncMemoryManager}])
async def test_a_manager_with_no_disk(api, jp_serverapp):
    for path, data in ("app.py", MARIMO), ("plain.py", b"gauge"), ("a.ipynb", WINCH), ("unlisted/a.py", TWIN):
        jp_serverapp.contents_manager.put(path, data)
    await api.settled()
    assert (await api.paths("gauge"), await api.paths("belay")) == (["app.py"], ["a.ipynb"])
    assert (await api.get("document/app.py"))["metadata"]["title"] == "Tide table"


@pytest.mark.parametrize(
    "server_settings",
    [{"contents_manager_class": managers.GuardedFileManager}, {"authorizer_class": managers.PathAuthorizer}],
)
async def test_a_twin_that_may_be_kept_from_the_user_lends_no_words(api, jp_root_dir):
    write(jp_root_dir / "a.ipynb", WINCH)
    write(jp_root_dir / "unlisted/a.py", TWIN)
    await api.settled()
    assert (await api.paths("winch"), await api.paths("belay")) == (["a.ipynb"], [])
