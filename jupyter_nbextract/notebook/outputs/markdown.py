"""Markdown as it is rendered: an output's words, and the pictures of an output or a cell."""

import re
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING
from urllib.parse import quote

from ..limits import MAX_MARKDOWN_CHARACTERS
from ..values import as_object, as_text
from . import html, pictures
from .seen import Seen

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_BASE64_URI = re.compile(
    r"data:image/[\w.+;=-]{1,100};base64, ?[\w+/=%-]++(?:\r?\n[\w+/=%]++|(?!))*+(?=\s*[\"')>])|"
    r"data:image/[\w.+;=-]{1,100};base64, ?[\w+/=%-]++"
)
_ATTACHMENT = re.compile(r"attachment:([^\n\"'<>]{1,300})")
_NAME_END = re.compile(r"[)\s]|$")
_OPENER = re.compile(r"```|~~~|<!--|<(?:pre|script|style|textarea)\b", re.IGNORECASE)
_STUB = re.compile(r"data:,(\d{1,9})")
_MATH = re.compile(r"\$\$[^$]++\$\$|\$[^$\n]++\$")
_TABLE_ROW = re.compile(r"^ {0,3}\|.*", re.MULTILINE)
_PUNCTUATION = re.compile(r"[\\*_`<\[\]&~]")


def render(source: str, attachments: object = None) -> Seen:
    uris: list[str] = []

    def stub(uri: str) -> str:
        # markdown-it takes a second for each megabyte of a link.
        uris.append(uri)
        return f"data:,{len(uris) - 1}"

    def attached(reference: re.Match[str]) -> str:
        # A name may hold spaces and brackets, so its end is known only by trying.
        for end in _NAME_END.finditer(reference[1]):
            if uri := named.get(reference[1][: end.start()]):
                return stub(uri) + _ATTACHMENT.sub(attached, reference[1][end.start() :])
        return reference[0]

    source = _BASE64_URI.sub(lambda uri: stub(uri[0]), source)
    if named := _attachment_uris(as_object(attachments)):
        source = _ATTACHMENT.sub(attached, source)
    # Jupyter keeps formulas from the Markdown parser, and so they keep their backslashes.
    opening = _MATH.sub(lambda math: _escaped(math[0]), source[:MAX_MARKDOWN_CHARACTERS])
    # markdown-it takes several times as long for a table as for the same words in lines.
    opening = _TABLE_ROW.sub(_as_line, opening)
    page = html.read(_parser().render(opening))
    elements = []
    for element in page.images:
        found = _STUB.fullmatch(element["src"])
        elements.append(
            {**element, "src": uris[int(found[1])]} if found and int(found[1]) < len(uris) else element
        )
    text = page.text + source[MAX_MARKDOWN_CHARACTERS:]
    return Seen(text, list(pictures.in_elements(elements)))


def _as_line(row: re.Match[str]) -> str:
    # Two spaces at its end keep it apart from the next.
    return row[0].replace("|", " ").strip() + "  " if row[0].strip("|:- \r") else ""


def as_html(source: str) -> str:
    return str(_parser().render(_BASE64_URI.sub("", source)[:MAX_MARKDOWN_CHARACTERS]))


def unclosed(source: str) -> str:
    """The line that would close the fence or the HTML block that this ends in, if it does."""
    if not _OPENER.search(source):
        return ""
    blocks: list[Token] = []
    # Only the blocks: parsing what is in them takes ten times as long.
    _parser().block.parse(source.replace("\r\n", "\n") + "\n\n# End", _parser(), {}, blocks)
    last = blocks[-1]
    if last.type == "html_block" and (opener := _OPENER.match(last.content.lstrip())):
        return "-->" if opener[0] == "<!--" else f"</{opener[0][1:]}>"
    return last.markup if last.type == "fence" else ""


def _escaped(formula: str) -> str:
    # Two prices on a line look like a formula, and what lies between them is still Markdown.
    return _PUNCTUATION.sub(r"\\\g<0>", formula) if "\\" in formula else formula


def _attachment_uris(attachments: Mapping[str, object]) -> dict[str, str]:
    uris = {}
    for name, bundle in attachments.items():
        for media_type, stored in as_object(bundle).items():
            if media_type.startswith("image/") and (payload := as_text(stored)):
                # An SVG is attached as base64 by JupyterLab, and as text by others.
                uri = (
                    f"data:,{quote(payload, errors='replace')}"
                    if "<" in payload
                    else f"data:;base64,{payload}"
                )
                uris[name] = uris[quote(name, safe="/()", errors="replace")] = uris[
                    quote(name, errors="replace")
                ] = uri
                break
    return uris


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # slow to import, and few notebooks need it

    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    # The HTML is only read, never shown, so no link is unsafe.
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    return parser
