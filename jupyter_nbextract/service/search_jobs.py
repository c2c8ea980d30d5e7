"""Worker jobs that search the workspace's own index and its attached collections."""

from contextlib import ExitStack
from typing import NamedTuple

from ..config.settings import Settings
from ..errors import ClusterUnreachable, CollectionUnavailable, IndexUnavailable
from ..formats.as_json import encode
from ..indexing.indexes import own_index
from ..search.engine import Answer, Search
from ..search.mounts import MountedIndex
from ..search.query import Request
from . import collections

Problem = dict[str, str]


class Found(NamedTuple):
    answer: Answer
    problems: list[Problem]
    epoch: str


class Reply(NamedTuple):
    """A search's answer, ready to send."""

    body: bytes
    epoch: str


def find(
    settings: Settings, request: Request, figures: bool, refused: frozenset[str], skip_own: bool = False
) -> Found:
    """Search everything that can be reached, and say what could not be."""
    attached = collections.reachable(settings)
    with ExitStack() as stack:
        own = [] if skip_own else [MountedIndex(stack.enter_context(own_index(settings)))]
        while own or attached:
            try:
                search = Search(own + collections.shelves(settings, attached), request, refused)
                answer = search.figures() if figures else search.notebooks()
                return Found(answer, collections.problems(settings), own[0].index.epoch() if own else "")
            except CollectionUnavailable as error:
                if error.name not in attached:
                    raise
                for name in list(attached) if isinstance(error, ClusterUnreachable) else [error.name]:
                    collections.note_failure(name, error)
                    del attached[name]
    raise IndexUnavailable(" ".join(problem["message"] for problem in collections.problems(settings)))


def reply(found: Found, indexing: bool, problems: list[Problem]) -> Reply:
    return Reply(
        encode({**found.answer.body, "indexing": indexing, "problems": problems + found.problems}),
        found.epoch,
    )


def find_and_reply(
    settings: Settings, request: Request, figures: bool, indexing: bool, problems: list[Problem]
) -> Reply:
    return reply(find(settings, request, figures, frozenset(), skip_own=bool(problems)), indexing, problems)


def probe(settings: Settings) -> tuple[str, list[Problem]]:
    """The attached collections' joint revision, and what is wrong with them."""
    revisions = (index.published_revision for index in collections.reachable(settings).values())
    return "-".join(revisions), collections.problems(settings)
