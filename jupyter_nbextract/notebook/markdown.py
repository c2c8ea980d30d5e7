"""Just enough Markdown to name a notebook: its headings, and its prose as plain lines.

Every Markdown cell of every notebook passes through here. On 662 public notebooks this finds the
headings in 0.08 CPU seconds. markdown-it-py takes 0.75 for the blocks alone, a third of the whole first
index, so it is kept for the few texts that must be rendered (outputs/markdown.py).
"""

import html
import re
from collections.abc import Iterator

from . import formulas

# Both bound the work on machine-made cells; no person's heading or outline comes near them.
_CELL_CHARACTERS = 256 * 1024
_LINE_CHARACTERS = 1000

# A pattern that seeks a closing mark gives up at the next opening one, or cost would be quadratic.
_FENCE = re.compile(r" {0,3}(?:(?:[-*+] |\d{1,9}[.)] |>) {0,3}){0,8}(`{3,}+(?!.*`)|~{3,})")
_WRAPPED_HEADING = re.compile(
    r"<h([1-6])\b[^<>]*>(?:(?!</?h\1).|(?!)){0,1000}+</h\1>", re.IGNORECASE | re.DOTALL
)
_ATX = re.compile(r" {0,3}(#{1,6})[ \t]+(.*)")
_UNDERLINE = re.compile(r" {0,3}(=+|-+)[ \t]*")
_UNDERLINED = re.compile(r"\n {0,3}[=-]+[ \t\r]*(?:\n|$)")
_HTML_HEADING = re.compile(r"<h([1-6])\b[^<>]*>((?:(?!<h\1).)*?)</h\1>", re.IGNORECASE)
_NOT_PARAGRAPH = re.compile(r" {4}|\t|\s*(?:[-*+] |\d+[.)] |[>|<]|[-=*_ ]+$)")
_FRONT_MATTER = re.compile(r"---\r?\n(?:[\w-]+:.*\n)(?:.*\n)*?---[ \t\r]*(?:\n|$)")
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_CODE_ELEMENT = re.compile(r"<(style|script)\b(?:(?!</?\1).|(?!))*+</\1>", re.IGNORECASE | re.DOTALL)
_WRAPPED_TAG = re.compile(r"<([A-Za-z]\w{0,10})\s++[\w-]++\s*=[^<>]{0,2000}+>")
# Marks the table of contents that a classic Notebook extension keeps in a notebook's first cell.
_GENERATED = '<span class="tocSkip">'
_BOLD = re.compile(r"(\*\*|__)(?:(?!\1).|(?!))++\1\*?|<(b|strong)>(?:(?!</\2).|(?!))++</\2>", re.IGNORECASE)
_WRAPPER = re.compile(r"</?(?:center|font|span|div|p|big|u|br)\b[^<>]*>", re.IGNORECASE)
_URL = re.compile(r"https?://\S+")

_LAYOUT_TAG = re.compile(
    r"</?(?:a|b|i|u|p|em|br|hr|h[1-6]|div|img|big|sub|sup|font|span|code|small|center|strong"
    r"|table|tbody|t[dhr]|[uo]l|li|figure|figcaption|blockquote|details|summary"
    r"|button|tt|kbd|samp|var|mark|s|strike|del|ins|abbr|cite|q|label|section|header|nav|thead|left|right)"
    r"""(?:\s+[\w-]+\s*=(?:[^<>"]|"[^"]*"|(?!))*+)?\s*/?>""",
    re.IGNORECASE,
)
# An address may hold brackets, and people escape only the closing one.
_TARGET = r"\((?:(?:[^()]|\([^()]*\))*|[^()\s]*+\([^()\s]*+)\)"
_IMAGE = re.compile(rf"!\[[^\[\]]*\](?:{_TARGET}|\[[^\[\]]*\])")
_BARE_IMAGE = re.compile(r"!\[[^\[\]]*\]")
_LINK = re.compile(rf"\[([^\[\]]*)\]{_TARGET}")
_DEFINITION = re.compile(r"^ {0,3}\[([^\[\]\n]++)\]:.*", re.MULTILINE)
_REFERENCE = re.compile(r"\[([^\[\]]*+)\](?:\[([^\[\]]*+)\])?(?!\()")
_SOFT_BREAK = re.compile(r"^((?:[^\W_]|\[|\*\w|\*\*\w|`\w).*+)\n(?=[^\W\d_]|[(\[]|`\w)", re.MULTILINE)
_CODE_SPAN = re.compile(r"(?<!`)`++([^`]++)`+")
_EMPHASIS = re.compile(r"(?<![\w\\*])(\*{1,3}|_{1,3})([^\s*_](?:(?:(?!(?<!\w)\1)[^*])*?[^\s*])??)\1(?![\w*])")
_ESCAPE = re.compile(r"\\([#*_`\[\]<>])")
_MARKUP = re.compile(r"[<\[`*_\\&]")
_ENTITY = re.compile(r"&#?\w{1,10};")
_LEADING_MARK = re.compile(r"^\s*(?:>+\s*|[-*+] +)")
_LETTER = re.compile(r"[^\W_]")


