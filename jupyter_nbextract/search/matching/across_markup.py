"""Finds a term where Markdown's markup interrupts it: `"harbour seal"` in `*harbour* seal`.

Taking the markup out of a cell is slow, so quick tests first pick the cells where it can help.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator

from ..query import KINDS
from ..text.folding import fold
from ..text.passages import Passages, StoredText
from ..text.prose import MARKUP_BYTES, Prose
from ..text.utf8 import Span
from .finders import Substring, Word

_MARKDOWN = KINDS.index("markdown")


class AcrossMarkup:
    def __init__(self, finder: Substring, *, case: bool) -> None:
        self._finder, self._case = finder, case
        words = finder.term.split(b" ")
        self._folded_words = fold(finder.term.decode()).encode().split()
        self._longest = max(words, key=len)
        self._is_simple = len(words) == 1 and type(finder) is Substring and not case
        suspects = []
        if len(words) > 1:
            # A word of the phrase, and then anything but one plain space.
            leading = b"|".join(map(re.escape, dict.fromkeys(words[:-1])))
            suspects.append(
                b"(?:%b)(?:[%b]| [%b])" % (leading, *map(re.escape, (MARKUP_BYTES[:-1], MARKUP_BYTES)))
            )
        if isinstance(finder, Word):
            # An underscore belongs to a word, unless it is emphasis.
            suspects.append(b"_%b|%b_" % (re.escape(words[0]), re.escape(words[-1])))
        self._suspect = re.compile(b"|".join(suspects)) if suspects else None

    def spans(self, stored: StoredText, searched: Passages) -> list[Span]:
        """In order, the matches on screen that are not also matches as typed."""
        joins = stored.joins
        if self._is_simple and joins.seen.count(self._longest) == joins.broken.count(self._longest):
            return []
        passages = {*self._with_joined_word(stored), *self._with_markup_beside_a_word(searched)}
        return [span for passage in sorted(passages) for span in self._only_on_screen(searched, passage)]

    def _with_joined_word(self, stored: StoredText) -> Iterator[int]:
        if present := [word for word in self._folded_words if word in stored.joins.seen]:
            for passage, seen in zip(stored.joined_passages, stored.joins.seen.split(b"\n"), strict=True):
                if any(word in seen for word in present):
                    yield passage

    def _with_markup_beside_a_word(self, searched: Passages) -> Iterator[int]:
        text, position = searched.text, 0
        while self._suspect and searched.kinds and (position := text.find(self._longest, position)) >= 0:
            passage = searched.at(position)
            if searched.kinds[passage] == _MARKDOWN and self._suspect.search(text, *searched.span(passage)):
                yield passage
            position = searched.starts[passage + 1]

    def _only_on_screen(self, searched: Passages, passage: int) -> Iterator[Span]:
        source, offset = searched.text_of(passage), searched.starts[passage]
        prose = Prose(source, case=self._case)
        typed = list(self._finder.spans(source, 0, len(source)))
        ends = [end for _, end in typed]
        for start, end in map(prose.in_source, self._finder.spans(prose.text, 0, len(prose.text))):
            following = bisect_right(ends, start)
            if following == len(typed) or typed[following][0] >= end:
                yield offset + start, offset + end
