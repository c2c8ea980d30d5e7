"""Looks into the documents that jupyter-collaboration holds open. It need not be installed."""

from typing import Any

from jupyter_server.serverapp import ServerApp

from ..replace.sources import cell_source
from ..service.replace import OpenContent

_EXTENSION = "jupyter_server_ydoc"


async def shared_content(server: ServerApp, path: str) -> OpenContent | None:
    """What its users see of a file, saved or not. Writing the file would throw their unsaved work away."""
    point = server.extension_manager.extension_points.get(_EXTENSION)
    app: Any = point and point.app
    if not hasattr(app, "ywebsocket_server"):
        return None
    notebook = await app.get_document(path=path, content_type="notebook", file_format="json", copy=False)
    if notebook is not None:
        # Field by field, since outputs can be large and this is the event loop.
        return tuple(
            cell_source(
                {
                    "cell_type": cell["cell_type"],
                    "source": str(cell["source"]),
                    "metadata": {"editable": cell.get("metadata", {}).get("editable")},
                }
            )
            for cell in notebook.ycells
        )
    file = await app.get_document(path=path, content_type="file", file_format="text", copy=False)
    return None if file is None else str(file.source)
