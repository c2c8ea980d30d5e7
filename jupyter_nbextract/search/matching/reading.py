"""Loads notebooks' texts for one search, so that its memory follows one notebook and not the page."""

from collections.abc import Iterable, Iterator

from ...notebook.limits import MIB
from ..retrieval.scope import Entry, load
from ..text.passages import StoredText
from .matcher import Matcher
from .matches import Matches

# A text may be needed three times: to select, to rank and for snippets. Past this, it is loaded again.
_KEPT_BYTES = 8 * MIB


class TextReader:
    def __init__(self, matcher: Matcher) -> None:
        self.matcher = matcher
        self._kept: dict[Entry, Matches] = {}
        self._room = _KEPT_BYTES

    def read(self, entries: Iterable[Entry]) -> Iterator[tuple[Entry, Matches]]:
        """Each notebook that still exists, in any order. Hold on to none of them: call `keep`."""
        missing = []
        for entry in entries:
            if (matches := self._kept.get(entry)) is None:
                missing.append(entry)
            else:
                yield entry, matches
        for entry, stored in load(missing, "text"):
            yield entry, Matches(self.matcher, StoredText(stored))

    def keep(self, entry: Entry, matches: Matches) -> None:
        """It will be read again, so spare loading it if there is room."""
        if entry not in self._kept and entry.candidate.length <= self._room:
            self._kept[entry] = matches
            self._room -= entry.candidate.length
