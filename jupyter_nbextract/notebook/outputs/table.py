"""The table from a media type to what a person sees of it, and the choice among an output's types."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

import orjson

from .. import images
from ..limits import MAX_HTML_CHARACTERS
from ..text import readable
from ..values import as_text
from . import embeds, html, markdown, pictures, plain, plotly, terminal, vega
from .seen import NOTHING, Picture, Seen


class Request(NamedTuple):
    """What a renderer is told besides its data."""

    # Without this, only the pictures are used.
    words: bool
    plain: str


Renderer = Callable[[Any, Request], Seen]


def _html(stored: object, request: Request) -> Seen:
    source = as_text(stored)
    found = list(_in_script(source, "text/html"))
    if not (request.words or "data:image/" in source):
        return Seen("", found)
    page = html.read(source)
    text = page.text.replace(embeds.BEHIND_THE_MAP, "")
    return Seen(text, [*found, *pictures.in_elements(page.images)])


def _javascript(stored: object, request: Request) -> Seen:
    return Seen("", list(_in_script(as_text(stored), "application/javascript")))


def _in_script(source: str, media_type: str) -> Iterator[Picture]:
    if "lotly" in source:
        yield from plotly.in_script(source)
    if "vegaEmbed" in source or "vega-embed" in source:
        yield from vega.in_script(source)
    yield from embeds.in_script(source, media_type)


def _markdown(stored: object, request: Request) -> Seen:
    source = as_text(stored)
    return markdown.render(source) if request.words or "data:image/" in source else NOTHING


def _latex(stored: object, request: Request) -> Seen:
    # Beside real plain text, as from SymPy, its source adds nothing that a person saw.
    return (
        Seen(as_text(stored)) if request.words and plain.is_stand_in(request.plain, alone=False) else NOTHING
    )


def _json(stored: object, request: Request) -> Seen:
    """A line for each key and value, as in JupyterLab's tree."""
    if not request.words:
        return NOTHING
    lines: list[str] = []
    waiting: list[tuple[str, object]] = [("", _loaded(stored))]
    while waiting:
        key, value = waiting.pop()
        if isinstance(value, dict | list):
            lines += [key] if key else []
            waiting += reversed(value.items()) if isinstance(value, dict) else (("", v) for v in value[::-1])
        else:
            text = value if isinstance(value, str) else orjson.dumps(value).decode()
            lines.append(f"{key}: {text}" if key else text)
    return Seen("\n".join(lines))


def _plotly(stored: object, request: Request) -> Seen:
    return Seen("", list(plotly.figure(_loaded(stored))))


def _vega(media_type: str, stored: object, request: Request) -> Seen:
    # A type that does not end in `+json` is saved as lines of text.
    spec = _loaded(as_text(stored) if isinstance(stored, list) else stored)
    return Seen("", list(vega.figure(spec, media_type)))


def _widget(stored: object, request: Request) -> Seen:
    return Seen("", list(embeds.widget(stored, request.plain)))


def _image(stored: object, request: Request) -> Seen:
    return Seen("", list(pictures.image(images.decode("", as_text(stored)))))


def _html_source(stored: object) -> str:
    source = as_text(stored)
    if len(source) > MAX_HTML_CHARACTERS and isinstance(stored, list):
        return html.joined(map(as_text, stored))
    return source


def _loaded(stored: object) -> object:
    """nbformat 3 and some kernels store JSON in a string."""
    if isinstance(stored, str) and stored.startswith(("{", "[")):
        with suppress(orjson.JSONDecodeError):
            return orjson.loads(stored)
    return stored


# In JupyterLab's order of preference. SVG, PNG and JPEG are read as `Document.images`.
RENDERERS: dict[str, Renderer] = {
    plotly.MEDIA_TYPE: _plotly,
    **{media_type: partial(_vega, media_type) for media_type in vega.MEDIA_TYPES},
    embeds.WIDGET: _widget,
    "text/html": _html,
    "text/markdown": _markdown,
    "text/latex": _latex,
    "application/json": _json,
    "image/gif": _image,
    "image/webp": _image,
    "image/bmp": _image,
    "application/javascript": _javascript,
}
_RANKS = {media_type: rank for rank, media_type in enumerate(RENDERERS)}


def see(bundle: Mapping[str, Any], stored_plain: str, *, words: bool) -> Seen:
    """The words and pictures of an output. Without `words`, its text is left empty."""
    alone = len(bundle) == ("text/plain" in bundle)
    shown = (
        terminal.on_screen(stored_plain)
        if words and not plain.is_stand_in(stored_plain, alone=alone)
        else NOTHING
    )
    ranked = [] if alone else sorted(_RANKS.keys() & bundle.keys(), key=_RANKS.__getitem__)
    if not ranked:
        return shown
    source = _html_source(bundle.get("text/html"))
    bundle = {**bundle, "text/html": source}
    wants_words = words and not (shown.text and plain.says_it_all(shown.text, source))
    rich = ""
    found: list[Picture] = []
    for media_type in ranked:
        seen = RENDERERS[media_type](bundle[media_type], Request(wants_words and not rich, stored_plain))
        rich = rich or (seen.text if wants_words else "")
        # A picture that can be drawn is better than the name of one that cannot.
        found = list(seen.pictures) or found
        if any(picture.obstacle != "needs-scripts" for picture in found):
            break
    if not words:
        return Seen("", found)
    if any(picture.kind in ("plotly", "vega") for picture in found):
        # The plain text of a chart is a stand-in, or its data.
        shown = NOTHING
    told = terminal.bounded(readable(rich))
    text = (
        plain.merged(shown.text, told.text, source) if shown.text and told.text else shown.text or told.text
    )
    lines = chain([text], *(picture.labels for picture in found))
    return Seen(
        "\n".join(filter(None, lines)),
        found,
        shown.abridged or told.abridged or (wants_words and html.is_abridged(source)),
    )
