"""The routes that read one notebook: document, thumbnail and image."""

from jupyter_server.auth.decorator import authorized
from tornado import web

from ..config.settings import contents_path
from ..formats.content import FORMATS
from ..thumbnails.scaling import MAX_SIZE
from .access import Access
from .base import Handler, bad_argument
from .contents import no_file


class FileHandler(Handler):
    async def find(self, path: str) -> tuple[str, str]:
        """The contents path and the fingerprint of a file that this user may read."""
        path = contents_path(path)
        if not await Access(self, self.storage).authorizes(path):
            raise no_file(path)
        return path, await self.storage.fingerprint(path)


class DocumentHandler(FileHandler):
    @web.authenticated
    @authorized
    async def get(self, path: str) -> None:
        format = self.choice("format", FORMATS) or "text"
        path, fingerprint = await self.find(path)
        await self.send(await self.for_caller(self.service.documents.as_json(path, fingerprint, format)))


class ThumbnailHandler(FileHandler):
    def place(self) -> tuple[int, int] | None:
        return None

    @web.authenticated
    @authorized
    async def get(self, path: str) -> None:
        size, wanted = self.number("size", 1, MAX_SIZE), self.place()
        path, fingerprint = await self.find(path)
        images = self.service.images
        place, sha256 = await self.for_caller(images.locate(path, fingerprint, wanted))
        self._tag(sha256, size)
        if self.check_etag_header():
            self.set_status(304)
            self.finish()
            return
        picture = await self.for_caller(images.picture(path, fingerprint, place, sha256, size))
        self._tag(picture.sha256, size)
        await self.send(picture.data, picture.media_type)

    def _tag(self, sha256: str, size: int | None) -> None:
        self.set_header("ETag", f'"{sha256}-{size}"' if size else f'"{sha256}"')
        pinned = self.text("v") == sha256
        self.set_header(
            "Cache-Control", "private, max-age=31536000, immutable" if pinned else "private, no-cache"
        )


class ImageHandler(ThumbnailHandler):
    def place(self) -> tuple[int, int]:
        cell, output = self.number("cell"), self.number("output")
        if cell is None or output is None:
            raise bad_argument("cell" if cell is None else "output", "given, as a whole number")
        return cell, output
