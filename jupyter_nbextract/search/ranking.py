"""Finds where a notebook matches, and scores it by that. Only the best few candidates are read so closely."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import chain, islice, pairwise
from typing import NamedTuple

from . import weights
from .matcher import Matcher, Substring, Word, character_at, character_before
from .passages import Passages, Span
from .tokens import UNSPACED

# How much of a word a match is.
WHOLE, PLURAL, BEGINNING, INSIDE = 1.0, 0.8, 0.4, 0.1

_MAX_HITS = 24
_MAX_SHARED_CELLS = 10
_SAME_CELL_BONUS = 0.35
_ADJACENT_BONUS = 0.25
_LETTER = re.compile(rf"[^\W_{UNSPACED}]")
# Unlike the whole-word toggle, ranking splits at underscores: `roc` is a word of `roc_curve`.
_BREAKS = frozenset(byte for byte in range(128) if not chr(byte).isalnum())
_BREAKS_OF_NAMES = _BREAKS - {ord("_")}


class Hit(NamedTuple):
    start: int
    end: int
    passage: int
    wholeness: float


class Ranker:
    def __init__(self, matcher: Matcher, rarities: Sequence[float]) -> None:
        self._matcher = matcher
        self._rarities = rarities
        self._finders = matcher.wanted[: len(rarities)]
        self._words = [
            Word(finder.term.decode(), rb"[^\W_]").among_ascii if type(finder) is Substring else None
            for finder in self._finders
        ]

    def hits(self, passages: Passages) -> list[list[Hit]]:
        """For each term a bounded sample of its matches, which keeps the telling ones."""
        # A pattern can match where there is no text at all, but there is no cell to show then.
        spans = list(passages.spans(self._matcher.query.kinds)) if passages.kinds else []
        hits = [_sample(passages, spans, finder, _MAX_HITS) for finder in self._finders]
        for word, found in zip(self._words, hits, strict=True):
            if word and len(found) == _MAX_HITS:
                found += _later_words(passages, spans, word, found)
        if len(hits) > 1:
            self._add_neighbours(passages, hits)
        return hits

    def _add_neighbours(self, passages: Passages, hits: list[list[Hit]]) -> None:
        """A common term's sample may end before the cells where the rarest term is."""
        cells = list(dict.fromkeys(passages.cells[hit.passage] for hit in min(hits, key=len)))
        for finder, found in zip(self._finders, hits, strict=True):
            if len(found) >= _MAX_HITS:
                seen = {passages.cells[hit.passage] for hit in found}
                for cell in [cell for cell in cells if cell not in seen][:_MAX_SHARED_CELLS]:
                    spans = list(passages.spans(self._matcher.query.kinds, passages.in_cells(cell, cell)))
                    found += _sample(passages, spans, finder, 1)

    def score(self, passages: Passages, hits: list[list[Hit]]) -> float:
        total = sum(
            rarity * self._term_score(passages, finder, found)
            for rarity, finder, found in zip(self._rarities, self._finders, hits, strict=True)
        )
        return total * (1 + _closeness(passages, hits))

    def _term_score(self, passages: Passages, finder: Substring, hits: list[Hit]) -> float:
        kinds = self._matcher.query.kinds
        in_prose = kinds is None or "markdown" in kinds
        name = _in_label(finder, passages.name.removesuffix(b".ipynb")) if kinds is None else []
        title = _in_label(finder, passages.title) if in_prose else []
        headings = _in_label(finder, passages.headings) if in_prose else []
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
        strength = weights.strength(titled, in_headings, in_source, in_output, passages.source_length)
        if best >= PLURAL:
            return weights.WHOLE_WORD + best * strength
        return weights.PART_OF_WORD * strength


def _sample(passages: Passages, spans: list[Span], finder: Substring, most: int) -> list[Hit]:
    found: list[Span] = []
    for start, end in spans:
        found += finder.find_all(passages.text, start, end, most - len(found))
        if len(found) == most:
            break
    return _as_hits(passages, found)


def _later_words(
    passages: Passages, spans: list[Span], word: re.Pattern[bytes], hits: list[Hit]
) -> list[Hit]:
    """A full sample may be all parts of words, with whole ones still to come."""
    missing = _MAX_HITS - sum([hit.wholeness >= PLURAL for hit in hits])
    resume = hits[-1].end
    matches = (word.finditer(passages.text, max(start, resume), end) for start, end in spans if end > resume)
    return _as_hits(passages, [match.span() for match in islice(chain.from_iterable(matches), missing)])


def _as_hits(passages: Passages, spans: list[Span]) -> list[Hit]:
    text, starts, make = passages.text, passages.starts, Hit._make
    return [
        make((start, end, bisect_right(starts, start) - 1, wholeness(text, start, end)))
        for start, end in spans
    ]


def _in_label(finder: Substring, label: bytes) -> list[float]:
    return [wholeness(label, *span) for span in finder.find_all(label, 0, len(label), 6)]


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


def _closeness(passages: Passages, hits: list[list[Hit]]) -> float:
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
