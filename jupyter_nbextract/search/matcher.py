"""The one matcher. An index only proposes notebooks; whether one matches is decided here."""

import re
from collections.abc import Sequence

from . import pattern
from .passages import Passages, Span, StoredText
from .query import Query


def character_before(text: bytes, position: int) -> str:
    return text[max(0, position - 4) : position].decode(errors="ignore")[-1:]


def character_at(text: bytes, position: int) -> str:
    return text[position : position + 4].decode(errors="ignore")[:1]


def _in_word(character: str) -> bool:
    return character.isalnum() or character == "_"


class Substring:
    """Finds a term in UTF-8. The subclasses find a whole word and a pattern."""

    def __init__(self, term: str) -> None:
        self.term = term.encode()

    def find(self, text: bytes, start: int, end: int) -> Span | None:
        position = text.find(self.term, start, end)
        return None if position < 0 else (position, position + len(self.term))

    def find_all(self, text: bytes, start: int, end: int, most: int) -> list[Span]:
        term, length = self.term, len(self.term)
        spans: list[Span] = []
        for _ in range(most):
            if (start := text.find(term, start, end)) < 0:
                break
            spans.append((start, start := start + length))
        return spans


class _Searcher(Substring):
    def find_all(self, text: bytes, start: int, end: int, most: int) -> list[Span]:
        spans: list[Span] = []
        while len(spans) < most and start <= end and (span := self.find(text, start, end)):
            spans.append(span)
            start = max(span[1], span[0] + 1)
        return spans


class Word(_Searcher):
    """As in an editor, an end that is punctuation needs no boundary: `.groupby(` is in `df.groupby(x)`."""

    def __init__(self, term: str, word_bytes: bytes = rb"\w") -> None:
        super().__init__(term)
        self._bounded = _in_word(term[0]), _in_word(term[-1])
        literal = re.escape(self.term)
        # The literal comes first because `re` scans for a leading literal quickly.
        before = b"(?<!%b%b)" % (word_bytes, literal) if self._bounded[0] else b""
        after = b"(?!%b)" % word_bytes if self._bounded[1] else b""
        self.among_ascii = re.compile(literal + before + after)

    def find(self, text: bytes, start: int, end: int) -> Span | None:
        while match := self.among_ascii.search(text, start, end):
            neighbours = character_before(text, match.start()), character_at(text, match.end())
            if not any(map(lambda bounded, beside: bounded and _in_word(beside), self._bounded, neighbours)):
                return match.span()
            start = match.start() + 1
        return None


class Pattern(_Searcher):
    def __init__(self, term: str, *, case: bool, word: bool) -> None:
        super().__init__("")
        self._pattern = pattern.compiled(term, case=case, word=word)
        self._group = int(word)

    def find(self, text: bytes, start: int, end: int) -> Span | None:
        match = self._pattern.search(text, start, end)
        return match.span(self._group) if match else None


class Matcher:
    def __init__(self, query: Query) -> None:
        self.query = query
        self.wanted = [self._finder(term) for term in query.terms]
        self._unwanted = [self._finder(term) for term in query.excluded]
        self._paths = [found for found in query.filters if found.key == "path"]

    def _finder(self, term: str) -> Substring:
        query = self.query
        if query.regex:
            return Pattern(term, case=query.case, word=query.word)
        term = term if query.case else term.casefold()
        return Word(term) if query.word else Substring(term)

    def view(self, text: StoredText) -> Passages:
        """The form of a text that this query looks in."""
        return text.written if self.query.case or self.query.regex else text.folded

    @property
    def filters_paths(self) -> bool:
        return bool(self._paths)

    def accepts_path(self, path: str) -> bool:
        # The slash lets `path:/2024/` mean a whole folder name, at the top too.
        folded = "/" + path.casefold()
        return all((found.value in folded) != found.negated for found in self._paths)

    def accepts(self, passages: Passages, among: Sequence[int] | None = None) -> bool:
        """Whether the notebook matches; or, with `among`, just those passages of it."""
        kinds = self.query.kinds
        spans = list(passages.spans(kinds, among))
        name = passages.name if kinds is None and among is None else None

        def occurs(finder: Substring) -> bool:
            for start, end in spans:
                if finder.find(passages.text, start, end):
                    return True
            return name is not None and finder.find(name, 0, len(name)) is not None

        return all(map(occurs, self.wanted)) and not any(map(occurs, self._unwanted))
