"""Scores a notebook by where it matches, and picks the matches to show."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, islice, pairwise
from typing import NamedTuple

from ..query import KINDS
from ..retrieval import weights
from ..retrieval.scope import Entry
from ..retrieval.tokens import UNSPACED, density
from ..text.passages import Passages
from ..text.utf8 import Span, character_at, character_before
from .finders import Finder, Substring, Word
from .matcher import Term
from .matches import Hit, Matches
from .reading import TextReader

# How much of a word a match is.
WHOLE, PLURAL, BEGINNING, INSIDE = 1.0, 0.8, 0.4, 0.1

_SHOWN = 3
_MAX_HITS = 24
_MAX_SHARED_CELLS = 10
_SAME_CELL_BONUS = 0.35
_ADJACENT_BONUS = 0.25
_MARKDOWN = KINDS.index("markdown")
_LETTER = re.compile(rf"[^\W_{UNSPACED}]")
# Unlike the whole-word toggle, ranking splits at underscores: `roc` is a word of `roc_curve`.
_BREAKS = frozenset(byte for byte in range(128) if not chr(byte).isalnum())
_BREAKS_OF_NAMES = _BREAKS - {ord("_")}


class Graded(NamedTuple):
    start: int
    end: int
    passage: int
    wholeness: float


class Ranker:
    def __init__(self, reader: TextReader, term_weights: Sequence[float]) -> None:
        self._reader = reader
        self._weights = term_weights
        self._terms = reader.matcher.wanted[: len(term_weights)]
        self._words = [
            Word(term.finder.term.decode(), rb"[^\W_]").among_ascii
            if type(term.finder) is Substring
            else None
            for term in self._terms
        ]
        self._best: dict[Entry, list[Hit]] = {}

    def ranked(self, entries: list[Entry]) -> list[Entry]:
        scores = {}
        for entry, matches in self._reader.read(entries):
            self._reader.keep(entry, matches)
            hits = self._hits(matches)
            scores[entry] = self._score(matches, hits)
            self._best[entry] = _best_hits(hits, matches)
        return sorted(entries, key=lambda entry: (-scores.get(entry, 0), entry.candidate[1:3]))

    def best_hits(self, entries: list[Entry]) -> dict[Entry, list[Hit]]:
        """For each notebook, a match on the best line of each of its best cells."""
        for entry, matches in self._reader.read(e for e in entries if self._terms and e not in self._best):
            self._reader.keep(entry, matches)
            self._best[entry] = _best_hits(self._hits(matches), matches)
        return self._best

    def _hits(self, matches: Matches) -> list[list[Graded]]:
        """For each term a bounded sample of its matches, which keeps the telling ones."""
        passages = matches.searched
        hits = [_graded(passages, islice(matches.spans(term), _MAX_HITS)) for term in self._terms]
        for word, found in zip(self._words, hits, strict=True):
            if word and len(found) == _MAX_HITS:
                found += _later_words(passages, matches.regions, word, found)
        if len(hits) > 1:
            self._add_neighbours(matches, hits)
        return hits

    def _add_neighbours(self, matches: Matches, hits: list[list[Graded]]) -> None:
        """A common term's sample may end before the cells where the rarest term is."""
        passages = matches.searched
        cells = list(dict.fromkeys(passages.cells[hit.passage] for hit in min(hits, key=len)))
        for term, found in zip(self._terms, hits, strict=True):
            if len(found) >= _MAX_HITS:
                seen = {passages.cells[hit.passage] for hit in found}
                for cell in [cell for cell in cells if cell not in seen][:_MAX_SHARED_CELLS]:
                    regions = passages.regions(matches.matcher.query.kinds, passages.in_cells(cell, cell))
                    found += _graded(passages, islice(matches.spans(term, regions), 1))

    def _score(self, matches: Matches, hits: list[list[Graded]]) -> float:
        total = sum(
            weight * _term_score(matches, term, found)
            for weight, term, found in zip(self._weights, self._terms, hits, strict=True)
        )
        return total * (1 + _closeness(matches.searched, hits))


