"""The search command."""

import asyncio
import os
import sys
from argparse import Namespace
from contextlib import suppress
from dataclasses import replace
from functools import partial

import msgspec

from ..config.settings import Settings
from ..errors import BadQuery, IndexDamaged, IndexUnavailable
from ..search.engine import search_notebooks
from ..search.matching.matcher import Matcher
from ..search.query import Request, parse
from ..search.results import NotebookResult, Page
from ..service.search_jobs import Conditions, P, Search, as_page
from .config import configured
from .index import refresh
from .terminal import Failure, complain, harmless_json, one_line, say, write

_PATH, _MATCH, _PLAIN = "\x1b[35m", "\x1b[1;31m", "\x1b[0m"


def search(arguments: Namespace) -> int:
    try:
        query = parse(arguments.query, case=arguments.case, word=arguments.word, regex=arguments.regex)
        # A bad pattern is refused before any indexing.
        Matcher(query)
        request = Request(query=query, sort=arguments.sort, limit=arguments.limit)
        page = _find(configured(arguments)[0], partial(search_notebooks, request=request))
    except BadQuery as error:
        raise Failure(error.message) from error
    except IndexUnavailable as error:
        raise Failure(str(error)) from error
    for problem in page.problems:
        complain(problem.message)
    if arguments.json:
        write(harmless_json(msgspec.json.encode(page)) + b"\n")
    else:
        _print(page, arguments)
    return 0 if page.results else 1


def _find(settings: Settings, search: Search[P]) -> P:
    if settings.writes:
        # A shared collection has its own writer; here it is only read.
        reader = replace(settings, writes="", collections=(("", settings.writes),))
        return as_page(reader, search, Conditions(collections_only=True)).page
    with suppress(IndexDamaged):
        asyncio.run(refresh(settings))
        return as_page(settings, search, Conditions()).page
    asyncio.run(refresh(settings))
    return as_page(settings, search, Conditions()).page


def _print(page: Page[NotebookResult], arguments: Namespace) -> None:
    def shown(path: str) -> str:
        return one_line(os.path.normpath(os.path.join(arguments.folder, path)))

    coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR")

    def label(path: str) -> str:
        return f"{_PATH}{shown(path)}{_PLAIN}" if coloured else shown(path)

    for result in page.results:
        if arguments.files_with_matches or not result.matches:
            say(label(result.path))
            continue
        for match in result.matches:
            snippet = one_line(match.snippet)
            for start, end in reversed(match.ranges) if coloured else ():
                snippet = f"{snippet[:start]}{_MATCH}{snippet[start:end]}{_PLAIN}{snippet[end:]}"
            place = match.file_line or f" cell {match.cell}"
            say(f"{label(match.twin or result.path)}:{place}: {snippet}")
    sys.stdout.flush()
    if (more := page.total - len(page.results)) > 0:
        complain(f"{'' if page.total_is_exact else 'At least '}{more:,} more. Use --limit to see them.")
    if page.partly_indexed:
        complain(f"Some text was too long to be searched, in {', '.join(map(shown, page.partly_indexed))}.")
