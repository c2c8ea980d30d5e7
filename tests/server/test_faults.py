import os
import shutil
import sqlite3
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import psutil
import pytest
from support.live import LiveServer, eventually
from support.notebooks import code, display, dumps, notebook, png, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these faults are made with Linux's tools")

TIDES = notebook(code("tide()", display(png())))
# Root may read and write anything, unless it gives that up.
AS_A_USER = (
    ["setpriv", "--bounding-set=-dac_override,-dac_read_search"]
    if os.name == "posix" and not os.geteuid()
    else []
)

# Loaded by every Python process of the server. It makes opening certain files fatal, or endless.
SABOTAGE = """
import os, sys, time
def hook(event, arguments):
    name = arguments[0] if event == "open" and isinstance(arguments[0], str) else ""
    if name.endswith(("poison.ipynb", "stall.ipynb")):
        with open(os.environ["OPENINGS"], "a") as log:
            print(os.getpid(), file=log)
        if name.endswith("poison.ipynb"):
            os.kill(os.getpid(), 9)
        while os.path.exists(os.environ["OPENINGS"] + ".hold"):
            time.sleep(0.02)
sys.addaudithook(hook)
"""


class Sabotage:
    def __init__(self, folder):
        write(folder / "sitecustomize.py", SABOTAGE.encode())
        self._log, self.hold = write(folder / "openings", b""), write(folder / "openings.hold", b"")
        self.env = {"PYTHONPATH": str(folder), "OPENINGS": str(self._log)}

    def openers(self):
        return list(map(int, self._log.read_text().split()))


@pytest.fixture
def sabotage(tmp_path):
    sabotage = Sabotage(tmp_path / "sabotage")
    yield sabotage
    sabotage.hold.unlink(missing_ok=True)


@pytest.fixture
def root(tmp_path):
    for number in range(20):
        write(tmp_path / f"root/{number}.ipynb", TIDES)
    return tmp_path / "root"


