"""Chooses the figure that stands for a notebook on its card."""

from collections.abc import Sequence

from .model import Cell, Fallback, Figure, Notice, Thumbnail
from .thumbnail import faults, marked_output


def choose(
    cells: Sequence[Cell], thumbnail: Thumbnail | None, notices: Sequence[Notice], fallback: Fallback
) -> tuple[Figure | None, Figure | None]:
    """The cover; and where there is none, the picture that cannot be drawn but can be named."""
    if thumbnail:
        return _at(cells[thumbnail.cell], thumbnail.output), None
    # All that is wrong with a marked chart is that Sphinx cannot use it.
    found = list(faults(cells))
    if [fault.code for fault in found] == ["marker-no-image"]:
        cell = next(cell for cell in cells if cell.marked)
        if figure := _at(cell, marked_output(cell)):
            return (None, figure) if figure.is_embed else (figure, None)
    if found and any(notice.severity != "info" for notice in notices):
        return None, None
    figures = [figure for cell in cells for figure in cell.figures]
    best_first = sorted(
        figures if fallback == "first" else reversed(figures),
        key=lambda figure: (figure.obstacle is not None, figure.kind == "widget", figure.output is None),
    )
    best = next(iter(best_first), None)
    return (None, best) if best and best.obstacle else (best, None)


def _at(cell: Cell, output: int | None) -> Figure | None:
    return next((figure for figure in reversed(cell.figures) if figure.output == output), None)
