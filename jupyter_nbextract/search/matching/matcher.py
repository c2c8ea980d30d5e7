"""A query made ready for reading texts. An index only proposes notebooks; the text decides."""

from typing import NamedTuple

from ..query import Query
from ..text.folding import fold
from .across_markup import AcrossMarkup
from .finders import Finder, Pattern, Substring, Word


class Term(NamedTuple):
    typed: str
    finder: Finder
    # A pattern, or a term of several lines, matches only what was typed.
    across_markup: AcrossMarkup | None = None


class Matcher:
    """It raises BadQuery for a pattern that is not valid."""

    def __init__(self, query: Query) -> None:
        self.query = query
        # A pattern is not folded: RE2 itself ignores case, and `[é-ü]` has no folded form.
        self.keeps_case = query.case or query.regex
        self.wanted = [self._term(term) for term in query.terms]
        self.unwanted = [self._term(term) for term in query.excluded]
        self._paths = [found for found in query.filters if found.key == "path"]

    def _term(self, typed: str) -> Term:
        query = self.query
        # A term that folding removes, such as a soft hyphen, is in no folded text.
        text = fold(typed, case=self.keeps_case) or typed
        if query.regex:
            return Term(typed, Pattern(text, case=query.case, word=query.word))
        finder = Word(text) if query.word else Substring(text)
        return Term(typed, finder, None if "\n" in text else AcrossMarkup(finder, case=self.keeps_case))

    @property
    def filters_paths(self) -> bool:
        return bool(self._paths)

    def accepts_path(self, path: str) -> bool:
        # The slash lets `path:/2024/` mean a whole folder name, at the top too.
        folded = "/" + fold(path)
        return all((found.value in folded) != found.negated for found in self._paths)
