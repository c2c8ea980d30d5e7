from support.notebooks import code, dumps, notebook, write

from jupyter_nbextract.config.settings import Settings
from jupyter_nbextract.files import reading


def test_a_file_caught_in_the_middle_of_a_save_is_read_again(tmp_path, monkeypatch):
    whole = dumps(notebook(code("tide()")))
    file = write(tmp_path / "a.ipynb", whole[:40])
    # The save ends during the reader's pause, and however slow this machine is, it began a moment ago.
    monkeypatch.setattr(reading.time, "sleep", lambda seconds: file.write_bytes(whole))
    monkeypatch.setattr(reading, "_SAVING_SECONDS", 600)
    settings = Settings(root=str(tmp_path), index_dir="")
    assert reading.read_settled(settings, reading.NotebookFile("a.ipynb", "40:0:0")).text == "tide()"
