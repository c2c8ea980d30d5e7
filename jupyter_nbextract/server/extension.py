"""Wires the workspace and its routes into Jupyter Server."""

from typing import Any

from jupyter_server.extension.application import ExtensionApp

from ..workspace.options import Options
from ..workspace.settings import contents_path
from ..workspace.workspace import Workspace
from .contents import storage_for
from .routes import ROUTES


class NbExtract(ExtensionApp, Options):
    name = "nbextract"
    description = "Search, thumbnails and text extraction for notebooks."
    workspace: Workspace | None = None

    def initialize_handlers(self) -> None:
        assert self.serverapp and self.serverapp.event_logger
        manager = self.serverapp.contents_manager
        storage = storage_for(manager, self.serverapp.root_dir, self)
        self.workspace = Workspace(storage.settings, storage, self, self.log)
        self.handlers += [
            (f"/nbextract/{pattern}", handler, {"workspace": self.workspace, "storage": storage})
            for pattern, handler in ROUTES
        ]
        self.serverapp.event_logger.add_listener(
            schema_id=manager.event_schema_id, listener=self._on_contents_event
        )

    async def _on_contents_event(self, logger: Any, schema_id: str, data: dict[str, Any]) -> None:
        # Reading emits an event too, and indexing reads.
        if self.workspace and data["action"] != "get":
            paths = (data[key] for key in ("path", "source_path") if data.get(key))
            self.workspace.indexer.look(map(contents_path, paths))

    async def _start_jupyter_server_extension(self, serverapp: Any) -> None:
        if self.workspace:
            self.workspace.indexer.start()

    async def stop_extension(self) -> None:
        if self.workspace:
            await self.workspace.stop()
