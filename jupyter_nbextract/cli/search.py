"""The search command."""

import asyncio
import os
import sys
from argparse import Namespace
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..config.settings import Settings
from ..errors import BadQuery, IndexDamaged, IndexUnavailable
from ..search.matcher import Matcher
from ..search.query import Request, parse
from ..service import search_jobs
from .config import configured
from .index import refresh
from .terminal import Failure, complain, harmless_json, one_line, say, write

_PATH, _MATCH, _PLAIN = "\x1b[35m", "\x1b[1;31m", "\x1b[0m"


def search(arguments: Namespace) -> int:
    try:
        query = parse(arguments.query, case=arguments.case, word=arguments.word, regex=arguments.regex)
        # A bad pattern is refused before any indexing.
        Matcher(query)
        found = _find(
            configured(arguments)[0], Request(query=query, sort=arguments.sort, limit=arguments.limit)
        )
    except BadQuery as error:
        raise Failure(error.message) from error
    except IndexUnavailable as error:
        raise Failure(str(error)) from error
    for problem in found.problems:
        complain(problem["message"])
    body = found.answer.body
    if arguments.json:
        write(harmless_json(search_jobs.reply(found, False, []).body) + b"\n")
    else:
        _print(body, arguments)
    return 0 if body["results"] else 1


def _find(settings: Settings, request: Request) -> search_jobs.Found:
    if settings.writes:
        # A shared collection has its own writer; here it is only read.
        reader = replace(settings, writes="", collections=(("", settings.writes),))
        return search_jobs.find(reader, request, False, frozenset(), skip_own=True)
    with suppress(IndexDamaged):
        asyncio.run(refresh(settings))
        return search_jobs.find(settings, request, False, frozenset())
    asyncio.run(refresh(settings))
    return search_jobs.find(settings, request, False, frozenset())


def _print(body: dict[str, Any], arguments: Namespace) -> None:
    coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    for result in body["results"]:
        path = one_line(os.path.normpath(os.path.join(arguments.folder, result["path"])))
        path = f"{_PATH}{path}{_PLAIN}" if coloured else path
        if arguments.files_with_matches or not result["matches"]:
            say(path)
            continue
        for match in result["matches"]:
            snippet = one_line(match["snippet"])
            for start, end in reversed(match["ranges"]) if coloured else ():
                snippet = f"{snippet[:start]}{_MATCH}{snippet[start:end]}{_PLAIN}{snippet[end:]}"
            say(f"{path}: cell {match['cell']}: {snippet}")
    if (more := body["total"] - len(body["results"])) > 0:
        sys.stdout.flush()
        complain(f"{'' if body['total_is_exact'] else 'About '}{more:,} more. Use --limit to see them.")
