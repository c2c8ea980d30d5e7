"""A paired notebook together with what its text twin says and it does not, as after `git pull`.

The twin's cells follow the notebook's own, so that every cell and output keeps its number.
"""

from dataclasses import replace

from .damage import DAMAGE_CODES
from .model import PASSAGE_SEPARATOR, Cell, Document, Notice, Passage, cells_of, source_of


def with_twin(notebook: Document, twin: Document) -> Document:
    own = cells_of(notebook)
    known = {_bare(line) for cell in own for line in source_of(cell).split("\n")}
    cells, added = list(own), []
    for cell in cells_of(twin):
        # A known line is left blank: it must not match twice, and the next must keep its number.
        lines = ["" if _bare(line) in known else line for line in source_of(cell).split("\n")]
        new = Cell(len(cells), cell.kind, line=cell.line, tags=cell.tags)
        if text := "\n".join(lines).rstrip():
            new.passages.append(Passage(new.number, None, cell.kind or "raw", text))
            added.append(text.lstrip("\n"))
        cells.append(new)
    text = PASSAGE_SEPARATOR.join(filter(None, [notebook.text, *added]))
    faults = (
        Notice(each.code, f"In {twin.origin.name}: {each.message}")
        for each in twin.warnings
        if each.code in DAMAGE_CODES
    )
    return replace(
        notebook, warnings=(*notebook.warnings, *faults), text=text, _cells=tuple(cells), _twin=twin.path
    )


def twin_of(document: Document) -> str | None:
    return document._twin


def _bare(line: str) -> str:
    """A magic may be commented out in the one file and not in the other."""
    return line.lstrip("#/;% \t").rstrip()
