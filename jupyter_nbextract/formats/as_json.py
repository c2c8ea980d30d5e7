"""A Document as the JSON of the REST API."""

import binascii
from typing import Any

import orjson

from ..notebook import sphinx
from ..notebook.model import Document, Figure, Image, cells_of, execute_setting_of
from .content import FORMATS, Format, content
from .fields import iso_date
from .parts import WHOLE, Part
from .preview import preview

_FIGURE_FIELDS = ("cell", "output", "kind", "media_type", "sha256", "title", "background", "obstacle")


def as_dict(document: Document, format: Format = "text") -> dict[str, Any]:
    """The Document as the REST API gives it, with `text` in that format."""
    if format not in FORMATS:
        raise ValueError(f"format is one of {', '.join(FORMATS)}, not {format!r}")
    return part_as_dict(document, format, WHOLE)


def part_as_dict(document: Document, format: Format, part: Part) -> dict[str, Any]:
    """The text and the lists of things in cells cover the part. The rest describes the whole notebook."""
    numbers = part.numbers(document)
    return {
        "id": document.id,
        "path": document.path,
        "media_type": document.media_type,
        **summary(document),
        "origin": {**_flat(document.origin), "modified": iso_date(document.origin.modified)},
        "text": content(document, format, part),
        "images": [_image(image) for image in document.images if image.cell in numbers],
        "figures": [figure_fields(figure) for figure in document.figures if figure.cell in numbers],
        "embeds": [figure_fields(embed) for embed in document.embeds if embed.cell in numbers],
        "outline": [heading._asdict() for heading in document.outline if heading.cell in numbers],
        "sphinx": _sphinx(document),
    }


def summary(document: Document) -> dict[str, Any]:
    """The fields that a Document shares with a search result."""
    opening, opening_kind = preview(document)
    return {
        "status": document.status,
        "metadata": {**_flat(document.metadata), "authors": list(document.metadata.authors)},
        "thumbnail": document.thumbnail and _flat(document.thumbnail),
        "cover": document.cover and figure_fields(document.cover),
        "placeholder": document.placeholder and figure_fields(document.placeholder),
        "warnings": [_flat(warning) for warning in document.warnings],
        "preview": opening,
        "preview_kind": opening_kind,
    }


def figure_fields(figure: Figure) -> dict[str, Any]:
    return {name: getattr(figure, name) for name in _FIGURE_FIELDS}


def encode(value: object) -> bytes:
    # `default` is for named tuples.
    return orjson.dumps(value, default=list)


def _sphinx(document: Document) -> dict[str, Any]:
    cells = cells_of(document)
    return {
        "executes": sphinx.executes(cells, execute_setting_of(document)),
        "marked_cells": [cell.number for cell in cells if cell.marked and cell.kind == "code"],
        "omitted": [
            {"cell": image.cell, "output": image.output, "cause": cause}
            for cell in cells
            for image in cell.images
            if (cause := sphinx.omission(cell, image))
        ],
    }


def _image(image: Image) -> dict[str, Any]:
    entry = _flat(image)
    if (data := entry.pop("data")) is not None:
        entry["data"] = binascii.b2a_base64(data, newline=False).decode()
    return entry


def _flat(record: Any) -> dict[str, Any]:
    # dataclasses.asdict copies deeply, and is ten times slower.
    return {name: getattr(record, name) for name in record.__slots__}