def _term_score(matches: Matches, term: Term, hits: list[Graded]) -> float:
    passages, kinds, finder = matches.searched, matches.matcher.query.kinds, term.finder
    in_prose = kinds is None or "markdown" in kinds
    name = _in_label(finder, passages.labels.stem) if kinds is None else []
    title = _in_label(finder, passages.labels.title) if in_prose else []
    headings = _in_label(finder, passages.labels.headings) if in_prose else []
    source = [hit.wholeness for hit in hits if passages.outputs[hit.passage] < 0]
    output = [hit.wholeness for hit in hits if passages.outputs[hit.passage] >= 0]
    best = max([*name, *title, *source, *output], default=INSIDE)
    lesser, greater = sorted([max(name, default=0), max(title, default=0)])
    # Beside a whole word, the inside of another one (the roc in "process") is noise.
    floor = BEGINNING if best >= PLURAL else 0
    in_headings, in_source, in_output = (
        sum([share for share in place if share >= floor]) for place in (headings, source, output)
    )
    if len(hits) >= _MAX_HITS:
        # The sample ends early. Suppose that the rest of the text goes on somewhat as it began.
        unseen = (len(passages.text) / max(1, hits[-1].end, hits[_MAX_HITS - 1].end)) ** 0.5
        in_source, in_output = in_source * unseen, in_output * unseen
    titled = greater + lesser / 4 if greater >= floor else 0
    strength = (
        weights.TITLE * titled
        + weights.of_headings(in_headings)
        + weights.SOURCE * min(in_source, 1)
        + weights.of_source(density(in_source, matches.stored.source_length))
        + weights.of_output(density(in_output, matches.stored.source_length))
    )
    if best >= PLURAL:
        return weights.WHOLE_WORD + best * strength
    return weights.PART_OF_WORD * strength


def _later_words(
    passages: Passages, regions: list[Span], word: re.Pattern[bytes], hits: list[Graded]
) -> list[Graded]:
    """A full sample may be all parts of words, with whole ones still to come."""
    missing = _MAX_HITS - sum([hit.wholeness >= PLURAL for hit in hits])
    resume = hits[-1].end
    found = (word.finditer(passages.text, max(start, resume), end) for start, end in regions if end > resume)
    return _graded(passages, [match.span() for match in islice(chain.from_iterable(found), missing)])


def _graded(passages: Passages, spans: Iterable[Span]) -> list[Graded]:
    text, starts, make = passages.text, passages.starts, Graded._make
    return [
        make((start, end, bisect_right(starts, start) - 1, wholeness(text, start, end)))
        for start, end in spans
    ]


def _in_label(finder: Finder, label: bytes) -> list[float]:
    return [wholeness(label, *span) for span in islice(finder.spans(label, 0, len(label)), 6)]


def wholeness(text: bytes, start: int, end: int) -> float:
    # Whoever types `roc_curve` means that name, and not `plot_roc_curves`.
    breaks = _BREAKS if text.find(b"_", start, end) < 0 else _BREAKS_OF_NAMES
    if start and text[start - 1] not in breaks and _joins(text, start, breaks):
        return INSIDE
    if end == len(text) or text[end] in breaks or not _joins(text, end, breaks):
        return WHOLE
    is_plural = end - start > 2 and text[end] == ord("s") and not _joins(text, end + 1, breaks)
    return PLURAL if is_plural else BEGINNING


def _joins(text: bytes, position: int, breaks: frozenset[int]) -> bool:
    """Whether a word runs across this position."""
    if not 0 < position < len(text):
        return False
    before, after = text[position - 1], text[position]
    if before < 128 and after < 128:
        return before not in breaks and after not in breaks
    return bool(
        _LETTER.match(character_before(text, position)) and _LETTER.match(character_at(text, position))
    )


def _closeness(passages: Passages, hits: list[list[Graded]]) -> float:
    """A bonus for terms that share a cell, and more for terms that follow each other."""
    bonus = 0.0
    for first, second in pairwise(hits):
        cells = {passages.cells[hit.passage] for hit in first if hit.wholeness > INSIDE}
        if any(passages.cells[hit.passage] in cells for hit in second):
            bonus += _SAME_CELL_BONUS
            starts = {hit.start for hit in second}
            adjacent = sum(hit.end in starts or hit.end + 1 in starts for hit in first)
            bonus += _ADJACENT_BONUS * adjacent / (adjacent + 1)
    return bonus / max(1, len(hits) - 1)


def _best_hits(hits: list[list[Graded]], matches: Matches) -> list[Hit]:
    passages, figures = matches.searched, matches.stored.cell_table.last_figures
    text, cells, outputs = passages.text, passages.cells, passages.outputs

    def merit(hit: Graded) -> tuple[float, bool, bool, bool, int]:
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
        best.setdefault(cells[hit.passage], Hit(*hit[:3]))
        if len(best) == _SHOWN:
            break
    return list(best.values())


def _line_of(hit: Graded, text: bytes) -> int:
    return text.rfind(b"\n", 0, hit.start) + 1


def _coverage(hits: list[list[Graded]], place_of: Callable[[Graded], int]) -> Counter[int]:
    """For each place, a point for each term in it, and another if the term is there as a word."""
    points: list[int] = []
    for found in hits:
        points += {place_of(hit) for hit in found}
        points += {place_of(hit) for hit in found if hit.wholeness >= PLURAL}
    return Counter(points)
