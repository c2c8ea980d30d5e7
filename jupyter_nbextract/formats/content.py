"""A Document's text as plain text, Markdown, HTML or XHTML. In HTML nothing from the notebook is markup."""

import html
import re
from collections.abc import Iterable
from typing import Literal, get_args

from ..notebook.model import PASSAGE_SEPARATOR, Document, Passage
from ..notebook.wanted import FIGURES, Wanted
from .fields import Fields, fields, values_of
from .markdown import markdown
from .parts import WHOLE, Part

Format = Literal["text", "html", "xml", "markdown", "none"]
FORMATS: tuple[Format, ...] = get_args(Format)

# XML 1.0 has no way at all to write these.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_PROLOGUES = {
    "html": '<!DOCTYPE html>\n<html>\n<head>\n<meta charset="utf-8">\n',
    # No XML declaration: lxml refuses one in a string.
    "xml": '<html xmlns="http://www.w3.org/1999/xhtml">\n<head>\n',
}


def wanted_for(format: Format, wanted: Wanted = FIGURES) -> Wanted:
    """What must be read for this format, besides what is wanted anyway."""
    return wanted._replace(figures=True, outputs=True, tables=True) if format == "markdown" else wanted


def content(document: Document, format: Format, part: Part = WHOLE) -> str | None:
    if format == "none":
        return None
    if format == "markdown":
        return markdown(document, part)
    if format == "text" and part == WHOLE:
        return document.text
    passages = part.passages_in(document)
    if format == "text":
        return PASSAGE_SEPARATOR.join(passage.text for passage in passages)
    return page(fields(document), passages, format)


def page(metadata: Fields, passages: Iterable[Passage], format: Literal["html", "xml"]) -> str:
    end = " />" if format == "xml" else ">"
    parts = [_PROLOGUES[format]]
    for name, values in metadata.items():
        parts += (f'<meta name="{name}" content="{_attribute(value)}"{end}\n' for value in values_of(values))
    parts.append(f"<title>{_escaped(str(metadata.get('dc:title', '')))}</title>\n</head>\n<body>\n")
    for passage in passages:
        tag = "p" if passage.kind in ("markdown", "raw") else "pre"
        # HTML drops a newline that directly follows <pre>.
        guard = "\n" if format == "html" and tag == "pre" and passage.text.startswith("\n") else ""
        parts.append(f"<{tag}>{guard}{_escaped(passage.text)}</{tag}>\n")
    parts.append("</body>\n</html>\n")
    return "".join(parts)


def _escaped(text: str) -> str:
    return html.escape(_NOT_XML.sub("\ufffd", text), quote=False)


def _attribute(text: str) -> str:
    return _escaped(text).replace('"', "&quot;").replace("\n", "&#10;")
