"""A click on a notebook that is a text file, with Jupytext on the server and without."""

import os

import pytest
from browser.conftest import for_both_apps
from playwright.sync_api import expect
from support.notebooks import PYTHON, code, notebook, write
from support.text_notebooks import SAMPLES

FILLER = "".join(f"# %%\nstep = {number}\n\n" for number in range(40))


def populate(root):
    write(root / "dredging.py", f"{FILLER}# %% [markdown]\n# Mind the silt here.\n\n{FILLER}".encode())
    write(root / "tides.py", SAMPLES["databricks.py"].encode())
    write(root / "app.py", SAMPLES["marimo.py"].replace("water", "surge").encode())
    paired = {**PYTHON, "jupytext": {"formats": "ipynb,py:percent"}}
    os.utime(write(root / "winch.ipynb", notebook(code("haul()"), metadata=paired)), (1000, 1000))
    write(root / "winch.py", b"# %%\nbelay()\n\n# %%\nhaul()\n")


@pytest.fixture(scope="module", params=[True, False], ids=["jupytext", "alone"])
def has_jupytext(request):
    return request.param


@pytest.fixture(scope="module")
def server(serve, user_settings, has_jupytext):
    extension = f"--ServerApp.jpserver_extensions=jupyterlab_jupytext={has_jupytext}"
    with serve(args=[*for_both_apps(user_settings_dir=user_settings), extension]) as server:
        server.wait_idle()
        yield server


def test_a_click_lands_on_the_match(ui, has_jupytext):
    ui.open_gallery()
    expect(ui.card("dredging.py")).to_contain_text("Percent script")
    expect(ui.card("tides.py")).to_contain_text("Databricks")

    def follow(query, place):
        ui.find(query)
        opened = ui.follow(ui.rows.filter(has_text=query).filter(has_text=place).click)
        opened.expect_selection(query, query)
        return opened.page.evaluate(
            """() => {
              const { context, content } = jupyterapp.shell.currentWidget;
              const line = content.editor?.getCursorPosition().line;
              return [context.path, content.editor ? `line ${line + 1}` : `cell ${content.activeCellIndex}`];
            }"""
        )

    assert follow("silt", "Line 122") == ["dredging.py", "cell 40" if has_jupytext else "line 122"]
    if ui.is_notebook:
        return  # The rest is decided alike in both apps, and each new tab takes seconds.
    twin = ["winch.ipynb", "cell 0"] if has_jupytext else ["winch.py", "line 2"]
    assert follow("belay", "Line 2 of winch.py") == twin
    assert follow("water", "Line 5") == ["tides.py", "line 5"]
    assert follow("surge", "Line 12") == ["app.py", "line 12"]
