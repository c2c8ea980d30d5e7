"""The opening lines that stand in for a picture on a notebook's card."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Literal

from ..notebook import markdown
from ..notebook.model import Document, Kind, cells_of

_LINES = 8
_CHARACTERS = 320


def preview(document: Document) -> tuple[str, Literal["prose", "code"]]:
    """The first lines of prose, or of code when there is none. The title is not repeated."""
    prose = (
        line
        for source in _sources(document, "markdown")
        if not markdown.is_generated(source)
        for level, line in markdown.prose(source)
        if not level and line != document.metadata.title
    )
    if text := _opening(prose):
        return text, "prose"
    code = (
        line.rstrip()
        for source in _sources(document, "code", "raw")
        for line in source[: _LINES * _CHARACTERS].splitlines()
        if line.strip()
    )
    return _opening(code), "code"


def _sources(document: Document, *kinds: Kind) -> Iterator[str]:
    return (p.text for cell in cells_of(document) for p in cell.passages[:1] if p.kind in kinds)


def _opening(lines: Iterable[str]) -> str:
    text = ""
    for line in islice(lines, _LINES):
        text = f"{text}\n{line}" if text else line
        if len(text) > _CHARACTERS:
            return text[:_CHARACTERS].rstrip() + "…"
    return text
