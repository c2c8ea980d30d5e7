"""The one typed model. Everything else in the project is a view of a Document."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

from . import markdown

MEDIA_TYPE = "application/x-ipynb+json"
PASSAGE_SEPARATOR = "\n\n"

Status = Literal["success", "partial", "failed"]
Severity = Literal["warning", "info"]
# Why a Sphinx build has no file for an image under the name that its gallery links to.
Omission = Literal["hidden-cell", "not-rendered", "renamed"]
Fallback = Literal["last", "first"]
Kind = Literal["code", "markdown", "raw", "output", "error"]
# The last three are embeds' kinds.
FigureKind = Literal["image", "plotly", "vega", "leaflet", "bokeh", "widget"]
# Why a figure cannot be drawn from the notebook alone.
Obstacle = Literal["remote-data", "map-tiles", "too-large", "needs-scripts"]


@dataclass(frozen=True, slots=True)
class Notice:
    """A warning: what is wrong, what to do about it, and in which cell. With "info", nothing is wrong."""

    code: str
    message: str
    cell: int | None = None
    severity: Severity = "warning"


@dataclass(frozen=True, slots=True, kw_only=True)
class Origin:
    """Where the bytes came from. The URIs are the caller's words and are never fetched."""

    name: str | None = None
    size: int | None = None
    sha256: str | None = None
    modified: datetime | None = None
    source_uri: str | None = None
    effective_uri: str | None = None
    base_uri: str | None = None
    truncated: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Metadata:
    format: str | None = None
    kernel: str | None = None
    language: str | None = None
    nbformat: str | None = None
    title: str | None = None
    authors: tuple[str, ...] = ()
    cells: int = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class Image:
    """An image output. `data` is there only when it was asked for."""

    cell: int
    output: int
    media_type: str
    size: int
    sha256: str
    role: Literal["THUMBNAIL", "INLINE"] = "INLINE"
    data: bytes | None = field(default=None, repr=False)


@dataclass(frozen=True, slots=True, kw_only=True)
class Thumbnail:
    cell: int
    output: int
    media_type: str
    sha256: str
    source: Literal["marker", "last", "first"]
    tooltip: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Figure:
    """Any picture. `output` is None in Markdown. `data` is there only when it was asked for."""

    cell: int
    output: int | None
    kind: FigureKind
    media_type: str
    sha256: str
    title: str | None = None
    background: Literal["dark"] | None = None
    obstacle: Obstacle | None = None
    # A chart's title, axis titles, series names and fields.
    labels: tuple[str, ...] = field(default=(), repr=False)
    data: bytes | None = field(default=None, repr=False)

    @property
    def is_embed(self) -> bool:
        return self.obstacle == "needs-scripts"


class Heading(NamedTuple):
    cell: int
    level: int
    text: str


class Passage(NamedTuple):
    """The text of a cell's source (`output` is None) or of one of its outputs."""

    cell: int
    output: int | None
    kind: Kind
    text: str
    is_traceback: bool = False


class Output(NamedTuple):
    """An output as a person saw it. Neighbours on one stream are one output, with the first one's number."""

    number: int
    type: Literal["stream", "display", "error"]
    text: str
    traceback: str = ""
    # Whether its middle was left out, for its length.
    abridged: bool = False


class Table(NamedTuple):
    header: list[str]
    rows: list[list[str]]


Block = str | Table


@dataclass(frozen=True, slots=True, kw_only=True)
class NotebookCell:
    """A cell as the Python API gives it."""

    number: int
    # None for a type of cell that is not known.
    kind: Kind | None
    id: str | None
    tags: tuple[str, ...]
    source: str
    outputs: tuple[Output, ...]


@dataclass(slots=True)
class Cell:
    number: int
    kind: Kind | None = None
    id: str | None = None
    # In a text notebook, the line of the file on which the source begins, from 1.
    line: int | None = None
    tags: tuple[str, ...] = ()
    marked: bool = False
    marker: object = None
    output_count: int = 0
    # Only if the cell's metadata names one.
    language: str | None = None
    # The source and the outputs as they are stored, which make up `Document.text`.
    passages: list[Passage] = field(default_factory=list)
    images: list[Image] = field(default_factory=list)
    # Each is filled only if it is wanted. `figures` holds the embeds too.
    outputs: list[Output] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    # By output, for those that show a table.
    tables: dict[int, list[Block]] = field(default_factory=dict)
    warnings: list[Notice] = field(default_factory=list)
    # What decides whether a Sphinx build holds the cell's images. The numbers are outputs'.
    hidden: bool = False
    has_run: bool = False
    continued_streams: Sequence[int] = ()
    omitted_images: dict[int, Omission] = field(default_factory=dict)


@dataclass(frozen=True, slots=True, kw_only=True)
class Document:
    """What a notebook holds. A file that cannot be read is a Document too, with the cause in `warnings`."""

    id: str | None = None
    path: str | None = None
    media_type: str = MEDIA_TYPE
    status: Status
    origin: Origin
    metadata: Metadata = Metadata()
    text: str = field(default="", repr=False)
    images: tuple[Image, ...] = ()
    thumbnail: Thumbnail | None = None
    figures: tuple[Figure, ...] = ()
    embeds: tuple[Figure, ...] = ()
    cover: Figure | None = None
    placeholder: Figure | None = None
    warnings: tuple[Notice, ...] = ()
    _cells: tuple[Cell, ...] = field(default=(), repr=False, compare=False)
    _twin: str | None = field(default=None, repr=False, compare=False)
    _execute: str | None = field(default=None, repr=False, compare=False)
    _languages: tuple[str, ...] = field(default=(), repr=False, compare=False)

    @property
    def outline(self) -> tuple[Heading, ...]:
        return tuple(headings_of(self._cells))

    @property
    def cells(self) -> tuple[NotebookCell, ...]:
        return tuple(
            NotebookCell(
                number=c.number,
                kind=c.kind,
                id=c.id,
                tags=c.tags,
                source=source_of(c),
                outputs=tuple(c.outputs),
            )
            for c in self._cells
        )


def cells_of(document: Document) -> tuple[Cell, ...]:
    """For this package's views, which need more of a cell than the public API promises."""
    return document._cells


def execute_setting_of(document: Document) -> str | None:
    """nbsphinx's `execute`, if the notebook's metadata sets it."""
    return document._execute


def declared_languages_of(document: Document) -> tuple[str, ...]:
    """Those that the notebook's metadata names, which may disagree."""
    return document._languages


def source_of(cell: Cell) -> str:
    return cell.passages[0].text if cell.passages and cell.passages[0].output is None else ""


def seen_passages_of(cells: tuple[Cell, ...]) -> list[Passage]:
    """What search covers: each source, and each output as it was seen. The outputs must have been wanted."""
    passages = []
    for cell in cells:
        if cell.passages and cell.passages[0].output is None:
            passages.append(cell.passages[0])
        for output in cell.outputs:
            kind: Kind = "error" if output.type == "error" else "output"
            if output.text:
                passages.append(Passage(cell.number, output.number, kind, output.text))
            if output.traceback:
                passages.append(Passage(cell.number, output.number, kind, output.traceback, True))
    return passages


def passages_of(cells: tuple[Cell, ...]) -> list[Passage]:
    return [passage for cell in cells for passage in cell.passages]


def headings_of(cells: Sequence[Cell]) -> Iterator[Heading]:
    for cell in cells:
        if cell.kind == "markdown" and cell.passages:
            for level, text in markdown.headings(cell.passages[0].text):
                yield Heading(cell.number, level, text)
