"""The packages that a notebook's code loads, for `imports:`."""

import re
from collections.abc import Iterator

_STATEMENT = re.compile(
    r"""[\n;] [ \t]* (?: (?: try | else | except [^:\n]{0,80} ) : [ \t]* )? (?:
        from [ \t]+ (?P<package> \w[\w.]* ) [ \t]+ import \b (?P<members> [ \t]* \( [^()]{0,4000} | [^\n#;]* )
      | (?: import | using ) [ \t]+ (?P<modules> \w [^\n#;:]* )
    )""",
    re.VERBOSE,
)
_R_CALL = re.compile(r"""(?:library|require)\(\s*["']?([\w.]+)""")
_COMMENT = re.compile(r"#.*")
_LISTED_NAME = re.compile(r"(?:^|[,(])\s*(\w[\w.]{0,200})")


def imported(code: str) -> set[str]:
    """Each dotted name, and each of its parents: `sklearn.metrics` and `sklearn`."""
    found: set[str] = set()
    for name in _names(code):
        parts = name.rstrip(".").split(".")[:8]
        found.update(".".join(parts[:count]) for count in range(1, len(parts) + 1))
    return found


def _names(code: str) -> Iterator[str]:
    for statement in _STATEMENT.finditer("\n" + code):
        if package := statement["package"]:
            yield package
            members = _LISTED_NAME.findall(_COMMENT.sub("", statement["members"]))
            yield from (f"{package}.{member}" for member in members)
        else:
            yield from _LISTED_NAME.findall(statement["modules"].partition("(")[0])
    if "library(" in code or "require(" in code:
        yield from _R_CALL.findall(_COMMENT.sub("", code))
