import os
import signal
from pathlib import Path

import pytest
from hypothesis import settings

pytest_plugins = ["pytest_jupyter.jupyter_server"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A background job ignores Ctrl-C, and so would the commands that the tests start and then interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def shared():
    """The folder with `corpus/`, other people's notebooks, which is not part of the project."""
    if not (folder := os.environ.get("NBEXTRACT_SHARED")):
        pytest.skip("NBEXTRACT_SHARED does not name the folder that holds the corpus")
    return Path(folder)


@pytest.fixture
def nbextract_config():
    """Override this to change `c.NbExtract` in the pytest-jupyter server."""
    return {}


@pytest.fixture
def jp_server_config(tmp_path, nbextract_config):
    return {
        "ServerApp": {"jpserver_extensions": {"jupyter_nbextract": True}},
        "NbExtract": {"index_dir": str(tmp_path / "index"), **nbextract_config},
    }
