"""Reads one cell of nbformat 2, 3 or 4. Any field may be absent, null or of another type."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from ... import images
from ...limits import MAX_OUTPUT_CHARACTERS
from ...model import Cell, Image, Kind, Notice, Passage
from ...text import readable, without_surrogates
from ...thumbnail import MARKER
from .events import Event
from .shapes import ANY_KEY, LEAF, Shape, each_item

KeepImage = Callable[[int, int], bool]

_LONG_NAMES = {
    "text": "text/plain",
    "html": "text/html",
    "latex": "text/latex",
    "javascript": "application/javascript",
    **{short: name for name, short in images.OUTPUT_TYPES.items()},
}
_BUNDLE: Shape = dict.fromkeys(["text/plain", *images.OUTPUT_TYPES, *images.SHOWN_INSTEAD], LEAF)
_OUTPUT: Shape = {
    **dict.fromkeys(["output_type", "name", "stream", "text", "ename", "etype", "evalue"], LEAF),
    # Before nbformat 4 the bundle lay in the output itself, under short names.
    **dict.fromkeys(_LONG_NAMES, LEAF),
    **_BUNDLE,
    "data": _BUNDLE,
    "metadata": {"filename": LEAF},
}
_CELL: Shape = {
    **dict.fromkeys(
        ["cell_type", "id", "source", "input", "level", "execution_count", "prompt_number"], LEAF
    ),
    "metadata": {"tags": {"name": LEAF}, MARKER: {ANY_KEY: LEAF}, "nbsphinx": LEAF},
}
_IMAGE_KEYS = frozenset(images.OUTPUT_TYPES)
_KINDS: dict[str, Kind] = {
    "code": "code",
    "markdown": "markdown",
    "heading": "markdown",
    "html": "markdown",
    "raw": "raw",
    "plaintext": "raw",
}


class CellReader:
    """Collects a notebook's cells. Each output is digested as it arrives, so only one is ever held."""

    def __init__(self, keep_image: KeepImage, *, legacy: bool) -> None:
        self.cells: list[Cell] = []
        self.found = False
        self.has_nbformat_1_cells = False
        self._keep_image = keep_image
        self._legacy = legacy
        self._cell = Cell(0)

    def stream_cells(self, events: Iterator[Event], opening: str, depth: int) -> None:
        self.found = self.found or opening == "start_array"
        if not self._legacy:
            # Of two "cells" keys Jupyter takes the last; worksheets add up.
            self.cells, self._cell = [], Cell(0)
        # Not kept on self: that cycle would hold every cell until the garbage collector ran.
        shape: Shape = {**_CELL, "code": LEAF, "outputs": self._stream_outputs}
        for fields in each_item(events, opening, shape, depth):
            self.add(fields)

    def _stream_outputs(self, events: Iterator[Event], opening: str, depth: int) -> None:
        self._read_outputs(each_item(events, opening, _OUTPUT, depth))

    def add(self, stored: object) -> None:
        """A streamed cell's outputs have been read by now; a loaded one still has them."""
        fields = stored if isinstance(stored, dict) else {}
        if outputs := fields.get("outputs"):
            self._read_outputs(as_list(outputs))
        cell = self._cell
        cell_type = fields.get("cell_type")
        if not (cell_type and isinstance(cell_type, str)):
            cell_type = "code" if cell.output_count else "raw"
        if cell_type == "text" or "code" in fields:
            self.has_nbformat_1_cells = True
        kind = cell.kind = _KINDS.get(cell_type)
        if kind != "code" and cell.output_count:
            cell = Cell(cell.number, kind)
        if "id" in fields:
            cell.id = as_name(fields["id"])
        cell.has_run = bool(fields.get("execution_count") or fields.get("prompt_number"))
        if (metadata := fields.get("metadata")) and isinstance(metadata, dict):
            cell.hidden = metadata.get("nbsphinx") == "hidden"
            if tags := metadata.get("tags"):
                cell.tags = as_names(tags)
            # As stored: nbsphinx does not trim a tag.
            if MARKER in metadata or (isinstance(tags, list | str) and MARKER in tags):
                cell.marked, cell.marker = True, metadata.get(MARKER, {})
        source = self._joined(fields.get("source")) or self._joined(fields.get("input"))
        if cell_type == "heading":
            source = _as_markdown_heading(source, fields.get("level"))
        if kind and (source := readable(source)):
            cell.passages.insert(0, Passage(cell.number, None, kind, source))
        self.cells.append(cell)
        self._cell = Cell(len(self.cells))

    def _read_outputs(self, stored: Iterable[object]) -> None:
        if self._cell.output_count:
            # Of two "outputs" keys Jupyter takes the last.
            self._cell = Cell(self._cell.number)
        cell = self._cell
        # Neighbours on one stream are one text, cut wherever the kernel happened to flush.
        runs: list[tuple[int, Kind, list[str]]] = []
        continued: list[int] = []
        previous = None
        for number, fields in enumerate(stored):
            kind, text, stream = self._read_output(number, as_object(fields))
            if len(text) > MAX_OUTPUT_CHARACTERS:
                text = self._clipped(text)
            if stream and stream == previous:
                runs[-1][2].append(text)
                continued.append(number)
            else:
                runs.append((number, kind, [text]))
            previous, cell.output_count = stream, number + 1
        cell.continued_streams = continued or ()
        for number, kind, pieces in runs:
            if text := readable("".join(pieces)):
                cell.passages.append(Passage(cell.number, number, kind, text))

    def _read_output(self, number: int, fields: dict[str, Any]) -> tuple[Kind, str, str | None]:
        """Its kind, its text, and the name of its stream if it is on one."""
        output_type = fields.get("output_type")
        match output_type if output_type and isinstance(output_type, str) else _implied_output_type(fields):
            case "stream":
                name = as_name(fields.get("name", fields.get("stream"))) or "stdout"
                return "output", self._joined(fields.get("text")), name
            case "display_data" | "execute_result" | "pyout":
                bundle = as_object(fields["data"]) if "data" in fields else _legacy_bundle(fields)
                if not _IMAGE_KEYS.isdisjoint(bundle):
                    self._read_image(number, bundle, as_object(fields.get("metadata")))
                return "output", self._joined(bundle.get("text/plain")), None
            case "error" | "pyerr":
                parts = fields.get("ename", fields.get("etype")), fields.get("evalue")
                return "error", ": ".join(filter(None, map(self._joined, parts))), None
        return "output", "", None

    def _read_image(self, output: int, bundle: dict[str, Any], metadata: dict[str, Any]) -> None:
        for media_type in images.OUTPUT_TYPES:
            if (stored := bundle.get(media_type)) is not None:
                break
        else:
            return
        cell = self._cell
        if not images.is_rendered(media_type, bundle):
            cell.omitted_images[output] = "not-rendered"
        elif as_name(metadata.get("filename")):
            cell.omitted_images[output] = "renamed"
        data = images.decode(media_type, self._joined(stored)) if isinstance(stored, str | list) else None
        if data is None or images.sniff(data) is None:
            self._warn("bad-image", "An image of this cell is damaged. Run the cell again and save.")
        if data is not None:
            digest = hashlib.sha256(data).hexdigest()
            image = Image(
                cell=cell.number, output=output, media_type=media_type, size=len(data), sha256=digest
            )
            cell.images.append(replace(image, data=data) if self._keep_image(cell.number, output) else image)

    def _clipped(self, text: str) -> str:
        # Escapes and payloads do not count. Mostly the start alone shows that there is too much even so.
        start = readable(text[: 4 * MAX_OUTPUT_CHARACTERS])
        enough = len(text) <= 4 * MAX_OUTPUT_CHARACTERS or len(start) > 1.5 * MAX_OUTPUT_CHARACTERS
        text = start if enough else readable(text)
        if len(text) > MAX_OUTPUT_CHARACTERS:
            self._warn(
                "text-clipped",
                f"Only the first {MAX_OUTPUT_CHARACTERS:,} characters of an output are kept and searched. "
                "Print less, or write it to a file.",
            )
        return text[:MAX_OUTPUT_CHARACTERS]

    def _warn(self, code: str, message: str) -> None:
        notice = Notice(code, message, self._cell.number)
        if notice not in self._cell.warnings:
            self._cell.warnings.append(notice)

    def _joined(self, value: object) -> str:
        if not isinstance(value, list):
            return _as_text(value)
        try:
            # Early IPython stored lines without their ends.
            bare_lines = self._legacy and value and not value[0].endswith(("\n", "\r"))
            return ("\n" if bare_lines else "").join(value)
        except (TypeError, AttributeError):
            return "".join(map(_as_text, value))


def _as_markdown_heading(source: str, level: object) -> str:
    hashes = "#" * level if type(level) is int and 1 <= level <= 6 else "#"
    return " ".join([hashes, *source.splitlines()])


def _legacy_bundle(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: fields[short] for short, name in _LONG_NAMES.items() if short in fields} | fields


def _implied_output_type(fields: dict[str, Any]) -> str:
    return "display_data" if "data" in fields else "error" if "ename" in fields else "stream"


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else str(value) if type(value) in (int, float) else ""


def as_object(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def as_name(value: object) -> str | None:
    return (without_surrogates(value.strip()) or None) if isinstance(value, str) else None


def as_names(value: object) -> tuple[str, ...]:
    """Tags or authors: one or a list, each a string or an object with a name."""
    items = value if isinstance(value, list) else [value]
    names = (as_name(item.get("name") if isinstance(item, dict) else item) for item in items)
    return tuple(filter(None, names))
