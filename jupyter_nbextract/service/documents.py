"""Reads one notebook of the workspace in a worker, and makes a view of it there."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from ..config.settings import Settings, parse_deadline
from ..errors import DeadlineMissed, WorkerDied
from ..files.fingerprint import size_in
from ..files.reading import NotebookFile, read_file, read_settled
from ..files.storage import Storage
from ..formats.as_json import encode, part_as_dict
from ..formats.content import Format, wanted_for
from ..formats.parts import WHOLE, Part
from ..notebook.model import Document
from ..notebook.wanted import FIGURES, Wanted
from ..workers.pool import Pool

T = TypeVar("T")


class Documents:
    def __init__(self, storage: Storage, pool: Pool) -> None:
        self._storage, self._pool = storage, pool

    async def view(
        self,
        path: str,
        fingerprint: str,
        view: Callable[[Document], T],
        wanted: Wanted = FIGURES,
    ) -> T:
        """Only the view crosses back, so the server never holds a Document. The arguments must pickle."""
        file = await self._storage.fetch(path, fingerprint)
        deadline = parse_deadline(size_in(fingerprint))
        return await self._pool.run(_viewed, self._storage.settings, file, view, wanted, deadline=deadline)

    async def as_json(self, path: str, fingerprint: str, format: Format, part: Part) -> bytes:
        try:
            return await self.view(
                path, fingerprint, partial(_encoded, format=format, part=part), wanted_for(format)
            )
        except (DeadlineMissed, WorkerDied) as error:
            lost = NotebookFile(path, fingerprint, damage=(error.reason, ""))
            return _encoded(read_file(self._storage.settings, lost), format, WHOLE)


def _viewed(settings: Settings, file: NotebookFile, view: Callable[[Document], T], wanted: Wanted) -> T:
    return view(read_settled(settings, file, wanted))


def _encoded(document: Document, format: Format, part: Part) -> bytes:
    return encode(part_as_dict(document, format, part))
