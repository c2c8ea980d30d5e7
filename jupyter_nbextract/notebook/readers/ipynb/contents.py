"""One pass over a notebook's JSON: its cells, its metadata, and the damage that ended the pass, if any."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from ...damage import Damage
from ...model import MEDIA_TYPE, Cell, Metadata, Notice, headings_of
from ...text import readable
from ..table import IPYNB
from .cells import CellReader, KeepImage, as_list, as_name, as_names, as_object
from .events import Event
from .shapes import LEAF, Shape, each_item, read_object

_NAME_CHARACTERS = 1000
_METADATA: Shape = {
    "title": LEAF,
    "authors": {"name": LEAF},
    "kernelspec": {"name": LEAF, "language": LEAF},
    "language_info": {"name": LEAF},
    "nbsphinx": {"execute": LEAF},
}


class Contents:
    media_type = MEDIA_TYPE

    def __init__(self, keep_image: KeepImage) -> None:
        self.damage: Notice | None = None
        self._fields: dict[str, Any] = {}
        self._current = CellReader(keep_image, legacy=False)
        self._legacy = CellReader(keep_image, legacy=True)

    def stream(self, events: Iterator[Event]) -> None:
        shape: Shape = {
            "nbformat": LEAF,
            "nbformat_minor": LEAF,
            "metadata": _METADATA,
            "cells": self._current.stream_cells,
            "worksheets": self._stream_worksheets,
        }
        try:
            if next(events)[0] != "start_map":
                raise Damage("not-notebook")
            read_object(events, shape, 1, self._fields)
            _expect_end(events)
            self._check_format()
        except Damage as damage:
            self.damage = damage.notice

    def take(self, root: object) -> None:
        """The same, from JSON that is already loaded."""
        fields = self._fields = as_object(root)
        sheets = [as_object(sheet).get("cells") for sheet in as_list(fields.get("worksheets"))]
        for reader, lists in (self._current, [fields.get("cells")]), (self._legacy, sheets):
            reader.found = any(isinstance(cells, list) for cells in lists)
            for cell in chain.from_iterable(map(as_list, lists)):
                reader.add(cell)
        try:
            self._check_format()
        except Damage as damage:
            self.damage = damage.notice

    def _stream_worksheets(self, events: Iterator[Event], opening: str, depth: int) -> None:
        for _ in each_item(events, opening, {"cells": self._legacy.stream_cells}, depth):
            pass

    def _check_format(self) -> None:
        version = _version(self._fields.get("nbformat"))
        if version is None and not (self._current.found or self._legacy.found):
            raise Damage("not-notebook")
        if version in (0, 1) or (version is None and self._current.has_nbformat_1_cells):
            self._current.cells = []
            raise Damage("old-format")

    @property
    def cells(self) -> tuple[Cell, ...]:
        return tuple(self._current.cells or self._legacy.cells)

    @property
    def execute(self) -> str | None:
        """nbsphinx's setting for this notebook."""
        return as_name(as_object(as_object(self._fields.get("metadata")).get("nbsphinx")).get("execute"))

    def adopt_cells(self, other: "Contents") -> None:
        self._current = other._current

    def metadata(self) -> Metadata:
        stored = as_object(self._fields.get("metadata"))
        kernelspec = as_object(stored.get("kernelspec"))
        major, minor = (_version(self._fields.get(key)) for key in ("nbformat", "nbformat_minor"))
        cells = self.cells
        return Metadata(
            format=IPYNB,
            kernel=_label(kernelspec.get("name")),
            language=_label(as_object(stored.get("language_info")).get("name"))
            or _label(kernelspec.get("language")),
            nbformat=None if major is None else str(major) if minor is None else f"{major}.{minor}",
            title=_label(stored.get("title")) or next((heading.text for heading in headings_of(cells)), None),
            authors=tuple(filter(None, map(_label, as_names(stored.get("authors"))[:_NAME_CHARACTERS]))),
            cells=len(cells),
        )


def _expect_end(events: Iterator[Event]) -> None:
    try:
        next(events, None)
    except Damage:
        # The notebook is whole, so what ran into the end of the file was junk.
        raise Damage("not-json") from None


def _version(value: object) -> int | None:
    text = str(value).removesuffix(".0") if isinstance(value, int | float | str) else ""
    return int(text) if len(text) < 10 and text.isdecimal() else None


def _label(value: object) -> str | None:
    name = as_name(value)
    return (readable(name)[:_NAME_CHARACTERS] or None) if name else None
