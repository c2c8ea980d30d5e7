"""A Document as an index record. It has three parts: a card to show, the text to search, and details."""

import posixpath
from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeVar

import msgspec

from ..errors import IndexDamaged
from ..formats.as_json import encode, summary
from ..formats.fields import iso_date
from ..notebook import markdown
from ..notebook.model import Cell, Document, cells_of, passages_of
from ..notebook.readers.table import suffix_of
from ..notebook.twins import twin_of
from .backends.base import Part, Record
from .imports import imported
from .results import NotebookResult
from .retrieval.tokens import PARTLY_INDEXED, facet_token, tokens
from .text.passages import CellTable, StoredText, pack

T = TypeVar("T")

_CAPTION_CHARACTERS = 120
# A plot often follows its prose after a cell or two that prepare the data.
_CODE_CELLS_BETWEEN = 2


class Figure(NamedTuple):
    cell: int
    cell_id: str | None
    output: int
    media_type: str
    sha256: str
    caption: str
    # The Markdown cells above it; empty when first is past last.
    first_prose: int
    last_prose: int


class Detail(NamedTuple):
    figures: list[Figure]
    facets: list[str]


_CARD, _DETAIL = msgspec.json.Decoder(NotebookResult), msgspec.json.Decoder(Detail)


def record(path: str, fingerprint: str, document: Document) -> Record:
    cells = cells_of(document)
    passages = passages_of(cells)
    headings = "\n".join(heading.text for heading in document.outline)
    labels = (path.rpartition("/")[2], document.metadata.title or "", headings)
    figures = list(_figures(cells))
    twin = twin_of(document)
    cell_table = CellTable(
        ids=[cell.id for cell in cells],
        last_figures={figure.cell: figure.output for figure in figures},
        lines={cell.number: cell.line for cell in cells if cell.line},
        twin=(posixpath.relpath(f"/{twin}", f"/{path}/.."), document.metadata.cells) if twin else None,
    )
    text, length = pack(labels, passages, cell_table)
    card = {
        **summary(document),
        "size": document.origin.size,
        "modified": iso_date(document.origin.modified),
        "images": len(document.images),
    }
    facets = sorted({facet_token(key, value) for key, value in _facets(document) if value})
    return Record(
        path=path,
        fingerprint=fingerprint,
        modified=int(document.origin.modified.timestamp() * 1000) if document.origin.modified else 0,
        failed=document.status == "failed",
        images=len(document.images),
        length=length,
        parts={
            "card": encode(card),
            "detail": encode(Detail(figures, facets)),
            "text": text,
        },
    )


def tokens_of(parts: Mapping[Part, bytes]) -> str:
    """Made from the stored parts alone, so that a back end can make them again to delete them."""
    return tokens(StoredText(parts["text"]), read_detail(parts["detail"]).facets)


def read_card(stored: bytes, path: str) -> NotebookResult:
    result = _read(_CARD, stored)
    result.path = path
    return result


def read_detail(stored: bytes) -> Detail:
    return _read(_DETAIL, stored)


def _read(decoder: "msgspec.json.Decoder[T]", stored: bytes) -> T:
    try:
        return decoder.decode(stored)
    except (msgspec.DecodeError, ValueError) as error:
        raise IndexDamaged(str(error)) from error


def _facets(document: Document) -> Iterator[tuple[str, str | None]]:
    cells = cells_of(document)
    passages = passages_of(cells)
    yield "lang", document.metadata.language
    yield "kernel", document.metadata.kernel
    yield "format", document.metadata.format
    yield "format", suffix_of(document.origin.name or "")
    yield "has", "thumbnail" if document.thumbnail else None
    yield "has", "image" if document.images else None
    yield "has", "warning" if any(each.severity != "info" for each in document.warnings) else None
    yield "has", "error" if any(passage.kind == "error" for passage in passages) else None
    if any(each.code == "text-clipped" for each in document.warnings):
        yield PARTLY_INDEXED
    yield from (("tag", tag) for cell in cells for tag in cell.tags)
    code = "\n".join([passage.text for passage in passages if passage.kind == "code"])
    yield from (("imports", name) for name in imported(code))


def _figures(cells: tuple[Cell, ...]) -> Iterator[Figure]:
    for cell in cells:
        if cell.images:
            prose = _prose_above(cells, cell.number)
            caption = _caption([cells[number] for number in prose], cell)
            for image in cell.images:
                yield Figure(
                    image.cell,
                    cell.id,
                    image.output,
                    image.media_type,
                    image.sha256,
                    caption,
                    prose.start,
                    prose.stop - 1,
                )


def _prose_above(cells: tuple[Cell, ...], number: int) -> range:
    """The nearest run of Markdown cells, back to its heading, unless another plot comes between."""
    end = number
    while end and cells[end - 1].kind != "markdown":
        end -= 1
        if cells[end].images or number - end > _CODE_CELLS_BETWEEN:
            return range(0)
    start = end
    while start and cells[start - 1].kind == "markdown":
        start -= 1
        if any(markdown.headings(_source(cells[start]))):
            break
    return range(start, end)


def _caption(prose: list[Cell], cell: Cell) -> str:
    """The heading above, else the prose just above, else the code's first line."""
    headings = [text for above in prose[:1] for _, text in markdown.headings(_source(above))]
    lines = (line for above in reversed(prose) for _, line in markdown.prose(_source(above)))
    text = (
        headings[-1] if headings else next(lines, None) or _source(cell).lstrip().partition("\n")[0].rstrip()
    )
    return text if len(text) <= _CAPTION_CHARACTERS else text[:_CAPTION_CHARACTERS].rstrip() + "…"


def _source(cell: Cell) -> str:
    return cell.passages[0].text if cell.passages and cell.passages[0].output is None else ""
