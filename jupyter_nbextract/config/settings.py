"""Everything a worker needs to know about a workspace, as plain values."""

import fnmatch
import os
import re
from dataclasses import dataclass, field
from functools import cached_property

from ..notebook.limits import MIB, Limits
from ..notebook.model import Fallback
from ..notebook.readers.pairing import CONFIG_NAMES
from ..notebook.readers.table import is_ipynb, may_be_text_notebook

# Copies of notebooks, whatever `exclude` and `allow_hidden` say: Jupyter's own, and each system's trash.
_NEVER_INDEXED = (
    ".ipynb_checkpoints",
    ".virtual_documents",
    ".Trash",
    ".Trash-*",
    ".Trashes",
    "$RECYCLE.BIN",
    "$Recycle.Bin",
    "**/.local/share/Trash",
)
DEFAULT_EXCLUDE = (
    "node_modules",
    "site-packages",
    "dist-packages",
    "conda-meta",
    "__MACOSX",
    ".git",
    "_build",
)
DEFAULT_UPLOAD_BYTES = 64 * MIB

_BASE_SECONDS, _SECONDS_PER_MIB, MAX_PARSE_SECONDS = 15.0, 0.5, 120.0


def contents_path(text: str) -> str:
    """Without its leading, trailing and doubled slashes."""
    return "/".join(part for part in text.split("/") if part not in ("", "."))


def parse_deadline(size: int) -> float:
    return min(_BASE_SECONDS + _SECONDS_PER_MIB * size / MIB, MAX_PARSE_SECONDS)


@dataclass(frozen=True)
class Rules:
    """Which paths belong in the index."""

    exclude: tuple[str, ...] = DEFAULT_EXCLUDE
    # The contents manager's own, which match names only.
    hide_globs: tuple[str, ...] = ("__pycache__", "*.pyc", "*.pyo", ".DS_Store", "*~")
    allow_hidden: bool = False
    # Folders that a collection covers.
    mounts: tuple[str, ...] = ()
    text_notebooks: bool = True
    # Whether whoever may see a paired notebook may see its twin's words.
    shows_twins: bool = True

    def wants(self, name: str) -> bool:
        """Whether a file of this name may be a notebook, or say how notebooks are paired."""
        return is_ipynb(name) or (
            self.text_notebooks and (may_be_text_notebook(name) or name in CONFIG_NAMES)
        )

    @cached_property
    def _globs(self) -> tuple[re.Pattern[str], re.Pattern[str]]:
        globs = [glob.rstrip("/") for glob in (*self.exclude, *_NEVER_INDEXED)]
        for_names = [*self.hide_globs, *(glob for glob in globs if "/" not in glob)]
        for_paths = [glob.lstrip("/") for glob in globs if "/" in glob]
        # `**/build` also means a `build` at the top, and `build/**` the folder itself.
        for_paths += [glob.removeprefix("**/") for glob in for_paths]
        for_paths += [glob.removesuffix("/**") for glob in for_paths]
        names, paths = (
            re.compile("|".join(map(fnmatch.translate, each)) or "$^") for each in (for_names, for_paths)
        )
        return names, paths

    def admit_entry(self, path: str, name: str) -> bool:
        """For an entry of a folder that is itself admitted."""
        names, paths = self._globs
        hidden = name.startswith(".") and not self.allow_hidden
        return not (hidden or names.match(name) or paths.match(path) or path in self.mounts)

    def admit_file(self, path: str, name: str) -> bool:
        """Jupytext's configuration counts even under a hidden name."""
        return self.admit_entry(path, name) or (self.text_notebooks and name in CONFIG_NAMES)

    def admit(self, path: str) -> bool:
        parts = path.split("/") if path else []
        return all(self.admit_entry("/".join(parts[: n + 1]), name) for n, name in enumerate(parts))


@dataclass(frozen=True, kw_only=True)
class Cluster:
    """How to reach OpenSearch. `url` never holds credentials."""

    url: str
    username: str = field(default="", repr=False)
    password: str = field(default="", repr=False)
    ca_certs: str = ""
    client_cert: str = ""
    client_key: str = ""


@dataclass(frozen=True, kw_only=True)
class Settings:
    root: str
    index_dir: str
    rules: Rules = Rules()
    fallback: Fallback = "last"
    limits: Limits = field(default_factory=Limits)
    # Names a contents manager that stores or hides files in its own way; it gets an index of its own.
    manager: str = ""
    on_disk: bool = True
    cluster: Cluster | None = None
    # (folder, collection) for each collection that is attached for reading.
    collections: tuple[tuple[str, str], ...] = ()
    # For a collection's writer: its name, and this machine's part as (which, of how many), from 0.
    writes: str = ""
    share: tuple[int, int] = (0, 1)

    def os_path(self, path: str) -> str:
        return os.path.join(self.root, *path.split("/")) if path else self.root
