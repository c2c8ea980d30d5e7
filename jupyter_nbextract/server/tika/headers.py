"""Reads the request headers of Tika's clients."""

import base64
import re
from collections.abc import Sequence
from contextlib import suppress
from email.message import Message

from tornado.httputil import HTTPHeaders

from ...errors import BadArgument, NotAcceptable

# The PyPI client `tika` sends the repr of a bytes object.
_BYTES_REPR = re.compile(r"""filename=b(['"])(.*)\1""")


def basic_password(headers: HTTPHeaders) -> str | None:
    scheme, _, credentials = headers.get("Authorization", "").partition(" ")
    with suppress(ValueError):
        password = base64.b64decode(credentials).decode().partition(":")[2]
        if scheme.lower() == "basic" and password.isprintable():
            return password
    return None


def file_name(headers: HTTPHeaders) -> str | None:
    disposition = headers.get("Content-Disposition", "")
    if quirk := _BYTES_REPR.search(disposition):
        name = re.sub(r"\\x([0-9a-f]{2})", lambda escape: chr(int(escape[1], 16)), quirk[2])
    else:
        name = _disposition_name(disposition) or headers.get("File-Name", "")
    # Tornado gives a header's bytes as Latin-1, which is also what Python's clients send.
    with suppress(UnicodeError):
        name = name.encode("latin-1").decode()
    return name or None


def _disposition_name(disposition: str) -> str:
    message = Message()
    message["Content-Disposition"] = disposition
    try:
        names = [value for key, value in message.get_params([], "Content-Disposition") if key == "filename"]
    except (TypeError, ValueError):
        # What `email` raises for continuations that are numbered wrongly.
        return ""
    # A tuple is the `filename*` form, which wins.
    extended = next((str(name[2]) for name in names if isinstance(name, tuple)), "")
    return extended or next((name for name in names if isinstance(name, str)), "")


def limit(headers: HTTPHeaders, name: str) -> int | None:
    """As in Tika, a negative number is no limit."""
    value = headers.get(name, "-1").strip()
    if not re.fullmatch(r"-?[0-9]{1,18}", value):
        raise BadArgument(f"{name} must be a whole number.", "bad-header")
    return int(value) if int(value) >= 0 else None


def negotiate(headers: HTTPHeaders, offers: Sequence[str]) -> str:
    """The offer that the client likes best; the first, if it does not care."""
    accepted = []
    for entry in (headers.get("Accept") or "*/*").lower().split(","):
        quality = re.search(r";\s*q=(\d*\.?\d+)", entry)
        accepted.append((entry.partition(";")[0].strip(), float(quality[1]) if quality else 1.0))
    declined = {media_type for media_type, weight in accepted if not weight}
    for wanted, weight in sorted(accepted, key=lambda entry: (-entry[1], entry[0].count("*"))):
        for offer in offers:
            covered = wanted in (offer, f"{offer.partition('/')[0]}/*", "*/*", "*")
            if weight and covered and offer not in declined:
                return offer
    raise NotAcceptable(f"This route answers as {', '.join(offers)}.")
