"""Decodes image outputs and tells what they really are."""

import binascii
import re
import struct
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
_SIZE_FIELDS = {"image/png": ">16x2I", "image/gif": "<6x2H", "image/bmp": "<18x2i"}
_MAX_JPEG_SEGMENTS = 100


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


def size_in_header(data: bytes, media_type: str) -> tuple[int, int] | None:
    """A raster image's width and height. Importing Pillow for this would cost each worker 0.1 s."""
    with suppress(struct.error):
        if media_type in _SIZE_FIELDS:
            width, height = struct.unpack_from(_SIZE_FIELDS[media_type], data)
            return abs(width), abs(height)
        return _webp_size(data) if media_type == "image/webp" else _jpeg_size(data)
    return None


def _webp_size(data: bytes) -> tuple[int, int]:
    if data[12:16] == b"VP8X":
        return int.from_bytes(data[24:27], "little") + 1, int.from_bytes(data[27:30], "little") + 1
    if data[12:16] == b"VP8L":
        (bits,) = struct.unpack_from("<21xI", data)
        return (bits & 0x3FFF) + 1, (bits >> 14 & 0x3FFF) + 1
    width, height = struct.unpack_from("<26x2H", data)
    return width & 0x3FFF, height & 0x3FFF


def _jpeg_size(data: bytes) -> tuple[int, int] | None:
    position = 2
    for _ in range(_MAX_JPEG_SEGMENTS):
        marker, length, height, width = struct.unpack_from(">2Hx2H", data, position)
        # Baseline, extended or progressive.
        if 0xFFC0 <= marker <= 0xFFC2:
            return width, height
        position += 2 + length
    return None
