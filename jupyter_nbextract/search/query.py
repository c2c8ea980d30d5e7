"""The query language's one parser. No text is a syntax error: what is not syntax is a term."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from ..errors import BadQuery
from ..notebook.model import Kind
from ..notebook.readers.table import FORMAT_NAMES
from ..notebook.text import without_surrogates
from .text.folding import fold

MAX_QUERY_CHARACTERS = 2000
DEFAULT_LIMIT = 50
MAX_LIMIT = 500

Sort = Literal["relevance", "modified", "path", "natural"]
SORTS: tuple[Sort, ...] = get_args(Sort)
# Which figures are listed. Each is a value of the `has` facet.
FigureSet = Literal["image", "figure", "figure or embed"]
KINDS: tuple[Kind, ...] = get_args(Kind)

_CHOICES = {
    "in": ("code", "markdown", "output", "error"),
    "has": ("thumbnail", "image", "figure", "warning", "error"),
    "format": tuple(FORMAT_NAMES),
}
_PART = re.compile(
    r"""
    (?P<minus> -(?=\S) (?! - | [>=](?:\s|$)) )?  # --flag, -> and -= are what people paste, not exclusions
    (?P<body>
        " (?P<phrase> [^"]+ ) "
      | (?P<key> in|has|lang|kernel|format|path|tag|imports ) :
        (?: " (?P<quoted> [^"]+ ) " | (?P<value> \S+ ) )
      | \S+
    )""",
    re.VERBOSE,
)


class Filter(NamedTuple):
    key: str
    value: str
    negated: bool = False


@dataclass(frozen=True, kw_only=True)
class Query:
    terms: tuple[str, ...] = ()
    excluded: tuple[str, ...] = ()
    filters: tuple[Filter, ...] = ()
    # None looks everywhere, in the file name too.
    kinds: frozenset[Kind] | None = None
    case: bool = False
    word: bool = False
    # Then `terms` holds the one pattern.
    regex: bool = False


@dataclass(frozen=True, kw_only=True)
class Request:
    query: Query
    folder: str = ""
    recursive: bool = True
    sort: Sort | None = None
    limit: int = DEFAULT_LIMIT
    offset: int = 0
    # Whether the total must be exact, however much reading that takes.
    count: bool = False

    @property
    def ranked(self) -> bool:
        return bool(self.query.terms) and self.sort in (None, "relevance")


def parse(text: str, *, case: bool = False, word: bool = False, regex: bool = False) -> Query:
    if len(text) > MAX_QUERY_CHARACTERS:
        raise BadQuery(f"A query may have {MAX_QUERY_CHARACTERS:,} characters. Shorten it.", "query-too-long")
    text = without_surrogates(text).replace("\r\n", "\n")
    if regex and text:
        return Query(terms=(text,), case=case, word=word, regex=True)
    terms: dict[bool, list[str]] = {False: [], True: []}
    filters: list[Filter] = []
    for part in _PART.finditer(text):
        key, value = part["key"], fold(part["quoted"] or part["value"] or "")
        if key and value in _CHOICES.get(key, (value,)):
            filters.append(Filter(key, value, bool(part["minus"])))
        else:
            terms[bool(part["minus"])].append(part["phrase"] or part["body"])
    return Query(
        terms=tuple(dict.fromkeys(terms[False])),
        excluded=tuple(dict.fromkeys(terms[True])),
        filters=tuple(dict.fromkeys(found for found in filters if found.key != "in")),
        kinds=_kinds([found for found in filters if found.key == "in"]),
        case=case,
        word=word,
    )


def _kinds(filters: list[Filter]) -> frozenset[Kind] | None:
    if not filters:
        return None
    wanted = {found.value for found in filters if not found.negated} or set(KINDS)
    unwanted = {found.value for found in filters if found.negated}
    return frozenset(kind for kind in KINDS if kind in wanted - unwanted)
