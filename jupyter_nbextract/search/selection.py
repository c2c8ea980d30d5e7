"""Walks the candidates in order, checking only as many as a page needs, and counts the rest cheaply."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from ..notebook.limits import MIB
from .backends.base import EVERY, Plan, Tally, Without, all_of
from .matcher import Matcher
from .mounts import Entry, MountedIndex, merged

# How much is read beyond the page just to make `total` exact. A small workspace has time to spare.
COUNTING_BYTES, COUNTING_NOTEBOOKS = MIB, 32
SMALL_WORKSPACE, SMALL_COUNTING_BYTES = 2500, 48 * MIB
_SPARE, _LARGEST_BATCH = 6, 512

# How many results each of these notebooks gives: 0 or 1 in a search, any number of figures.
Check = Callable[[list[Entry]], dict[Entry, int]]


class Selection:
    def __init__(
        self,
        shelves: Sequence[MountedIndex],
        plan: Plan,
        matcher: Matcher,
        check: Check,
        *,
        refused: frozenset[str],
        figures: bool,
    ) -> None:
        self.found: list[tuple[Entry, int]] = []
        self.total = 0
        self.exact = True
        # The total leaves out notebooks whose access has not been checked.
        self.is_minimum = False
        self._shelves, self._plan, self._matcher, self._check = shelves, plan, matcher, check
        self._refused, self._figures = refused, figures
        self._stream = merged(shelves, plan)
        self._settled: Counter[MountedIndex] = Counter()
        self._doubted: Counter[MountedIndex] = Counter()
        self._seen: set[str] = set()
        self._passed = 0

    def take(self, wanted: int) -> None:
        """Find at least this many results, if there are so many, and then the total."""
        while self.total <= wanted:
            # As many as should do, going by how many have matched so far.
            size = min(_LARGEST_BATCH, _SPARE + round((wanted - self.total) / self._rate(True) * 0.5))
            batch = list(islice(self._stream, size))
            self.found += self._results(batch)
            if len(batch) < size:
                return
        self._count_rest()

    def _results(self, entries: list[Entry]) -> list[tuple[Entry, int]]:
        self._settled.update([entry.shelf for entry in entries])
        if self._filtered:
            entries = list(filter(self._admits, entries))
        doubtful = [entry for entry in entries if not entry.candidate.certain]
        checked = self._check(doubtful) if doubtful else {}
        self._doubted.update([entry.shelf for entry in doubtful])
        self._seen.update([entry.candidate.path for entry in doubtful])
        self._passed += sum(checked.values())
        results = [
            (entry, count)
            for entry in entries
            if (
                count := self._size(entry.candidate.images)
                if entry.candidate.certain
                else checked.get(entry, 0)
            )
        ]
        self.total += sum([count for _, count in results])
        return results

    def _size(self, images: int) -> int:
        return images if self._figures else 1

    @property
    def _filtered(self) -> bool:
        return bool(self._refused or self._matcher.filters_paths or any(s.permits for s in self._shelves))

    def _admits(self, entry: Entry) -> bool:
        path, permits = entry.candidate.path, entry.shelf.permits
        return (
            path not in self._refused and self._matcher.accepts_path(path) and (not permits or permits(path))
        )

    def _count_rest(self) -> None:
        plan, stream, counted = self._plan, self._stream, True
        if not self._filtered and plan.certain is not None:
            # The index can count the certain ones by itself, and need only list the others.
            sure = replace(plan, possible=all_of([plan.possible, plan.certain]))
            self.total = self._passed + sum(self._units(shelf.count(sure)) for shelf in self._shelves)
            if plan.certain == EVERY:
                return
            plan = replace(
                plan, possible=all_of([plan.possible, Without(plan.certain)]), certain=None, boosts=()
            )
            stream = (
                entry for entry in merged(self._shelves, plan) if entry.candidate.path not in self._seen
            )
            counted = False
        small = sum(shelf.index.count(Plan()).notebooks for shelf in self._shelves) <= SMALL_WORKSPACE
        if not (small or self._filtered) and (left := self._left(plan, counted)) > COUNTING_NOTEBOOKS:
            # Even listing them would cost more than the page did.
            self._estimate(left, counted)
            return
        rest, ended = self._affordable(stream, SMALL_COUNTING_BYTES if small else COUNTING_BYTES)
        self._results(rest if ended else [entry for entry in rest if entry.candidate.certain])
        if not ended:
            self._estimate(self._left(plan, counted), counted)

    def _left(self, plan: Plan, of_all: bool) -> int:
        """The user's own candidates that have not been dealt with."""
        settled = self._settled if of_all else self._doubted
        own = [shelf for shelf in self._shelves if not shelf.permits]
        return max(0, sum(shelf.count(plan).notebooks - settled[shelf] for shelf in own))

    def _estimate(self, left: int, of_all: bool) -> None:
        self.exact = False
        self.is_minimum = any(shelf.permits for shelf in self._shelves)
        self.total += round(left * self._rate(of_all))

    def _affordable(self, stream: Iterator[Entry], budget: int) -> tuple[list[Entry], bool]:
        """As many candidates as are worth checking just to count them, and whether that is all."""
        lookahead = min(shelf.index.lookahead for shelf in self._shelves)
        rest: list[Entry] = []
        for entry in islice(stream, lookahead):
            budget -= 0 if entry.candidate.certain else entry.candidate.length
            if budget < 0:
                return rest, False
            rest.append(entry)
        return rest, len(rest) < lookahead

    def _units(self, tally: Tally) -> int:
        return tally.images if self._figures else tally.notebooks

    def _rate(self, of_all: bool) -> float:
        """The results that a candidate gives on average: any candidate, or one that needs checking."""
        results, among = (self.total, self._settled) if of_all else (self._passed, self._doubted)
        return (results + 1) / (among.total() + 2)
