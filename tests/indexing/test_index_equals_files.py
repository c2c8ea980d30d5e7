"""The scheduler with the real jobs, files and SQLite, in any order that workers and faults could take."""

import errno
import math
import os
import shutil
import tempfile
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from unittest.mock import patch

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule
from support.library import Library
from support.notebooks import code, notebook, write

from jupyter_nbextract.config.settings import Settings
from jupyter_nbextract.errors import DeadlineMissed, IndexUnavailable, WorkerDied, WorkerUnavailable
from jupyter_nbextract.files.reading import NotebookFile
from jupyter_nbextract.indexing import jobs
from jupyter_nbextract.indexing.scheduler import Scan, Scheduler, Write

FOLDERS = st.sampled_from(["a", "b", "a/c"])
PATHS = st.builds("{}/{}.ipynb".format, FOLDERS, st.sampled_from("xyz"))
FAULTS = st.sampled_from(
    [IndexUnavailable("Full."), WorkerUnavailable(), WorkerDied(), DeadlineMissed(), KeyError()]
)
ANY = st.integers(0, 5)


@dataclass
class Running:
    job: object
    # A generator: each step is what one call of a worker does, and the last tells the scheduler.
    steps: object


class Workspace(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.home = Path(tempfile.mkdtemp())
        self.root = self.home / "root"
        self.root.mkdir()
        self.settings = Settings(root=str(self.root), index_dir=str(self.home / "index"))
        self.versions, self.now = count(1), 0.0
        self.unreadable = False
        for path in "a/x.ipynb", "a/y.ipynb", "a/c/x.ipynb":
            self.save(path)
        self.restart()

    def save(self, path):
        version = next(self.versions)
        os.utime(write(self.root / path, notebook(code(f"version{version}"))), (version, version))

    @rule()
    def restart(self):
        self.scheduler, self.running = Scheduler(writers=2, scan_interval=None), []

    @rule(path=PATHS)
    def edit(self, path):
        self.save(path)
        self.scheduler.request_scan([path])

    @rule(path=PATHS)
    def delete(self, path):
        (self.root / path).unlink(missing_ok=True)
        self.scheduler.request_scan([path])

    @rule(paths=st.tuples(FOLDERS, FOLDERS) | st.tuples(PATHS, PATHS))
    def rename(self, paths):
        with suppress(OSError):
            (self.root / paths[0]).rename(self.root / paths[1])
            self.scheduler.request_scan(paths)

    @rule()
    def lose_the_index(self):
        shutil.rmtree(self.settings.index_dir, ignore_errors=True)
        # As a search does that finds it new. Any job will notice, whatever its scope.
        self.scheduler.request_scan(["b"])

    @rule(unreadable=st.booleans())
    def change_the_disks_health(self, unreadable):
        self.unreadable = unreadable

    @rule(seconds=st.sampled_from([0.5, 2, 20]))
    def wait(self, seconds):
        self.now += seconds

    @precondition(lambda self: self.running)
    @rule(which=st.lists(ANY, min_size=1, max_size=4))
    def advance(self, which):
        for number in which:
            if self.running:
                running = self.running[number % len(self.running)]
                if not next(running.steps, False):
                    self.running.remove(running)
                self.dispatch()

    @precondition(lambda self: self.running)
    @rule(which=ANY, error=FAULTS)
    def fail(self, which, error):
        job = self.running[which % len(self.running)].job
        # A file that fails again alone is rightly recorded as damaged. These files are all sound.
        if not (isinstance(job, Write) and job.suspect) or isinstance(
            error, IndexUnavailable | WorkerUnavailable
        ):
            del self.running[which % len(self.running)]
            self.scheduler.failed(job, self.now, error)

    def dispatch(self):
        while job := self.scheduler.next_job(self.now):
            self.running.append(Running(job, self.scan(job) if isinstance(job, Scan) else self.write(job)))

    def scan(self, job):
        found = jobs.compare(self.settings, job.scopes)
        yield True
        if found.gone:
            jobs.rearrange(self.settings, found.gone, found.moves)
            yield True
        outcome = {"stale": found.stale, "unknown": found.listing.unknown, "epoch": found.summary.epoch}
        self.scheduler.scanned(job, self.now, **outcome, seconds=0)

    def write(self, job):
        assert job.blame is None
        stale_handle = OSError(errno.ESTALE, "Stale file handle")
        failing = patch("jupyter_nbextract.notebook.reader.open", side_effect=stale_handle, create=True)
        with failing if self.unreadable else nullcontext():
            result = jobs.write(self.settings, [NotebookFile(*entry) for entry in job.files.items()])
        yield True
        outcome = {"unread": result.unread, "unsettled": result.unsettled, "epoch": result.summary.epoch}
        self.scheduler.written(job, self.now, **outcome)

    def assert_equal(self):
        library = Library(self.settings)
        files = {file.relative_to(self.root).as_posix(): file.stat() for file in self.root.rglob("*.ipynb")}
        results = library.search()["results"]
        assert {each["path"]: each["preview"] for each in results} == {
            path: f"version{status.st_mtime:.0f}" for path, status in files.items()
        }

    @invariant()
    def all_is_well_only_when_the_index_is_whole(self):
        self.dispatch()
        if not (self.running or self.scheduler.problem) and self.scheduler.next_wake(self.now) == math.inf:
            assert not self.scheduler.busy
            self.assert_equal()

    def teardown(self):
        try:
            self.unreadable = False
            for _ in range(200):
                self.dispatch()
                if self.running:
                    self.advance([0])
                elif (due := self.scheduler.next_wake(self.now)) < math.inf:
                    self.now = due
                else:
                    break
            assert (self.scheduler.busy, self.scheduler.problem, self.scheduler.pending) == (False, None, 0)
            self.assert_equal()
        finally:
            shutil.rmtree(self.home)


TestIndexEqualsFiles = Workspace.TestCase
TestIndexEqualsFiles.settings = settings(max_examples=60, stateful_step_count=40)
