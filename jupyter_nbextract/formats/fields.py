"""A Document's metadata under Apache Tika's names, which HTML heads and export rows use too."""

from datetime import UTC, datetime
from itertools import count

from ..notebook.damage import DAMAGE_CODES
from ..notebook.images import SUFFIXES
from ..notebook.model import Document, Image

Fields = dict[str, str | list[str]]

PARSED_BY = "jupyter_nbextract"


def iso_date(moment: datetime | None) -> str | None:
    if moment is None:
        return None
    return moment.astimezone(UTC).replace(tzinfo=None).isoformat(timespec="seconds") + "Z"


def fields(document: Document) -> Fields:
    """As in Tika, a value is a string, or a list when there are several; a blank one has no key."""
    metadata, origin = document.metadata, document.origin
    notes: dict[bool, list[str]] = {True: [], False: []}
    for warning in document.warnings:
        if warning.severity == "info":
            continue
        where = "" if warning.cell is None else f" in cell {warning.cell}"
        notes[warning.code in DAMAGE_CODES].append(f"{warning.code}{where}: {warning.message}")
    values: dict[str, list[str] | str | None] = {
        "Content-Type": document.media_type,
        "Content-Length": None if origin.size is None else str(origin.size),
        "X-TIKA:Parsed-By": PARSED_BY,
        "resourceName": origin.name,
        "dc:title": metadata.title,
        "dc:creator": list(metadata.authors),
        "dcterms:modified": iso_date(origin.modified),
        "jupyter:kernel": metadata.kernel,
        "jupyter:language": metadata.language,
        "jupyter:nbformat": metadata.nbformat,
        "X-TIKA:EXCEPTION:warn": notes[False],
        "X-TIKA:EXCEPTION:container_exception": notes[True],
    }
    return {
        key: value[0] if isinstance(value, list) and len(value) == 1 else value
        for key, value in values.items()
        if value
    }


def values_of(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value


def named_images(document: Document) -> list[tuple[str, Image]]:
    """In document order: `thumbnail-0.png`, and `image-0.png`, `image-1.svg` and so on for the rest."""
    numbers = {"THUMBNAIL": count(), "INLINE": count()}
    stems = {"THUMBNAIL": "thumbnail", "INLINE": "image"}
    return [
        (f"{stems[image.role]}-{next(numbers[image.role])}{SUFFIXES[image.media_type]}", image)
        for image in document.images
    ]
