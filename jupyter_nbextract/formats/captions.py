"""A notebook's figures, each with its caption and the prose that it belongs to. The index stores these."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from ..notebook import formulas, markdown
from ..notebook.model import Cell, FigureKind, Obstacle, source_of

_CAPTION_CHARACTERS = 120
# A plot often follows its prose after a cell or two that prepare the data.
_CODE_CELLS_BETWEEN = 2


class StoredFigure(NamedTuple):
    cell: int
    cell_id: str | None
    output: int | None
    kind: FigureKind
    media_type: str
    sha256: str
    title: str | None
    background: Literal["dark"] | None
    obstacle: Obstacle | None
    # Whether it is one of `Document.images`.
    is_image_output: bool
    caption: str
    # The Markdown cells above it; empty when first is past last.
    first_prose: int
    last_prose: int


def stored_figures(cells: tuple[Cell, ...]) -> Iterator[StoredFigure]:
    for cell in cells:
        if not cell.figures:
            continue
        is_prose = cell.kind == "markdown"
        prose = range(0) if is_prose else _prose_above(cells, cell)
        caption = _caption([cell] if is_prose else [cells[number] for number in prose], cell)
        image_outputs = {image.output for image in cell.images}
        for figure in cell.figures:
            is_image_output = figure.output in image_outputs
            own = "" if is_image_output else " · ".join(figure.labels) or figure.title
            yield StoredFigure(
                cell.number,
                cell.id,
                figure.output,
                figure.kind,
                figure.media_type,
                figure.sha256,
                figure.title,
                figure.background,
                figure.obstacle,
                is_image_output,
                _shortened(own if own and figure.kind != "widget" else caption),
                prose.start,
                prose.stop - 1,
            )


def _prose_above(cells: tuple[Cell, ...], cell: Cell) -> range:
    """The nearest run of Markdown cells, back to its heading, unless another plot comes between."""
    end = cell.number
    while end and cells[end - 1].kind != "markdown":
        end -= 1
        # Among image outputs, which may be listed alone, only another image counts as a plot.
        if (
            cells[end].images if cell.images else cells[end].figures
        ) or cell.number - end > _CODE_CELLS_BETWEEN:
            return range(0)
    start = end
    while start and cells[start - 1].kind == "markdown":
        start -= 1
        if any(markdown.headings(source_of(cells[start]))):
            break
    return range(start, end)


def _caption(prose: list[Cell], cell: Cell) -> str:
    """The heading above, else the prose just above, else the code's first line."""
    if headings := [text for above in prose[:1] for _, text in markdown.headings(source_of(above))]:
        return formulas.as_text(headings[-1])
    lines = (line for above in reversed(prose) for _, line in markdown.prose(source_of(above)))
    code = source_of(cell) if cell.kind == "code" else ""
    return next(lines, None) or code.lstrip().partition("\n")[0].rstrip()


def _shortened(text: str) -> str:
    return text if len(text) <= _CAPTION_CHARACTERS else text[:_CAPTION_CHARACTERS].rstrip() + "…"
