"""Wires the workspace and its routes into Jupyter Server."""

from typing import Any

from jupyter_server.extension.application import ExtensionApp

from ..config.options import Options
from ..config.settings import contents_path
from ..service.service import Service
from .contents import storage_for
from .routes import ROUTES


class NbExtract(ExtensionApp, Options):
    name = "nbextract"
    description = "Search, thumbnails and text extraction for notebooks."
    service: Service | None = None

    def initialize_handlers(self) -> None:
        assert self.serverapp and self.serverapp.event_logger
        manager = self.serverapp.contents_manager
        storage = storage_for(manager, self.serverapp.root_dir, self)
        self.service = Service(storage, self, self.log)
        self.handlers += [
            (f"/nbextract/{pattern}", handler, {"service": self.service, "storage": storage})
            for pattern, handler in ROUTES
        ]
        self.serverapp.event_logger.add_listener(
            schema_id=manager.event_schema_id, listener=self._on_contents_event
        )

    async def _on_contents_event(self, logger: Any, schema_id: str, data: dict[str, Any]) -> None:
        # Reading emits an event too, and indexing reads.
        if self.service and data["action"] != "get":
            paths = (data[key] for key in ("path", "source_path") if data.get(key))
            self.service.indexer.request_scan(map(contents_path, paths))

    async def _start_jupyter_server_extension(self, serverapp: Any) -> None:
        if self.service:
            self.service.indexer.start()

    async def stop_extension(self) -> None:
        if self.service:
            await self.service.stop()