def gone(processes):
    def is_gone(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() == psutil.STATUS_ZOMBIE
        return True

    return eventually(lambda: all(map(is_gone, processes)))


def test_a_worker_killed_mid_parse_loses_nothing(root, tmp_path, sabotage):
    write(root / "stall.ipynb", TIDES)
    with LiveServer(root, tmp_path, env=sabotage.env) as server:
        (victim,) = eventually(sabotage.openers)
        # Meanwhile a user's requests do not wait behind it.
        assert server.get("thumbnail/0.ipynb").content == png()
        assert server.get("search", q="tide").json()["indexing"]
        os.kill(victim, 9)
        sabotage.hold.unlink()
        assert server.wait_idle()["failed"] == 0
        assert len(server.paths("tide")) == 21


def test_a_file_that_always_kills_its_worker_is_reported_once(root, tmp_path, sabotage):
    write(root / "poison.ipynb", TIDES)
    with LiveServer(root, tmp_path, env=sabotage.env) as server:
        status = server.wait_idle()
        assert (status["indexed"], status["failed"]) == (21, 1)
        (result,) = server.get("search", q="has:warning").json()["results"]
        assert (result["path"], result["warnings"][0]["code"]) == ("poison.ipynb", "crashed")
        attempts = sabotage.openers()
        server.request("POST", "reindex")
        server.wait_idle()
        assert sabotage.openers() == attempts
        assert server.log.count("Could not index") == 1
        assert server.get("document/poison.ipynb").json()["warnings"][0]["code"] == "crashed"


def test_a_server_killed_mid_index_resumes_and_leaves_no_worker(root, tmp_path, sabotage):
    write(root / "stall.ipynb", TIDES)
    with LiveServer(root, tmp_path, env=sabotage.env) as server:
        eventually(lambda: sabotage.openers() and server.status()["indexed"])
        workers = server.workers()
        server.process.kill()
        assert gone(workers)
    with LiveServer(root, tmp_path) as server:
        server.wait_idle()
        assert len(server.paths("tide")) == 21


def test_shutdown_does_not_wait_for_work(root, tmp_path, sabotage):
    write(root / "stall.ipynb", TIDES)
    with LiveServer(root, tmp_path, env=sabotage.env) as server:
        eventually(sabotage.openers)
        server.paths("tide")
        workers = server.workers()
        server.process.terminate()
        assert server.process.wait(30) == 0
        assert not any(worker.is_running() for worker in workers)
    assert "Traceback" not in server.log


def overwrite(file):
    file.write_bytes(b"not a database" * 1000)


def scramble(file):
    with file.open("r+b") as stored:
        stored.seek(8192)
        stored.write(b"\xff" * (file.stat().st_size - 8192))


def renumber(file):
    with closing(sqlite3.connect(file)) as database:
        database.execute("PRAGMA user_version = 999")


def test_a_corrupt_deleted_or_other_version_index_is_rebuilt(root, tmp_path):
    def whole(server):
        response = server.get("search", q="tide")
        assert response.status_code == 200
        answer = response.json()
        assert answer["indexing"] or answer["total"] == 20
        return answer["total"] == 20 and not answer["indexing"]

    with LiveServer(root, tmp_path) as server:
        server.wait_idle()
        (file,) = server.index_dir.glob("*.sqlite")
        for harm in overwrite, scramble, renumber, lambda file: shutil.rmtree(file.parent):
            # Until no job has the file open, so that the harm is to all of the index.
            eventually(lambda: len(list(server.index_dir.iterdir())) == 1)
            harm(file)
            assert eventually(lambda: whole(server))
    scramble(file)
    with LiveServer(root, tmp_path) as server:
        assert server.wait_idle()["indexed"] == 20


def test_a_search_overtaken_by_a_rebuild_does_not_claim_to_be_complete(root, tmp_path, sabotage):
    with LiveServer(root, tmp_path, env=sabotage.env) as server, ThreadPoolExecutor() as background:
        before = server.wait_idle()["revision"].partition("-")[0]
        indexers = server.workers()
        server.paths("tide")
        (searcher,) = set(server.workers()) - set(indexers)
        searcher.suspend()
        try:
            answer = background.submit(server.get, "search", q="tide")
            time.sleep(0.3)
            shutil.rmtree(server.index_dir)
            write(root / "stall.ipynb", TIDES)
            eventually(lambda: sabotage.openers() and not server.status()["revision"].startswith(before))
        finally:
            searcher.resume()
        assert answer.result().json()["indexing"]


def assert_only_search_is_down(server, cause):
    (problem,) = server.wait_idle()["problems"]
    assert cause in problem["message"]
    refusal = server.get("search", q="tide")
    assert (refusal.status_code, refusal.json()["message"]) == (503, problem["message"])
    assert server.get("document/0.ipynb").json()["text"] == "tide()"
    assert server.get("thumbnail/0.ipynb", size=20).headers["Content-Type"] == "image/webp"


def test_a_read_only_cache_folder(root, tmp_path):
    (tmp_path / "index").mkdir(mode=0o500)
    with LiveServer(root, tmp_path, prefix=AS_A_USER) as server:
        assert_only_search_is_down(server, "Permission denied")
        server.index_dir.chmod(0o700)
        assert eventually(lambda: server.get("search", q="tide").json().get("total") == 20)


def test_a_full_cache_folder(root, tmp_path):
    (index := tmp_path / "index").mkdir()
    prefix = ["unshare", "-Urm", "sh", "-c", f'mount -t tmpfs -o size=32k none "{index}" && exec "$@"', "sh"]
    if not shutil.which("unshare") or subprocess.run([*prefix, "true"]).returncode:
        pytest.skip("user namespaces are not allowed here")
    with LiveServer(root, tmp_path, prefix=prefix) as server:
        assert_only_search_is_down(server, "disk is full")


def test_odd_entries_stop_nothing(root, tmp_path):
    write(root / "locked.ipynb", TIDES).chmod(0)
    write(root / "closed/a.ipynb", TIDES).parent.chmod(0)
    write(root / os.fsdecode(b"latin-\xe9.ipynb"), TIDES)
    write(root / os.fsdecode(b"latin-\xe9/a.ipynb"), TIDES)
    write(tmp_path / "elsewhere/linked.ipynb", TIDES)
    os.mkfifo(root / "pipe.ipynb")
    (root / "folder.ipynb").mkdir()
    links = {
        "loop": ".",
        "up": "..",
        "self.ipynb": "self.ipynb",
        "dangling.ipynb": "none",
        "out": "../elsewhere",
    }
    for name, target in links.items():
        (root / name).symlink_to(target)
    (tmp_path / "elsewhere/back").symlink_to(root)
    with LiveServer(root, tmp_path, prefix=AS_A_USER) as server:
        status = server.wait_idle()
        assert (status["indexed"], status["failed"]) == (22, 1)
        assert {"closed", "pipe.ipynb", "latin-\ufffd.ipynb"} <= {
            entry["path"] for entry in status["skipped"]
        }
        assert server.paths("linked") == ["out/linked.ipynb"]
        assert server.get("document/locked.ipynb").json()["warnings"][0]["code"] == "unreadable"
        write(root / os.fsdecode(b"later-\xe9.ipynb"), TIDES)
        (root / "locked.ipynb").chmod(0o644)
        assert eventually(lambda: server.paths("tide locked") == ["locked.ipynb"])
    (root / "closed").chmod(0o700)


def test_a_file_caught_in_the_middle_of_a_save_is_read_again(root, tmp_path, sabotage):
    sabotage.hold.unlink()
    whole = dumps(TIDES)
    with LiveServer(root, tmp_path, env=sabotage.env, args=["--NbExtract.exclude=saving"]) as server:
        server.get("document/0.ipynb")
        file = write(root / "saving/stall.ipynb", whole[:100])

        def finish_saving():
            eventually(sabotage.openers, pause=0.005)
            time.sleep(0.03)
            file.write_bytes(whole)

        saver = threading.Thread(target=finish_saving)
        saver.start()
        assert server.get("document/saving/stall.ipynb").json()["status"] == "success"
        saver.join()
