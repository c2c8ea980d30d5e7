"""Gives pictures their place in a notebook, and what its metadata says of them."""

import hashlib
from collections.abc import Sequence
from typing import Any, Literal

from ..model import Figure, Image
from ..values import as_object
from ..wanted import Wanted
from . import markdown
from .labels import label
from .seen import Picture


def of_image(image: Image, other_forms: Sequence[Picture], metadata: dict[str, Any]) -> Figure:
    """A chart that was also saved as this image lends it its words."""
    chart = next((each for each in other_forms if each.labels), None)
    return Figure(
        cell=image.cell,
        output=image.output,
        kind="image",
        media_type=image.media_type,
        sha256=image.sha256,
        title=chart.title if chart else label(_hint(metadata, image.media_type, "alt")) or None,
        background=_background(metadata, image.media_type),
        labels=chart.labels if chart else (),
        data=image.data,
    )


def of_pictures(
    pictures: Sequence[Picture], cell: int, output: int | None, metadata: dict[str, Any], *, keep_data: bool
) -> list[Figure]:
    """A picture that is repeated in one place, as in a table's rows, is one figure."""
    return [
        Figure(
            cell=cell,
            output=output,
            kind=picture.kind,
            media_type=picture.media_type,
            sha256=hashlib.sha256(picture.data).hexdigest(),
            title=picture.title,
            background=_background(metadata, picture.media_type) if picture.kind == "image" else None,
            obstacle=picture.obstacle,
            labels=picture.labels,
            data=picture.data if keep_data and picture.obstacle != "needs-scripts" else None,
        )
        for picture in {picture.data: picture for picture in pictures}.values()
    ]


def in_markdown(cell: int, source: str, attachments: object, wanted: Wanted) -> list[Figure]:
    """`source` is as stored, with the payloads of its data URIs."""
    if "data:image/" not in source and not (attachments and "attachment:" in source):
        return []
    pictures = markdown.render(source, attachments).pictures
    return of_pictures(pictures, cell, None, {}, keep_data=wanted.keep_data(cell, None))


def _background(metadata: dict[str, Any], media_type: str) -> Literal["dark"] | None:
    return "dark" if _hint(metadata, media_type, "needs_background") == "dark" else None


def _hint(metadata: dict[str, Any], media_type: str, key: str) -> object:
    return as_object(metadata.get(media_type)).get(key, metadata.get(key)) if metadata else None
