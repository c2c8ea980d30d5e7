"""Turns edits of a text notebook's cells into edits of its text, around its comment marks and indentation."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby

from ..errors import DamagedInput
from .sources import CellSource, from_editor

_LINE_END = re.compile(r"(\r\n|\r|\n)")


@dataclass(frozen=True, slots=True)
class Edit:
    """Positions count code points. Among the edits of a text, `cell` is 0."""

    cell: int
    start: int
    end: int
    text: str


def splices(path: str, text: str, edits: Sequence[Edit]) -> list[Edit]:
    """It reads the result again, and raises unless that has the cells wanted and no other change."""
    if not edits:
        return []
    cells, file = from_editor(path, text).cells, _File(text)
    wanted = list(cells)
    found: list[Edit] = []
    for number, group in groupby(sorted(edits, key=_order), lambda edit: edit.cell):
        if not 0 <= number < len(cells):
            raise _unsafe()
        in_cell = list(group)
        wanted[number] = replace(cells[number], source=_applied(cells[number].source, in_cell))
        found += file.splices(cells[number], in_cell)
    result = from_editor(path, _applied(text, found))
    if result.obstacle or _contents(result.cells) != _contents(wanted):
        raise _unsafe()
    return found


class _File:
    def __init__(self, text: str) -> None:
        parts = _LINE_END.split(text)
        self._lines, self._line_end = parts[::2], parts[1] if len(parts) > 1 else "\n"
        self._starts = list(accumulate(map(len, parts), initial=0))[::2]

    def splices(self, cell: CellSource, edits: list[Edit]) -> Iterable[Edit]:
        lines = cell.source.split("\n")
        starts = list(accumulate((len(line) + 1 for line in lines[:-1]), initial=0))

        def locate(offset: int) -> tuple[int, str]:
            """The place in the file, and what the file has before that line of the cell."""
            number = max(0, bisect_right(starts, offset) - 1)
            in_file, line = (cell.file_line or 1) - 1 + number, lines[number]
            # A magic's comment mark comes after its indentation.
            at = self._lines[in_file].rfind(line.lstrip()) if in_file < len(self._lines) else -1
            if at < 0:
                raise _unsafe()
            margin = max(0, at - (len(line) - len(line.lstrip())))
            return self._starts[in_file] + margin + offset - starts[number], self._lines[in_file][:margin]

        for edit in edits:
            start, margin = locate(edit.start)
            yield Edit(0, start, locate(edit.end)[0], edit.text.replace("\n", self._line_end + margin))


def _order(edit: Edit) -> tuple[int, int, int]:
    return edit.cell, edit.start, edit.end


def _applied(text: str, edits: Iterable[Edit]) -> str:
    pieces: list[str] = []
    position = 0
    for edit in edits:
        if not position <= edit.start <= edit.end <= len(text):
            raise _unsafe()
        pieces += text[position : edit.start], edit.text
        position = edit.end
    return "".join([*pieces, text[position:]])


def _contents(cells: Iterable[CellSource]) -> list[tuple[str, str]]:
    return [(cell.kind, cell.source.strip()) for cell in cells]


def _unsafe() -> DamagedInput:
    return DamagedInput(
        "In this text format, the change would alter more than the cells' text.", "unsafe-edit"
    )
