"""What every route shares: arguments, errors as JSON, and work that ends when its caller leaves."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Sequence
from http import HTTPStatus
from typing import Any, NoReturn, TypeVar

from jupyter_server.base.handlers import APIHandler
from tornado import web
from tornado.iostream import StreamClosedError

from .. import errors
from ..notebook.limits import MIB
from ..service.service import Service
from .contents import ManagedStorage

T = TypeVar("T")
S = TypeVar("S", bound=str)

JSON = "application/json"
_SANDBOX = "sandbox; default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'"
_BOOLEANS = {"true": True, "1": True, "false": False, "0": False}


_STATUSES: dict[type[errors.Error], int] = {
    errors.BadArgument: 400,
    errors.Forbidden: 403,
    errors.NotFound: 404,
    errors.NotAcceptable: 406,
    errors.TooLarge: 413,
    errors.UnsupportedFormat: 415,
    errors.DamagedInput: 422,
    errors.WorkerDied: 422,
    errors.Busy: 429,
    errors.IndexUnavailable: 503,
    errors.WorkerUnavailable: 503,
    errors.DeadlineMissed: 504,
    errors.NoSpace: 507,
}


def http_status(error: errors.Error) -> int:
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 500)


def bad_argument(name: str, expected: str) -> errors.BadArgument:
    return errors.BadArgument(f"`{name}` must be {expected}.")


class Handler(APIHandler):
    auth_resource = "contents"
    # The page cancels requests all the time, and Jupyter logs any 4xx as a warning.
    abandoned_status = 204

    def initialize(self, started: Callable[[], tuple[Service, ManagedStorage]]) -> None:
        # Not every host of an extension calls its start hook, so a request may be what starts it.
        self.service, self.storage = started()
        self._work: asyncio.Future[Any] | None = None

    @property
    def content_security_policy(self) -> str:
        # Of a directive given twice the first counts, so ours go first.
        return f"{_SANDBOX}; {super().content_security_policy}"

    def text(self, name: str) -> str | None:
        # Tornado's own accessor strips spaces and control characters.
        values = self.request.query_arguments.get(name)
        return values[-1].decode(errors="replace") if values else None

    def flag(self, name: str, default: bool = False) -> bool:
        if not (value := self.text(name)):
            return default
        if value.lower() not in _BOOLEANS:
            raise bad_argument(name, "true or false")
        return _BOOLEANS[value.lower()]

    def number(self, name: str, least: int = 0, most: int = 10**9) -> int | None:
        if not (value := self.text(name)):
            return None
        if not (value.isdecimal() and len(value) < 20 and least <= int(value) <= most):
            raise bad_argument(name, f"a whole number from {least} to {most:,}")
        return int(value)

    def choice(self, name: str, choices: Sequence[S]) -> S | None:
        if not (value := self.text(name)):
            return None
        for choice in choices:
            if choice == value:
                return choice
        raise bad_argument(name, f"one of {', '.join(choices)}")

    async def for_caller(self, work: Awaitable[T]) -> T:
        """Await work that is cancelled if the connection closes."""
        task: asyncio.Future[T] = asyncio.ensure_future(work)
        self._work = task
        await asyncio.wait([task])
        # A handler lives on in reference cycles, and would keep the reply until a full collection.
        self._work = None
        if task.cancelled():
            self.abandon()
        return task.result()

    def abandon(self) -> NoReturn:
        """End a request whose caller has left."""
        self.set_status(self.abandoned_status, "Client Closed Request")
        raise web.Finish

    def on_connection_close(self) -> None:
        if self._work:
            self._work.cancel()
        super().on_connection_close()

    async def send(self, body: bytes, content_type: str = JSON) -> None:
        self.set_header("Content-Type", content_type)
        self.set_header("Content-Length", len(body))
        # In pieces, so that a large body is never copied whole on the event loop.
        last = max(0, len(body) - 1) // MIB * MIB
        try:
            for start in range(0, last, MIB):
                self.write(body[start : start + MIB])
                await self.flush()
        except StreamClosedError:
            self.write(body[start + MIB : last])
        self.finish(body[last:], set_content_type=content_type)

    def compute_etag(self) -> None:
        """Tornado would hash every body on the event loop."""

    def log_exception(self, typ: Any, value: BaseException | None, tb: Any) -> None:
        if not isinstance(value, errors.Error):
            super().log_exception(typ, value, tb)

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        error = kwargs.get("exc_info", (None, None))[1]
        if isinstance(error, errors.Error):
            status_code = http_status(error)
        else:
            phrase = HTTPStatus(status_code).phrase
            message = error.log_message if isinstance(error, web.HTTPError) else None
            error = errors.Error(message or phrase, phrase.lower().replace(" ", "-"))
        self.finish(self.describe(status_code, error))

    def describe(self, status: int, error: errors.Error) -> bytes:
        """Set an error's status and headers, and give its body."""
        self.set_status(status)
        self.set_header("Content-Type", JSON)
        if status == HTTPStatus.TOO_MANY_REQUESTS:
            self.set_header("Retry-After", "1")
        return json.dumps({"message": error.message, "reason": error.reason}).encode()
