"""Decodes image outputs and tells what they really are."""

import binascii
import re
from collections.abc import Container
from contextlib import suppress

import pybase64

from .text import without_surrogates

SVG = "image/svg+xml"
# In nbsphinx's order of preference, each with its nbformat 3 key.
OUTPUT_TYPES = {SVG: "svg", "image/png": "png", "image/jpeg": "jpeg"}
# What an HTML page built by nbsphinx shows in preference to an output's image. SVG alone beats LaTeX.
SHOWN_INSTEAD = (
    "application/vnd.jupyter.widget-state+json",
    "application/vnd.jupyter.widget-view+json",
    "application/javascript",
    "text/html",
    "text/markdown",
    "text/latex",
)
SUFFIXES = {SVG: ".svg", "image/png": ".png", "image/jpeg": ".jpg"}

_SIGNATURES = {
    "image/png": re.compile(rb"\x89PNG\r\n\x1a\n"),
    "image/jpeg": re.compile(rb"\xff\xd8\xff"),
    "image/gif": re.compile(rb"GIF8[79]a"),
    "image/webp": re.compile(rb"RIFF....WEBP", re.DOTALL),
    "image/bmp": re.compile(rb"BM....\0\0\0\0", re.DOTALL),
    SVG: re.compile(rb"(?:\xef\xbb\xbf)?\s*(?=<).{0,65536}?<(?:\w+:)?svg[\s>/]", re.DOTALL),
}


def decode(media_type: str, stored: str) -> bytes | None:
    """The image's bytes, or None if what is stored is not base64."""
    if media_type == SVG:
        return without_surrogates(stored).encode()
    if stored.startswith("data:"):
        stored = stored.partition(",")[2]
    # Ten times quicker, for base64 that is just as it should be.
    with suppress(ValueError):
        return pybase64.b64decode(stored.replace("\n", ""), validate=True)
    # Some kernels leave the padding out.
    for padding in ("", "=="):
        try:
            return binascii.a2b_base64(stored + padding)
        except ValueError:
            continue
    return None


def is_rendered(media_type: str, bundle: Container[str]) -> bool:
    """Whether nbsphinx shows the image of an output that has these media types."""
    return not any(other in bundle and (media_type, other) != (SVG, "text/latex") for other in SHOWN_INSTEAD)


def sniff(data: bytes) -> str | None:
    """The media type by the bytes: notebooks often label a GIF or a JPEG as PNG."""
    return next((name for name, signature in _SIGNATURES.items() if signature.match(data)), None)