def headings(source: str) -> Iterator[tuple[int, str]]:
    """Each heading's level and plain text, as JupyterLab's table of contents finds them."""
    source = source[:_CELL_CHARACTERS]
    if "#" in source or "</" in source or _UNDERLINED.search(source):
        for level, line in _lines(source):
            if level and (text := _plain(line)):
                yield level, text


def prose(source: str) -> Iterator[tuple[int, str]]:
    """Each paragraph, item or heading that says something, as plain text, with its heading level or 0."""
    source = source[:_CELL_CHARACTERS]
    # `[name]` is a link where the cell defines that name, and the definition itself is not shown.
    links = {definition[1] for definition in _DEFINITION.finditer(source)} if "]:" in source else set()
    source = _DEFINITION.sub("", source) if links else source
    source = formulas.without_displayed(_without_wrapped_tags(source.replace("\r\n", "\n")))
    for level, line in _lines(_SOFT_BREAK.sub(r"\1 ", source)):
        if len(line) == _LINE_CHARACTERS and (last := max(line.rfind("<"), line.rfind("["))) > 0:
            # It was cut, perhaps inside a tag or a link.
            line = line[:last]
        if links:
            # A badge is an image within a link, so images go first.
            line = _BARE_IMAGE.sub("", _IMAGE.sub("", line))
            line = _REFERENCE.sub(lambda link: link[1] if (link[2] or link[1]) in links else link[0], line)
        text = _plain(formulas.as_text(_LEADING_MARK.sub("", line)))
        if _LETTER.search(text) and not (text.startswith(("<", "$$", "\\", "|")) or _URL.fullmatch(text)):
            yield level, text


def opening(source: str) -> Iterator[tuple[int, str, bool]]:
    """The first lines that say something: each one's heading level, its text, and whether it is bold."""
    for level, line in _lines(_without_wrapped_tags(source[: 4 * _LINE_CHARACTERS])):
        if _LETTER.search(text := _plain(line)):
            yield level, text, bool(_BOLD.fullmatch(_WRAPPER.sub("", line).strip()))


def is_generated(source: str) -> bool:
    return _GENERATED in source[:_LINE_CHARACTERS]


def _without_wrapped_tags(source: str) -> str:
    """With no style sheet or script, and each tag on one line, so that none of it is taken for prose."""
    if "<" not in source:
        return source
    return _WRAPPED_TAG.sub(r"<\1>", _CODE_ELEMENT.sub("", source))


def _lines(source: str) -> Iterator[tuple[int, str]]:
    source = source[:_CELL_CHARACTERS]
    if front_matter := _FRONT_MATTER.match(source):
        source = source[front_matter.end() :]
    if "<!--" in source:
        source = _COMMENT.sub("", source)
    if "</h" in source:
        source = _WRAPPED_HEADING.sub(lambda heading: " ".join(heading[0].splitlines()), source)
    lines = [line[:_LINE_CHARACTERS] for line in source.splitlines()]
    fence = ""
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if fence:
            if line.lstrip(" \t>").startswith(fence):
                fence = ""
        elif not line:
            continue
        elif ("```" in line or "~~~" in line) and (opened := _FENCE.match(line)):
            fence = opened[1]
        elif line[0] not in " #" and following[:1] not in ("=", "-", " ") and "</" not in line:
            yield 0, line
        elif atx := _ATX.match(line):
            yield len(atx[1]), _without_closing_hashes(atx[2].rstrip())
        elif "</" in line and (element := _HTML_HEADING.search(line)):
            yield int(element[1]), element[2]
        elif (underline := _UNDERLINE.fullmatch(following)) and not _NOT_PARAGRAPH.match(line):
            yield (1 if underline[1][0] == "=" else 2), line
        else:
            yield 0, line


def _without_closing_hashes(heading: str) -> str:
    bare = heading.rstrip("#")
    # "C#" keeps its hash.
    return heading if bare and not bare[-1].isspace() else bare


def _plain(line: str) -> str:
    if _MARKUP.search(line):
        line = _LINK.sub(r"\1", _IMAGE.sub("", line))
        # Odd parts are code spans, where nothing is markup.
        parts = _CODE_SPAN.split(line)
        parts[::2] = map(_without_inline_markup, parts[::2])
        line = "".join(parts)
        if parts[1:] and (emphasised := _EMPHASIS.fullmatch(line)) and emphasised[1][0] == "*":
            line = emphasised[2]
    return " ".join(line.split())


def _without_inline_markup(text: str) -> str:
    text = _LAYOUT_TAG.sub(lambda tag: " " if tag[0].lower().startswith("<br") else "", text)
    text = _ESCAPE.sub(r"\1", _EMPHASIS.sub(r"\2", text))
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
