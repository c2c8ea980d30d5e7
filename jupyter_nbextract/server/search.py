"""The routes over the index: search, figures, status and reindex."""

from dataclasses import replace

from jupyter_server.auth.decorator import authorized
from tornado import web

from ..config.settings import contents_path
from ..formats.as_json import encode
from ..search.query import DEFAULT_LIMIT, MAX_LIMIT, SORTS, Request, parse
from .access import Access
from .base import Handler


class SearchHandler(Handler):
    figures = False

    @web.authenticated
    @authorized
    async def get(self) -> None:
        limit = self.number("limit")
        request = Request(
            query=parse(
                self.text("q") or "", case=self.flag("case"), word=self.flag("word"), regex=self.flag("regex")
            ),
            folder=contents_path(self.text("folder") or ""),
            recursive=self.flag("recursive", True),
            sort=self.choice("sort", SORTS),
            limit=DEFAULT_LIMIT if limit is None else min(limit, MAX_LIMIT),
            offset=self.number("offset") or 0,
        )
        access = Access(self, self.storage)
        check = access.refused if access.is_needed else None
        await self.send(
            await self.for_caller(self.service.searches.search(request, figures=self.figures, check=check))
        )


class FiguresHandler(SearchHandler):
    figures = True


class StatusHandler(Handler):
    # It is polled, and must not keep an idle server from being culled.
    _track_activity = False

    @web.authenticated
    @authorized
    async def get(self) -> None:
        status = self.service.status()
        access = Access(self, self.storage)
        skipped = [entry for entry in status.skipped if await access.reveals(entry.path)]
        await self.send(encode(replace(status, skipped=skipped)))


class ReindexHandler(Handler):
    @web.authenticated
    @authorized
    async def post(self) -> None:
        self.service.indexer.request_scan()
        self.set_status(202)
        await self.send(encode({"state": "indexing"}))
