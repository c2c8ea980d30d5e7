"""Where a workspace's notebooks come from. This is the plain disk; the server adds contents managers."""

from .reading import Item
from .scan import Listing


class Storage:
    async def listing(self, scopes: list[str]) -> Listing | None:
        """The notebooks in these scopes, or None to have a worker walk the disk."""
        return None

    async def listed(self, paths: list[str]) -> set[str]:
        """Those of the paths that are not kept out of view."""
        return set(paths)

    async def fetch(self, path: str, stamp: str) -> Item:
        """What a worker needs in order to read this notebook."""
        return Item(path, stamp)
