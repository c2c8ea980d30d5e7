"""Opens the embedded index's file, and deletes one that is beyond use."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from ...errors import IndexDamaged, IndexUnavailable
from .sqlite import SqliteIndex

# Well within a batch's deadline, so that no notebook is blamed for a wait.
_LOCK_WAIT_SECONDS = 20
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")


@contextmanager
def open_sqlite(file: Path, *, shared_memory: bool = True) -> Iterator["SqliteIndex"]:
    """Open the index for one job. If it proves damaged it is deleted, and the next job starts a new one."""
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # It holds people's text. SQLite gives its journal the same mode.
        with suppress(FileExistsError):
            file.touch(mode=0o600, exist_ok=False)
        identity = file.stat()
        try:
            with closing(
                sqlite3.connect(file, timeout=_LOCK_WAIT_SECONDS, isolation_level=None)
            ) as connection:
                yield SqliteIndex(connection, shared_memory=shared_memory)
        except (sqlite3.DatabaseError, IndexDamaged) as error:
            if not _is_damage(error):
                raise
            _discard(file, identity)
            raise IndexDamaged(f"The search index was damaged ({error}) and is being rebuilt.") from error
    except (OSError, sqlite3.OperationalError) as error:
        raise IndexUnavailable(
            f"The search index in {file.parent} cannot be used: {getattr(error, 'strerror', None) or error}. "
            "Free some space there, or set NbExtract.index_dir to a folder that you can write to."
        ) from error


def _is_damage(error: Exception) -> bool:
    name = getattr(error, "sqlite_errorname", "")
    unusable = name.startswith(_DAMAGE) or str(error).startswith(("no such", "vtable", "Could not decode"))
    return isinstance(error, IndexDamaged) or unusable or "file format" in str(error)


def _discard(file: Path, identity: os.stat_result) -> None:
    # Another process may have found the damage first, and begun the new index.
    with suppress(FileNotFoundError):
        if os.path.samestat(file.stat(), identity):
            for suffix in ("-wal", "-shm", "-journal", ""):
                Path(f"{file}{suffix}").unlink(missing_ok=True)
