"""A file's fingerprint: a short text that changes whenever the file does, and holds its size and date."""

import os
from datetime import UTC, datetime


def fingerprint_of(status: os.stat_result) -> str:
    # ctime also moves when a copy preserves size and mtime, and when permissions change.
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def current_fingerprint(os_path: str) -> str | None:
    try:
        return fingerprint_of(os.stat(os_path))
    except OSError:
        return None


def size_in(fingerprint: str) -> int:
    return int(fingerprint.partition(":")[0])


def mtime_ns_in(fingerprint: str) -> int:
    return int(fingerprint.split(":")[1])


def modified_in(fingerprint: str) -> datetime:
    return datetime.fromtimestamp(mtime_ns_in(fingerprint) / 1e9, UTC)
