"""The main journey in a second browser."""

from browser.conftest import cannot_run, for_both_apps
from browser.firefox import ENTER, MISSING, find_firefox, launch
from browser.samples import roc_notebook
from support.live import LiveServer
from support.notebooks import write


def test_the_gallery_shows_a_thumbnail_and_search_selects_a_match(tmp_path, tmp_path_factory):
    executable = find_firefox() or cannot_run(MISSING)
    write(tmp_path / "roc.ipynb", roc_notebook())
    args = for_both_apps(expose_app_in_browser=True, notebook_starts_kernel=False)
    with (
        LiveServer(tmp_path, tmp_path_factory.mktemp("server"), app="jupyterlab", args=args) as server,
        launch(executable, tmp_path_factory.mktemp("profile")) as firefox,
    ):
        firefox.visit(f"{server.url}lab?token={server.token}")
        firefox.wait_for("document.activeElement.closest('.jp-Launcher')")
        firefox.evaluate(
            "jupyterapp.restored.then(() => void jupyterapp.commands.execute('nbextract:open-gallery'))"
        )
        firefox.wait_for("document.querySelector('.nbx-Card img')?.naturalWidth")

        firefox.evaluate("jupyterapp.commands.execute('nbextract:search')")
        firefox.wait_for("document.activeElement.matches('#nbextract-search input')")
        firefox.type("roc_curve" + ENTER)
        firefox.wait_for(
            "getSelection().toString() === 'roc_curve' && document.activeElement.closest('.jp-Cell')"
        )
        source = firefox.evaluate(
            "jupyterapp.shell.currentWidget.content.activeCell.model.sharedModel.source"
        )
        assert source == "fpr, tpr, _ = roc_curve(truth, scores)"
