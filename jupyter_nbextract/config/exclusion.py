"""Which paths belong in the index. The rules are a setting's value, which scans and watchers apply."""

import fnmatch
import re
from dataclasses import dataclass
from functools import cached_property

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


@dataclass(frozen=True)
class Rules:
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
