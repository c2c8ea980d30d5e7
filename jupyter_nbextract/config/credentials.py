"""Keeps a password apart from whatever may be printed."""

from collections.abc import MutableMapping
from typing import Any
from urllib.parse import unquote


class _Secret(str):
    def __repr__(self) -> str:
        return "'***'"


def conceal(section: MutableMapping[str, Any]) -> None:
    """At --debug, every Jupyter application logs the repr of the whole configuration."""
    for name, sign in ("opensearch_password", ""), ("opensearch_url", "@"):
        if isinstance(value := section.get(name), str) and sign in value:
            section[name] = _Secret(value)


def split_login(url: str) -> tuple[str, str, str]:
    """The bare URL, the user name and the password.

    urlsplit would take an unescaped / or # in a password for the end of the host, and its errors quote it.
    """
    scheme, _, rest = url.partition("://") if "://" in url else ("https", "", url)
    login, _, place = rest.rpartition("@")
    username, _, password = login.partition(":")
    return f"{scheme}://{place}", unquote(username), unquote(password)
