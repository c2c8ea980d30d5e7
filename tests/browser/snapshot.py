"""Puts a folder back as it was, touching only what has changed, so that little is indexed again."""

import shutil
from pathlib import Path


def listing(folder: Path) -> dict[Path, int | None]:
    """Each file's time of change, and None for each folder. Parents come first."""
    return {
        path.relative_to(folder): None if path.is_dir() else path.lstat().st_mtime_ns
        for path in sorted(folder.rglob("*"))
    }


class Snapshot:
    def __init__(self, folder: Path, copy: Path) -> None:
        self._folder, self._copy = folder, copy
        shutil.copytree(folder, copy, symlinks=True, dirs_exist_ok=True)
        self._listing = listing(folder)

    def restore(self) -> bool:
        """Whether anything had changed."""
        now = listing(self._folder)
        for name in reversed(now):
            if name not in self._listing:
                (Path.rmdir if now[name] is None else Path.unlink)(self._folder / name)
        for name, changed in self._listing.items():
            if changed is None:
                (self._folder / name).mkdir(exist_ok=True)
            elif now.get(name) != changed:
                shutil.copy2(self._copy / name, self._folder / name)
        return now != self._listing
