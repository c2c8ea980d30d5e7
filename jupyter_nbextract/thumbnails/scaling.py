"""An image as it is served: as stored, or scaled. This runs in a worker."""

import io
import warnings

from ..errors import DamagedInput
from ..notebook.images import SVG, sniff

MAX_PIXELS = 50_000_000
MAX_SIZE = 4096
_WEBP_QUALITY = 75
# What JupyterLab puts behind an image that needs a dark background.
_DARK = "#111111"
_DAMAGED = "This image is damaged. Run its cell again and save."


def presented(data: bytes, size: int | None, background: str | None) -> tuple[bytes, str]:
    """The image and its true media type. An SVG needs no scaling."""
    if (media_type := sniff(data)) is None:
        raise DamagedInput(_DAMAGED, "bad-image")
    if size is None or media_type == SVG:
        return data, media_type
    return _scaled(data, size, _DARK if background == "dark" else "white"), "image/webp"


def _scaled(data: bytes, size: int, colour: str) -> bytes:
    """A WebP that fits in a square. It is opaque, since a transparent plot suits only one colour."""
    from PIL import Image, ImageOps  # slow to import, and most workers never scale

    too_large = DamagedInput(
        f"This image has more than {MAX_PIXELS:,} pixels. Draw it at a lower resolution.", "image-too-large"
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
        sheet = Image.new("RGB", image.size, colour)
        sheet.paste(image, mask=image)
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise DamagedInput(_DAMAGED, "bad-image") from error
    encoded = io.BytesIO()
    sheet.save(encoded, "WEBP", quality=_WEBP_QUALITY, method=3)
    return encoded.getvalue()
