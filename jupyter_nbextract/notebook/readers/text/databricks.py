"""Splits Databricks source files, in Python, R, Scala or SQL."""

import re
from collections.abc import Iterator

from .blocks import Block, TextFile

_SEPARATOR = re.compile(r"COMMAND -{5,}\s*")
_TITLE = re.compile(r"DBTITLE \d+,(.*)")
_MAGIC = re.compile(r"MAGIC(?:\s|$)")
_MARKDOWN = re.compile(r"\s*%md(?:-sandbox)?(?:\s+|$)")


def is_databricks(file: TextFile) -> bool:
    return file.text.startswith(" Databricks notebook source", len(file.syntax.comment))


def cells(file: TextFile) -> Iterator[Block]:
    block = Block("code", 1, [])
    begun = False
    for number, line in enumerate(file.lines[1:], 1):
        comment = file.syntax.uncomment(line) if line.startswith(file.syntax.comment) else ""
        if _SEPARATOR.fullmatch(comment):
            yield block
            block, begun = Block("code", number + 1, []), False
        elif not begun and (title := _TITLE.match(comment)):
            block = Block("code", number + 1, [], title=title[1])
        else:
            if magic := _MAGIC.match(comment):
                line = comment[magic.end() :]
            if not begun and (markdown := _MARKDOWN.match(line)):
                block.kind, line = "markdown", line[markdown.end() :]
                begun = True
            begun = begun or bool(line.strip())
            block.lines.append(line)
    yield block
