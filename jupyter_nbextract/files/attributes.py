"""What macOS and Windows say about a file beside its name."""

import os
import stat

# Offline, recalled on opening and recalled on reading; then macOS's SF_DATALESS.
_WINDOWS_PLACEHOLDER, _MACOS_PLACEHOLDER = 0x1000 | 0x40000 | 0x400000, 0x40000000
_JUNCTION_TAG = 0xA0000003


def is_hidden(status: os.stat_result) -> bool:
    """The contents manager honours these flags too."""
    return _has(status, windows=stat.FILE_ATTRIBUTE_HIDDEN, macos=stat.UF_HIDDEN)


def is_placeholder(status: os.stat_result) -> bool:
    """Whether OneDrive or iCloud would have to download it for it to be read."""
    return _has(status, windows=_WINDOWS_PLACEHOLDER, macos=_MACOS_PLACEHOLDER)


def is_link(status: os.stat_result) -> bool:
    """Of an `lstat`. A Windows junction can loop as a symbolic link does, but `os.path` calls it a folder."""
    return stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == _JUNCTION_TAG


def _has(status: os.stat_result, *, windows: int, macos: int) -> bool:
    return bool(getattr(status, "st_file_attributes", 0) & windows or getattr(status, "st_flags", 0) & macos)
