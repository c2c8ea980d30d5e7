"""Contents managers and an authorizer of the kinds that deployments bring."""

import base64
from datetime import UTC, datetime

from jupyter_server.auth.authorizer import Authorizer
from jupyter_server.services.contents.checkpoints import AsyncCheckpoints, Checkpoints
from jupyter_server.services.contents.filemanager import AsyncFileContentsManager
from jupyter_server.services.contents.manager import AsyncContentsManager, ContentsManager
from tornado.web import HTTPError


class InMemory:
    """It has no disk, and emits no events."""

    def __init__(self, **options):
        super().__init__(**options)
        self.files = {}
        self.offline = set()

    def put(self, path, data):
        self.files[path] = data, datetime.now(UTC)

    def model(self, path, content):
        path = path.strip("/")
        model = {"name": path.rpartition("/")[2], "path": path, "content": None, "format": None}
        if content and path in self.offline:
            raise ConnectionError
        if path in self.files:
            data, modified = self.files[path]
            model |= {"type": "notebook", "size": len(data), "last_modified": modified}
            return model | (
                {"content": base64.b64encode(data).decode(), "format": "base64"} if content else {}
            )
        prefix = path and path + "/"
        names = {name.removeprefix(prefix).split("/")[0] for name in self.files if name.startswith(prefix)}
        if path and not names:
            raise HTTPError(404)
        return model | {"type": "directory", "content": [self.model(prefix + name, False) for name in names]}


class SyncMemoryManager(InMemory, ContentsManager):
    checkpoints_class = Checkpoints

    def is_hidden(self, path):
        return "secret" in path

    def get(self, path, content=True, **_):
        return self.model(path, content)


class AsyncMemoryManager(InMemory, AsyncContentsManager):
    checkpoints_class = AsyncCheckpoints

    async def is_hidden(self, path):
        return "secret" in path

    async def get(self, path, content=True, **_):
        return self.model(path, content)


class GuardedFileManager(AsyncFileContentsManager):
    """On disk, but it leaves some names out of its listings, and refuses others."""

    refused = frozenset()

    async def get(self, path, content=True, **options):
        if path.strip("/") in self.refused:
            raise HTTPError(403)
        model = await super().get(path, content=content, **options)
        if content and model["type"] == "directory":
            model["content"] = [entry for entry in model["content"] if "unlisted" not in entry["name"]]
        return model


class JupytextAwareManager(GuardedFileManager):
    """It hides a file only once Jupytext has derived its own manager from it."""

    async def is_hidden(self, path):
        return hasattr(self, "formats") and "hidden-under-jupytext" in path


class PathAuthorizer(Authorizer):
    actions = frozenset({"read", "write"})

    def is_authorized(self, handler, user, action, resource):
        return (
            resource == "contents"
            and action in self.actions
            and "api/contents/private" not in handler.request.path
        )
