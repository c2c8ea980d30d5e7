"""Jupytext comments out a cell's magics, so that the file can run as a script. This puts them back."""

import re
from functools import cache

from .languages import Syntax, unquoted

_MAGICS = {
    "python": r"%{1,3}[a-zA-Z]|[!?] *[A-Za-z.~$\\/{]|\w+ *= *[%!]{1,3}[a-zA-Z]"
    r"|(?:cat|cd|cp|mv|rm|ls|echo|mkdir|rmdir)(?:$| [^=,])",
    "rust": ":[a-zA-Z]",
    "csharp": "#![a-zA-Z]",
    "go": r"(?:!\*?|%{1,3})[a-zA-Z]",
}
_HELP = re.compile(r"# \S+\?\s*")


def with_magics(lines: list[str], syntax: Syntax) -> list[str]:
    lines, continued = list(lines), False
    for number in unquoted(lines, 0, syntax):
        line = lines[number]
        if magic := commented_magic(syntax).match(line):
            lines[number] = magic[1] + line[magic.end() :]
        elif continued or (syntax.language == "python" and _HELP.fullmatch(line)):
            lines[number] = syntax.uncomment(line)
        continued = lines[number] != line and line.endswith("\\")
    return lines


@cache
def commented_magic(syntax: Syntax) -> re.Pattern[str]:
    comment = re.escape(syntax.comment)
    magic = _MAGICS.get(str(syntax.language), "(?!)" if syntax.comment == "%" else "%{1,3}[a-zA-Z]")
    return re.compile(rf"(\s*+){comment} ?(?=(?:{comment} ?|(?!))*+(?:{magic}))")
