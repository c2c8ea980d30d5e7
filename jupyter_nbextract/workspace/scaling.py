"""The worker job that fetches one image output, scaled if that is asked for."""

import io
import warnings
from typing import NamedTuple

from ..notebook.images import SVG, sniff
from .reading import Item, read_settled
from .refusal import Refusal
from .settings import Settings

MAX_PIXELS = 50_000_000
MAX_SIZE = 4096
_WEBP_QUALITY = 75
_DAMAGED = "This image is damaged. Run its cell again and save."


class Picture(NamedTuple):
    data: bytes
    media_type: str
    # Of the stored image, whatever `data` has been scaled to.
    sha256: str


def picture(settings: Settings, item: Item, place: tuple[int, int], size: int | None) -> Picture:
    document = read_settled(settings, item, lambda cell, output: (cell, output) == place)
    image = next((image for image in document.images if image.data is not None), None)
    if image is None or image.data is None:
        raise Refusal(404, "no-image", "The notebook has changed, and that output is no longer an image.")
    return Picture(*presented(image.data, size), image.sha256)


def presented(data: bytes, size: int | None) -> tuple[bytes, str]:
    """The image and its true media type. An SVG needs no scaling."""
    if (media_type := sniff(data)) is None:
        raise Refusal(422, "bad-image", _DAMAGED)
    return (data, media_type) if size is None or media_type == SVG else (_scaled(data, size), "image/webp")


def _scaled(data: bytes, size: int) -> bytes:
    """A WebP that fits in a square. It is on white, since most transparent plots have black text."""
    from PIL import Image, ImageOps  # slow to import, and most workers never scale

    too_large = Refusal(
        422,
        "image-too-large",
        f"This image has more than {MAX_PIXELS:,} pixels. Draw it at a lower resolution.",
    )
    try:
        with warnings.catch_warnings(action="ignore"):
            stored = Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "GIF", "WEBP", "BMP"])
        if stored.width * stored.height > MAX_PIXELS:
            raise too_large
        stored.draft(None, (2 * size, 2 * size))
        ImageOps.exif_transpose(stored, in_place=True)
        # Converting 16-bit grey would clip it to white.
        image = stored.point(lambda level: level / 256) if stored.mode.startswith("I") else stored
        image = image if image.mode == "RGBA" else image.convert("RGBA")
        image.thumbnail((size, size), Image.Resampling.LANCZOS)
        sheet = Image.new("RGB", image.size, "white")
        sheet.paste(image, mask=image)
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise Refusal(422, "bad-image", _DAMAGED) from error
    encoded = io.BytesIO()
    sheet.save(encoded, "WEBP", quality=_WEBP_QUALITY, method=3)
    return encoded.getvalue()
