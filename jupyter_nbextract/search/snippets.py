"""Picks a notebook's best matching lines, and cuts each to a snippet with its ranges in code points."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable
from itertools import accumulate, chain
from typing import Any

from .matcher import Matcher
from .passages import Passages, StoredText
from .query import KINDS
from .ranking import PLURAL, Hit

_MATCHES = 3
_WIDTH = 200
_LEAD = 60
_MARKDOWN = KINDS.index("markdown")

_MAX_CHARACTER_BYTES = 4


def matches(
    matcher: Matcher,
    hits: list[list[Hit]],
    text: StoredText,
    cell_ids: list[str | None],
    last_figures: dict[int, int],
) -> list[dict[str, Any]]:
    searched, original = matcher.view(text), text.written
    entries = []
    for hit in _best_hits(hits, searched, last_figures):
        cell = searched.cells[hit.passage]
        entries.append(
            {
                "cell": cell,
                "cell_id": cell_ids[cell],
                "kind": searched.kind(hit.passage),
                "output": searched.output(hit.passage),
                **_snippet(matcher, hit, searched, original),
                "figure": {"cell": cell, "output": last_figures[cell]} if cell in last_figures else None,
            }
        )
    return entries


def _best_hits(hits: list[list[Hit]], passages: Passages, figures: dict[int, int]) -> list[Hit]:
    """A hit on the best line of each of the best cells."""
    text, cells, outputs = passages.text, passages.cells, passages.outputs

    def merit(hit: Hit) -> tuple[float, bool, bool, bool, int]:
        in_heading = passages.kinds[hit.passage] == _MARKDOWN and text.startswith(b"#", _line_of(hit, text))
        whole = 1 if hit.wholeness >= PLURAL else hit.wholeness
        return whole, in_heading, outputs[hit.passage] < 0, cells[hit.passage] in figures, -hit.start

    ordered = sorted(chain.from_iterable(hits), key=merit, reverse=True)
    if len(hits) > 1:
        by_cell = _coverage(hits, lambda hit: cells[hit.passage])
        by_line = _coverage(hits, lambda hit: _line_of(hit, text))
        ordered.sort(
            key=lambda hit: (by_cell[cells[hit.passage]], by_line[_line_of(hit, text)]), reverse=True
        )
    best: dict[int, Hit] = {}
    for hit in ordered:
        best.setdefault(cells[hit.passage], hit)
        if len(best) == _MATCHES:
            break
    return list(best.values())


def _line_of(hit: Hit, text: bytes) -> int:
    return text.rfind(b"\n", 0, hit.start) + 1


def _coverage(hits: list[list[Hit]], place_of: Callable[[Hit], int]) -> Counter[int]:
    """For each place, a point for each term in it, and another if the term is there as a word."""
    points: list[int] = []
    for found in hits:
        points += {place_of(hit) for hit in found}
        points += {place_of(hit) for hit in found if hit.wholeness >= PLURAL}
    return Counter(points)


def _snippet(matcher: Matcher, hit: Hit, searched: Passages, original: Passages) -> dict[str, Any]:
    text = searched.text
    passage_start, passage_end = searched.span(hit.passage)
    # A pattern can match the gap between two passages.
    anchor = min(hit.start, passage_end)
    number = text.count(b"\n", passage_start, anchor)
    line_start = text.rfind(b"\n", 0, anchor) + 1
    line_end = text.find(b"\n", anchor, passage_end)
    line_end = passage_end if line_end < 0 else line_end
    line = original.text[slice(*original.span(hit.passage))].split(b"\n", number + 1)[number].decode()

    reach = _WIDTH * _MAX_CHARACTER_BYTES
    near_start, near_end = max(line_start, anchor - reach), min(line_end, anchor + reach)
    column = _columns(line, text[line_start:line_end], line_start)
    spans = {(anchor, min(hit.end, line_end))}
    for finder in matcher.wanted:
        spans.update(finder.find_all(text, near_start, near_end, 2 * reach))

    match_start = column(anchor, False)
    start = min(len(line) - len(line.lstrip()), match_start)
    if len(line) - start > _WIDTH and match_start - start > _LEAD:
        start = line.find(" ", match_start - _LEAD, match_start) + 1 or match_start - _LEAD
    snippet = line[start : start + _WIDTH]
    ranges: list[list[int]] = []
    for first, last in sorted(spans):
        first, last = max(column(first, False) - start, 0), min(column(last, True) - start, len(snippet))
        if first >= len(snippet):
            break
        if ranges and first < ranges[-1][1]:
            ranges[-1][1] = max(last, ranges[-1][1])
        elif first < last:
            ranges.append([first, last])
    return {"line": number, "column": start, "snippet": snippet, "ranges": ranges}


def _columns(line: str, searched: bytes, offset: int) -> Callable[[int, bool], int]:
    """Maps a position in the searched bytes to a code point of the line as it was written."""
    if line.isascii():
        return lambda position, is_end: position - offset

    def characters(position: int) -> int:
        return len(searched[: position - offset].decode(errors="ignore"))

    if len(searched.decode()) == len(line):
        return lambda position, is_end: characters(position)
    # Folding made it longer: ß became ss.
    ends = list(accumulate(len(character.casefold()) for character in line))
    return lambda position, is_end: (
        bisect_left(ends, characters(position)) + 1 if is_end else bisect_right(ends, characters(position))
    )
