"""What a person sees and what counts as equal, worked out the slow way and with none of the index's code."""

import re
import unicodedata
from functools import cache

from markdown_it import MarkdownIt

_MARKDOWN = MarkdownIt("commonmark").enable("strikethrough")
_TYPOGRAPHY = str.maketrans(
    {"’": "'", "“": '"', "”": '"', "–": "-", "—": "-", "\xa0": " ", "œ": "oe", "ø": "o"}
)


@cache
def comparable(text, case):
    if case:
        return unicodedata.normalize("NFC", text)
    kept = []
    for character in unicodedata.normalize("NFD", text.casefold()):
        base = unicodedata.name(kept[-1], "") if kept else ""
        if not (unicodedata.combining(character) and base.startswith(("LATIN", "GREEK"))):
            kept.append(character)
    return unicodedata.normalize("NFC", "".join(kept)).translate(_TYPOGRAPHY)


def paragraphs(source):
    """Each paragraph, heading and list item of a Markdown cell, as markdown-it-py shows it."""

    def shown(token):
        if token.type.endswith("break") or token.content == "<br>":
            return " "
        return token.content if token.type in ("text", "code_inline", "image") else ""

    blocks = (block.children for block in _MARKDOWN.parse(source) if block.type == "inline")
    return [re.sub(" +", " ", "".join(map(shown, tokens))) for tokens in blocks]
