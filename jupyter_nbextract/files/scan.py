"""Walks the disk for notebooks."""

import os
import stat
from collections.abc import Iterable
from dataclasses import dataclass, field

from ..config.settings import SUFFIX, Settings
from ..notebook.text import without_surrogates
from .disks import is_on_network, network_mounts
from .fingerprint import fingerprint_of

_MAX_LINKS_DEEP = 4
_HIDDEN_FLAG = getattr(stat, "UF_HIDDEN", 0)


@dataclass
class Listing:
    fingerprints: dict[str, str] = field(default_factory=dict)
    # What must be watched, as paths on disk: every folder, and each notebook that is a link.
    places: list[str] = field(default_factory=list)
    on_network: bool = False
    # What was passed over, and why.
    skipped: dict[str, str] = field(default_factory=dict)
    # Folders that could not be listed just now. What the index holds of them stays.
    unknown: list[str] = field(default_factory=list)


def scan(settings: Settings, scopes: Iterable[str]) -> Listing:
    """Find the notebooks that are one of these paths or lie under one."""
    walk = _Walk(settings)
    if "" not in settings.rules.mounts:
        for scope in scopes:
            walk.enter(scope)
    return walk.listing


class _Walk:
    def __init__(self, settings: Settings) -> None:
        self.listing = Listing()
        self._settings = settings
        self._mounts = network_mounts()
        self._devices: set[int] = set()
        # Each folder to list, with the real places that links have led through to reach it.
        self._pending: list[tuple[str, tuple[str, ...]]] = []

    def enter(self, scope: str) -> None:
        chain: tuple[str, ...] | None = (_real(self._settings.root),)
        parts = scope.split("/")
        for depth in range(1, len(parts)):
            chain = chain and self._through(self._settings.os_path("/".join(parts[:depth])), chain)
        if chain and self._settings.rules.admit(scope):
            self._visit(scope, self._settings.os_path(scope), chain)
        while self._pending:
            self._list(*self._pending.pop())

    def _through(self, os_path: str, chain: tuple[str, ...]) -> tuple[str, ...] | None:
        """Follow a link only to somewhere new. That ends loops, and lists no notebook twice."""
        if not os.path.islink(os_path):
            return chain
        target = _real(os_path)
        if len(chain) > _MAX_LINKS_DEEP or any(target.startswith(p) or p.startswith(target) for p in chain):
            return None
        return (*chain, target)

    def _list(self, folder: str, chain: tuple[str, ...]) -> None:
        os_folder = self._settings.os_path(folder)
        prefix = folder and folder + "/"
        try:
            with os.scandir(os_folder) as entries:
                self.listing.places.append(os_folder)
                for entry in entries:
                    name = entry.name
                    wanted = name.endswith(SUFFIX) or entry.is_symlink() or entry.is_dir()
                    if wanted and self._settings.rules.admit_entry(prefix + name, name):
                        self._visit(prefix + name, entry.path, chain, linked=entry.is_symlink())
        except OSError as error:
            self._failed(folder, error)

    def _visit(self, path: str, os_path: str, chain: tuple[str, ...], linked: bool | None = None) -> None:
        try:
            status = os.stat(os_path)
        except OSError as error:
            self._failed(path, error)
            return
        is_folder = stat.S_ISDIR(status.st_mode)
        if not (is_folder or path.endswith(SUFFIX)) or (path and self._is_hidden(status)):
            return
        if not path.isascii() and without_surrogates(path) != path:
            self._skip(path, "its name is not UTF-8, so Jupyter cannot open it")
        elif is_folder:
            if onward := (self._through(os_path, chain) if path else chain):
                self._pending.append((path, onward))
                self._note_disk(os_path, status.st_dev)
        elif stat.S_ISREG(status.st_mode):
            self.listing.fingerprints[path] = fingerprint_of(status)
            if linked or (linked is None and os.path.islink(os_path)):
                self.listing.places.append(os_path)
        else:
            self._skip(path, "it is not a regular file")

    def _is_hidden(self, status: os.stat_result) -> bool:
        """As macOS and Windows hide files, which the contents manager honours."""
        flagged = getattr(status, "st_flags", 0) & _HIDDEN_FLAG
        attributed = getattr(status, "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN
        return bool(flagged or attributed) and not self._settings.rules.allow_hidden

    def _note_disk(self, os_path: str, device: int) -> None:
        if device not in self._devices:
            self._devices.add(device)
            self.listing.on_network |= is_on_network(os_path, self._mounts)

    def _failed(self, path: str, error: OSError) -> None:
        if path and isinstance(error, FileNotFoundError | NotADirectoryError):
            return
        self._skip(path, (error.strerror or str(error)).lower())
        if not isinstance(error, PermissionError) and not os.path.islink(self._settings.os_path(path)):
            self.listing.unknown.append(path)

    def _skip(self, path: str, why: str) -> None:
        self.listing.skipped[without_surrogates(path)] = why


def _real(os_path: str) -> str:
    return os.path.join(os.path.realpath(os_path), "")
