"""What a renderer makes of one media type's data."""

from collections.abc import Sequence
from typing import NamedTuple

from ..model import FigureKind, Obstacle


class Picture(NamedTuple):
    """A figure that does not yet know its cell."""

    kind: FigureKind
    media_type: str
    # An image's bytes or a chart's JSON. For an embed, only something to tell it from others by.
    data: bytes
    title: str | None = None
    labels: tuple[str, ...] = ()
    obstacle: Obstacle | None = None


class Seen(NamedTuple):
    text: str = ""
    pictures: Sequence[Picture] = ()
    # Whether a limit left some of the words out.
    abridged: bool = False


NOTHING = Seen()
