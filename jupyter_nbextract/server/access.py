"""Asks a server's own authorizer and contents manager about each notebook that an answer would reveal."""

import asyncio
import copy

from jupyter_core.utils import ensure_async
from jupyter_server.auth.authorizer import AllowAllAuthorizer
from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.utils import url_escape, url_path_join
from tornado.web import HTTPError

from .contents import ManagedStorage


class Access:
    def __init__(self, handler: JupyterHandler, storage: ManagedStorage) -> None:
        self._handler, self._storage = handler, storage
        self._asks_authorizer = type(handler.authorizer) is not AllowAllAuthorizer
        self._allowed: set[str] = set()

    @property
    def is_needed(self) -> bool:
        """With the stock manager and authorizer, the index holds nothing that this user may not see."""
        return self._asks_authorizer or self._storage.has_own_rules

    async def authorizes(self, path: str) -> bool:
        """An authorizer learns the path from the request, so it is shown a request for this file."""
        if not self._asks_authorizer:
            return True
        stand_in = copy.copy(self._handler)
        request = stand_in.request = copy.copy(self._handler.request)
        request.method = "GET"
        request.path = request.uri = url_path_join(stand_in.base_url, "api/contents", url_escape(path))
        stand_in.path_args, stand_in.path_kwargs = [], {"path": f"/{path}"}
        try:
            verdict = stand_in.authorizer.is_authorized(stand_in, stand_in.current_user, "read", "contents")
            return bool(await ensure_async(verdict))
        except HTTPError:
            return False

    async def reveals(self, path: str) -> bool:
        storage = self._storage
        return await self.authorizes(path) and (not storage.has_own_rules or await storage.shows(path))

    async def refused(self, paths: list[str]) -> set[str]:
        """Those that the user may not see. One that is only counted is checked as fully as one shown."""
        for path in paths:
            if path not in self._allowed:
                # An authorizer need not yield, and there may be thousands to ask about.
                await asyncio.sleep(0)
                if await self.reveals(path):
                    self._allowed.add(path)
        return set(paths) - self._allowed
