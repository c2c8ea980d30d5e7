"""nbsphinx's rule for choosing a notebook's thumbnail."""

from collections.abc import Sequence
from typing import Literal

from .model import Cell, Fallback, Image, Notice, Thumbnail
from .text import without_surrogates

MARKER = "nbsphinx-thumbnail"


def choose(cells: Sequence[Cell], fallback: Fallback) -> Thumbnail | Notice | None:
    """The thumbnail, or the fault in a marker (which rules out the fallback), or None."""
    chosen: Thumbnail | None = None
    for cell in cells:
        if cell.marked:
            outcome = _honour(cell, earlier=chosen)
            if isinstance(outcome, Notice):
                return outcome
            chosen = outcome
    if chosen:
        return chosen
    images = [image for cell in cells for image in cell.images]
    return _thumbnail(images[-1 if fallback == "last" else 0], fallback) if images else None


def _honour(cell: Cell, earlier: Thumbnail | None) -> Thumbnail | Notice:
    def fault(code: str, problem: str, remedy: str) -> Notice:
        return Notice(code, f"The thumbnail marker {problem}. {remedy}.", cell.number)

    marker = cell.marker
    if not isinstance(marker, dict):
        return fault("marker-not-object", "is not a JSON object", f'Set "{MARKER}" to {{}}, or remove it')
    if unknown := sorted(marker.keys() - {"output-index", "tooltip"}):
        return fault(
            "marker-invalid-keys",
            f"has unknown keys ({', '.join(without_surrogates(key[:40]) for key in unknown[:5])})",
            'Keep only "output-index" and "tooltip"',
        )
    if cell.kind != "code":
        return fault("marker-not-code-cell", "is not on a code cell", "Move it to a cell that shows an image")
    if earlier:
        return fault("marker-duplicate", "is on an earlier cell too", "Remove all but one")
    if not cell.output_count:
        return fault(
            "marker-no-outputs", "is on a cell with no outputs", "Run the cell and save, or move the marker"
        )
    index = marker.get("output-index")
    if index is None:
        index = cell.output_count - 1
    if type(index) is not int or not 0 <= index < cell.output_count:
        return fault(
            "marker-bad-index",
            "names an output that the cell does not have",
            f'Set "output-index" to a whole number below {cell.output_count}, counting from 0',
        )
    image = next((image for image in cell.images if image.output == index), None)
    if image is None:
        return fault(
            "marker-no-image",
            "points at an output that is not an SVG, PNG or JPEG image",
            'Point "output-index" at an image, or move the marker',
        )
    tooltip = marker.get("tooltip")
    readable = tooltip and isinstance(tooltip, str | int | float)
    return _thumbnail(image, "marker", without_surrogates(str(tooltip)) if readable else None)


def _thumbnail(
    image: Image, source: Literal["marker", "last", "first"], tooltip: str | None = None
) -> Thumbnail:
    return Thumbnail(
        cell=image.cell,
        output=image.output,
        media_type=image.media_type,
        sha256=image.sha256,
        source=source,
        tooltip=tooltip,
    )
