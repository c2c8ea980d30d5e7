"""The Tika 3 server protocol, for notebooks alone."""

from typing import Any
from urllib.parse import quote

from tornado import web

from ... import __version__
from ...errors import Error, NotFound
from ...formats.as_json import encode
from ...formats.content import Format
from ...formats.fields import PARSED_BY
from ...notebook.model import MEDIA_TYPE
from ...service import tika
from ...service.tika import JSON, Resource, TikaRequest
from ..uploads.handlers import UploadHandler
from . import headers

_PROTOCOL = "3.3.2"
_FORMATS: dict[str, Format] = {
    "text": "text",
    "txt": "text",
    "html": "html",
    "xml": "xml",
    "ignore": "none",
    "text/plain": "text",
    "text/html": "html",
}


class TikaHandler(UploadHandler):
    async def prepare(self) -> None:  # type: ignore[override]
        # Some clients can only send a user and a password. The identity provider still decides.
        if password := headers.basic_password(self.request.headers):
            self.request.headers["Authorization"] = f"token {password}"
        await super().prepare()

    def describe(self, status: int, error: Error) -> bytes:
        # The `tika` client ignores the status, and would take any body for a result.
        super().describe(status, error)
        self._name_cause(error.reason, error.message)
        return b""

    def _name_cause(self, reason: str, message: str) -> None:
        self.set_header("X-NbExtract-Reason", reason)
        self.set_header("X-NbExtract-Message", quote(message[:500], safe=" !\"'()*,/:;=?`"))

    def offer(self, *media_types: str) -> str:
        return headers.negotiate(self.request.headers, media_types)

    async def reply(self, body: bytes, media_type: str) -> None:
        await self.send(
            body, f"{media_type}; charset=UTF-8" if media_type.startswith("text/") else media_type
        )


class _ResourceHandler(TikaHandler):
    def read_arguments(self) -> None:
        route: dict[str, Any] = self.path_kwargs
        self._request = self._reading(**route)._replace(
            name=headers.file_name(self.request.headers),
            write_limit=headers.limit(self.request.headers, "writeLimit"),
            max_embedded=headers.limit(self.request.headers, "maxEmbeddedResources"),
        )

    def _reading(self, resource: Resource, kind: str | None = None, field: str | None = None) -> TikaRequest:
        match resource:
            case "tika" if kind is None:
                media_type = self.offer("text/xml", "text/html", "text/plain", JSON, "application/xml")
                return TikaRequest(resource, media_type, _FORMATS.get(media_type, "xml"))
            case "tika" | "rmeta":
                return TikaRequest(resource, JSON, _FORMATS[kind or "xml"])
            case "meta":
                offers = ["text/csv", JSON, *(["text/plain"] if field else [])]
                return TikaRequest(resource, self.offer(*offers), field=field)
            case "detect":
                return TikaRequest(resource, "text/plain")
        return TikaRequest(resource, self.offer("application/zip", "application/x-tar"))

    async def answer(self, *, form: bool) -> None:
        if self._refused:
            return
        body, damage = await self.work_on_body(tika.answer, self._request, form=form)
        if damage:
            self._name_cause(damage.code, damage.message)
        if body is None:
            self.set_status(204)
            self.finish()
        else:
            await self.reply(body, self._request.media_type)


class PutHandler(_ResourceHandler):
    body_method = "PUT"

    @web.authenticated
    async def put(self, **_: Any) -> None:
        await self.answer(form=False)


class FormHandler(_ResourceHandler):
    body_method = "POST"

    @web.authenticated
    async def post(self, **_: Any) -> None:
        await self.answer(form=True)


class GreetingHandler(PutHandler):
    @web.authenticated
    async def get(self, **_: Any) -> None:
        greeting = f"This is Tika Server (jupyter-nbextract {__version__}, for notebooks alone). Please PUT\n"
        await self.reply(greeting.encode(), "text/plain")


class AboutHandler(TikaHandler):
    @web.authenticated
    async def get(self, topic: str) -> None:
        if topic == "version":
            # Clients pick their dialect by the number after "Apache Tika".
            line = f"Apache Tika {_PROTOCOL} protocol, jupyter-nbextract {__version__}"
            await self.reply(line.encode(), "text/plain")
        elif self.offer("text/plain", JSON) != JSON:
            await self.reply(f"{MEDIA_TYPE}\n  parser: {PARSED_BY}\n".encode(), "text/plain")
        elif topic == "mime-types":
            await self.reply(
                encode({MEDIA_TYPE: {"alias": [], "supertype": JSON, "parser": PARSED_BY}}), JSON
            )
        else:
            parser = {
                "name": PARSED_BY,
                "composite": False,
                "decorated": False,
                "supportedTypes": [MEDIA_TYPE],
            }
            await self.reply(encode(parser), JSON)


class UnknownHandler(TikaHandler):
    async def prepare(self) -> None:  # type: ignore[override]
        await super().prepare()
        self._admitted = False
        raise NotFound("This part of Tika's protocol is not served.")
