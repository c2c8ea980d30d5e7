"""Where a workspace's notebooks come from. This is the plain disk; the server adds contents managers."""

from ..config.settings import Settings
from .fingerprint import twin_in
from .reading import NotebookFile
from .scan import Listing


class Storage:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    async def listing(self, scopes: list[str]) -> Listing | None:
        """The notebooks in these scopes, or None to have a worker walk the disk."""
        return None

    async def listed(self, paths: list[str]) -> set[str]:
        """Those of the paths that are not kept out of view."""
        return set(paths)

    async def fetch(self, path: str, fingerprint: str) -> NotebookFile:
        """What a worker needs in order to read this notebook."""
        return NotebookFile(path, fingerprint)

    async def fetch_with_twin(self, path: str, fingerprint: str) -> NotebookFile:
        file, twin = await self.fetch(path, fingerprint), twin_in(fingerprint)
        return file._replace(twin=await self.fetch(*twin)) if twin else file

    async def contents(self, files: dict[str, str]) -> dict[str, str]:
        """What a worker needs in order to sniff these files: nothing, if it can read them itself."""
        return {}
