"""The packages that a notebook's code loads, for `imports:`."""

import re
from collections.abc import Iterable, Iterator

_STATEMENT = re.compile(
    r"""[\n;] [ \t]* (?: (?: try | else | except [^:\n]{0,80} ) : [ \t]* )? (?:
        from [ \t]+ (?P<package> \w[\w.]* ) [ \t]+ import \b (?P<members> [ \t]* \( [^()]{0,4000} | [^\n#;]* )
      | (?: import | using ) [ \t]+ (?P<modules> \w [^\n#;:]* )
    )""",
    re.VERBOSE,
)
_R_CALL = re.compile(r"""(?:library|require)\(\s*["']?([\w.]+)""")
# R's strings may span lines. A lone apostrophe, as in Julia's `A'`, must not hide the lines after it.
_NOT_CODE = re.compile(
    r"""\#[^\n]*+ | \"\"\" .*? (?: \"\"\" | \Z ) | ''' .*? (?: ''' | \Z )
    | " (?: [^"\\]++ | \\. | (?!) )*+ "? | ' (?: [^'\\\n]++ | \\. | (?!) )*+ '?""",
    re.VERBOSE | re.DOTALL,
)
_STATEMENT_CHARACTERS = 4000
_LISTED_NAME = re.compile(r"(?:^|[,(])\s*(\w[\w.]{0,200})")


def imported(cells: Iterable[str]) -> set[str]:
    """Each dotted name, and each of its parents: `sklearn.metrics` and `sklearn`."""
    found: set[str] = set()
    for name in _names("\n".join(map(_without_strings, cells))):
        parts = name.rstrip(".").split(".")[:8]
        found.update(".".join(parts[:count]) for count in range(1, len(parts) + 1))
    return found


def _without_strings(code: str) -> str:
    """Nor comments. Most cells load nothing, and are passed over whole."""
    last = max(map(code.rfind, ("import", "using", "library(", "require(")))
    if last < 0:
        return ""
    pieces, end = [], 0
    for found in _NOT_CODE.finditer(code):
        pieces.append(code[end : found.start()])
        is_package = code.endswith(("library(", "require("), 0, found.start())
        end = found.start() if is_package else found.end()
        if end > last + _STATEMENT_CHARACTERS:
            return "".join(pieces)
    return "".join([*pieces, code[end:]])


def _names(code: str) -> Iterator[str]:
    for statement in _STATEMENT.finditer("\n" + code):
        if package := statement["package"]:
            yield package
            members = _LISTED_NAME.findall(statement["members"])
            yield from (f"{package}.{member}" for member in members)
        else:
            yield from _LISTED_NAME.findall(statement["modules"].partition("(")[0])
    if "library(" in code or "require(" in code:
        yield from _R_CALL.findall(code)
