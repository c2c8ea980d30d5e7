"""Answers a search: narrow by tokens, order cheaply, then read only what the page needs."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from . import snippets
from .matcher import Matcher
from .mounts import Entry, MountedIndex, load, rarities
from .passages import Passages, StoredText
from .planner import plan
from .query import Request
from .ranking import Hit, Ranker
from .records import Figure, read_detail, read_json, read_landmarks
from .selection import Check, Selection

# This many of the best candidates are ordered by their text. It never depends on the page
# asked for, so paging neither skips nor repeats.
CLOSELY_RANKED = 56


class Answer(NamedTuple):
    body: dict[str, Any]
    # Every notebook that was found on the way to this page, for a caller that has its own say on access.
    paths: list[str]
    # Whether `paths` is all that `total` counts.
    complete: bool


class Search:
    def __init__(
        self, shelves: Sequence[MountedIndex], request: Request, refused: frozenset[str] = frozenset()
    ) -> None:
        self._shelves, self._request, self._refused = shelves, request, refused
        self._matcher = Matcher(request.query)
        self._rarities = rarities(shelves, request.query)
        self._ranker = Ranker(self._matcher, self._rarities)
        self._end = request.offset + request.limit
        # Kept for the first matches only, which are the ones that are read again.
        self._texts: dict[Entry, StoredText] = {}
        self._hits: dict[Entry, list[list[Hit]]] = {}

    def notebooks(self) -> Answer:
        selection = self._select(self._check_notebooks, figures=False)
        entries = [entry for entry, _ in selection.found]
        if self._request.ranked and self._request.offset < CLOSELY_RANKED:
            entries[:CLOSELY_RANKED] = self._ranked(entries[:CLOSELY_RANKED])
        return self._answer(selection, self._describe(entries[self._request.offset : self._end]))

    def figures(self) -> Answer:
        selection = self._select(self._check_figures, figures=True)
        page: dict[Entry, slice] = {}
        position = 0
        for entry, count in selection.found:
            if position < self._end and position + count > self._request.offset:
                page[entry] = slice(max(0, self._request.offset - position), self._end - position)
            position += count
        figures, cards = self._matching_figures(list(page)), dict(load(page, "card"))
        results: list[dict[str, Any]] = []
        for entry, part in page.items():
            if entry in figures and entry in cards:
                card, (matching, cell_ids) = read_json(cards[entry]), figures[entry]
                results += (
                    {
                        "path": entry.candidate.path,
                        **dict(zip(Figure._fields[:5], figure, strict=False)),
                        "cell_id": cell_ids[figure.cell],
                        "title": card["metadata"]["title"],
                        "modified": card["modified"],
                    }
                    for figure in matching[part]
                )
        return self._answer(selection, results)

    def _select(self, check: Check, *, figures: bool) -> Selection:
        narrowing = plan(self._request, self._rarities, figures=figures)
        selection = Selection(
            self._shelves, narrowing, self._matcher, check, refused=self._refused, figures=figures
        )
        # Looking further with each refusal keeps the caller's rounds few.
        selection.take(max(self._end, CLOSELY_RANKED) + len(self._refused))
        return selection

    def _answer(self, selection: Selection, results: list[dict[str, Any]]) -> Answer:
        body = {
            "total": selection.total,
            "total_is_exact": selection.exact,
            "total_is_minimum": selection.is_minimum,
            "results": results,
        }
        complete = sum(count for _, count in selection.found) == selection.total
        return Answer(body, [entry.candidate.path for entry, _ in selection.found], complete)

    def _check_notebooks(self, entries: list[Entry]) -> dict[Entry, int]:
        matching = {}
        for entry, text in _load_texts(entries):
            if self._matcher.accepts(self._matcher.view(text)):
                matching[entry] = 1
                if len(self._texts) < CLOSELY_RANKED:
                    self._texts[entry] = text
        return matching

    def _searched(self, entry: Entry) -> Passages:
        return self._matcher.view(self._texts[entry])

    def _read_closely(self, entries: list[Entry]) -> list[Entry]:
        """Find the hits in each of these, and give back those that still exist."""
        self._texts.update(_load_texts([entry for entry in entries if entry not in self._texts]))
        present = [entry for entry in entries if entry in self._texts]
        self._hits |= {e: self._ranker.hits(self._searched(e)) for e in present if e not in self._hits}
        return present

    def _ranked(self, entries: list[Entry]) -> list[Entry]:
        scores = {
            e: self._ranker.score(self._searched(e), self._hits[e]) for e in self._read_closely(entries)
        }
        return sorted(entries, key=lambda entry: (-scores.get(entry, 0), entry.candidate[1:3]))

    def _describe(self, entries: list[Entry]) -> list[dict[str, Any]]:
        matches: dict[Entry, list[dict[str, Any]]] = {}
        if self._matcher.wanted:
            for entry, detail in load(self._read_closely(entries), "detail"):
                matches[entry] = snippets.matches(
                    self._matcher, self._hits[entry], self._texts[entry], *read_landmarks(detail)
                )
        cards = dict(load(entries, "card"))
        return [
            {"path": entry.candidate.path, **read_json(cards[entry]), "matches": matches.get(entry, [])}
            for entry in entries
            if entry in cards
        ]

    def _check_figures(self, entries: list[Entry]) -> dict[Entry, int]:
        return {entry: len(figures) for entry, (figures, _) in self._matching_figures(entries).items()}

    def _matching_figures(self, entries: list[Entry]) -> dict[Entry, tuple[list[Figure], list[str | None]]]:
        details = {entry: read_detail(stored) for entry, stored in load(entries, "detail")}
        matching = {
            e: (detail.figures, detail.cell_ids) for e, detail in details.items() if e.candidate.certain
        }
        for entry, text in _load_texts([e for e in details if not e.candidate.certain]):
            passages, detail = self._matcher.view(text), details[entry]
            figures = [
                each for each in detail.figures if self._matcher.accepts(passages, _around(each, passages))
            ]
            matching[entry] = figures, detail.cell_ids
        return matching


def _load_texts(entries: list[Entry]) -> Iterator[tuple[Entry, StoredText]]:
    return ((entry, StoredText(stored)) for entry, stored in load(entries, "text"))


def _around(figure: Figure, passages: Passages) -> list[int]:
    return [
        *passages.in_cells(figure.first_prose, figure.last_prose),
        *passages.in_cells(figure.cell, figure.cell),
    ]
