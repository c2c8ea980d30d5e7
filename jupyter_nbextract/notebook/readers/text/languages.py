"""What a file's suffix says about its language, and how that language writes comments and long strings."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple


class Syntax(NamedTuple):
    language: str | None
    media_type: str
    comment: str = ""
    # For a language with only block comments.
    comment_end: str = ""

    def uncomment(self, line: str) -> str:
        if self.comment and line.startswith(self.comment):
            line = line[len(self.comment) :]
            line = line[1:] if line.startswith((" ", "\N{NO-BREAK SPACE}")) else line
            if self.comment_end and line.endswith(self.comment_end):
                return line[: -len(self.comment_end)].removesuffix(" ")
        return line


_COMMENTS = {
    "#": "py:python r:R jl:julia sh:bash ps1:powershell coco:coconut robot:robotframework "
    "resource:robotframework sos sage tcl gp:gnuplot xsh:xonsh rb:ruby pl:perl",
    "//": "cpp:c++ js:javascript ts:typescript scala rs:rust cs:csharp fs:fsharp fsx:fsharp java groovy "
    "do:stata go kt:kotlin kts:kotlin swift",
    ";;": "ss:scheme scm:scheme clj:clojure",
    ";": "pro:idl",
    "--": "hs:haskell lua sql",
    "%": "m:matlab lgt:logtalk logtalk",
    "/": "q",
    "(* *)": "ml:ocaml wolfram",
    "/* */": "mac:maxima sas jenner",
}
_MEDIA_TYPES = {"javascript": "text/javascript", "bash": "text/x-sh", "c++": "text/x-c++src"}


def _scripts() -> Iterator[tuple[str, Syntax]]:
    for comment, entries in _COMMENTS.items():
        for entry in entries.split():
            suffix, _, language = entry.partition(":")
            language = language or suffix
            media_type = _MEDIA_TYPES.get(language, f"text/x-{language.lower()}")
            yield suffix, Syntax(language, media_type, *comment.split())


# By suffix, in lower case and without its dot.
SCRIPTS = dict(_scripts())
BY_LANGUAGE = {syntax.language: syntax for syntax in SCRIPTS.values()}
SYNTAXES = {
    **SCRIPTS,
    **dict.fromkeys(["md", "markdown", "myst", "mystnb", "mnb"], Syntax(None, "text/markdown")),
    "rmd": Syntax(None, "text/x-r-markdown"),
    "qmd": Syntax(None, "text/x-quarto-markdown"),
}

# A fenced block in any other language is part of the prose around it.
_IN_MAGICS = "sh python2 python3 pypy cython js html latex markdown script svg octave spark c# cs f# fs"
CELL_LANGUAGES = frozenset(
    {str(name).lower() for name in BY_LANGUAGE}.union(_IN_MAGICS.split()) - {"kotlin", "swift"}
)
_USUAL_NAMES = {"r": "R", "cs": "csharp", "c#": "csharp", "fs": "fsharp", "f#": "fsharp", "octave": "matlab"}


def usual_name(language: str) -> str:
    """One name for a language that kernels, lexers and fences each spell in their own way."""
    name = language.lower().removesuffix(" language")
    if name.startswith("ipython"):
        return "python"
    return "c++" if name.startswith("c++") else _USUAL_NAMES.get(name, name)


def unquoted(lines: list[str], start: int, syntax: Syntax) -> Iterator[int]:
    """The number of each line, from `start`, that does not begin inside a string."""
    quotes = ('"', "'") if syntax.language == "R" else ('"""', "'''")
    double, single = quotes
    tokens = _tokens(syntax.comment or "#", quotes)
    quote = ""
    for number in range(start, len(lines)):
        line = lines[number]
        if not quote:
            yield number
        if double not in line and single not in line:
            continue
        position = 0
        while found := (_closing(quote).match if quote else tokens.search)(line, position):
            position = found.end()
            quote = found[0] if not quote and found[0] in quotes else ""


@cache
def _tokens(comment: str, quotes: tuple[str, str]) -> re.Pattern[str]:
    short_string = r""""(?:[^"\\]|\\.|(?!))*+"?|'(?:[^'\\]|\\.|(?!))*+'?"""
    return re.compile("|".join([re.escape(comment) + ".*", *quotes, short_string]))


@cache
def _closing(quote: str) -> re.Pattern[str]:
    return re.compile(rf"(?:\\.|(?!{quote}).|(?!))*+{quote}")
