"""Several indexes seen as one list: the user's own, and collections attached at folders."""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import repeat
from typing import NamedTuple

from .backends.base import Candidate, Clause, Index, Part, Plan, Tally
from .planner import MAX_TERMS, may_hold
from .query import Query


@dataclass(frozen=True, eq=False)
class MountedIndex:
    index: Index
    # Where the index's root lies in the workspace: empty, or ending in a slash.
    mount: str = ""
    # Set for an index that someone else built. It is asked before a notebook is shown or counted.
    permits: Callable[[str], bool] | None = None

    def localise(self, plan: Plan) -> Plan | None:
        """The plan in this index's own paths, or None if the shelf lies outside the folder asked for."""
        if plan.prefix.startswith(self.mount):
            prefix = plan.prefix.removeprefix(self.mount)
        elif plan.recursive and self.mount.startswith(plan.prefix):
            prefix = ""
        else:
            return None
        pieces = (piece for hint in plan.path_hints for piece in hint.split("/"))
        hints = tuple(piece for piece in pieces if piece not in self.mount.casefold())
        return replace(plan, prefix=prefix, path_hints=hints[:MAX_TERMS])

    def candidates(self, plan: Plan) -> Iterator[Candidate]:
        if (local := self.localise(plan)) is None:
            return iter(())
        found = self.index.candidates(local)
        return (each._replace(path=self.mount + each.path) for each in found) if self.mount else found

    def count(self, plan: Plan) -> Tally:
        local = self.localise(plan)
        return Tally(0, 0) if local is None else self.index.count(local)


class Entry(NamedTuple):
    candidate: Candidate
    shelf: MountedIndex


def merged(shelves: Sequence[MountedIndex], plan: Plan) -> Iterator[Entry]:
    streams = [map(Entry, shelf.candidates(plan), repeat(shelf)) for shelf in shelves]
    return streams[0] if len(streams) == 1 else heapq.merge(*streams, key=lambda entry: entry.candidate[:3])


def load(entries: Iterable[Entry], part: Part) -> Iterator[tuple[Entry, bytes]]:
    by_shelf: dict[MountedIndex, dict[int | str, Entry]] = defaultdict(dict)
    for entry in entries:
        by_shelf[entry.shelf][entry.candidate.key] = entry
    for shelf, by_key in by_shelf.items():
        for key, stored in shelf.index.load(list(by_key), part):
            yield by_key[key], stored


def rarities(shelves: Sequence[MountedIndex], query: Query) -> list[float]:
    """A weight for each term that is ranked by: the fewer notebooks may hold it, the greater."""
    if len(query.terms) < 2:
        return [1.0] * len(query.terms)

    def notebooks(clause: Clause) -> int:
        return sum(shelf.index.count(Plan(possible=clause)).notebooks for shelf in shelves)

    everything = notebooks(Plan().possible)
    return [math.log(2 + everything / (1 + notebooks(may_hold(term)))) for term in query.terms[:MAX_TERMS]]
