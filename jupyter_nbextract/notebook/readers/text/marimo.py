"""Splits marimo notebooks: Python files in which each cell is the body of a function. Nothing is run."""

import ast
import re
import warnings
from collections.abc import Iterator
from itertools import pairwise
from textwrap import dedent

from ...damage import Damage
from .blocks import Block, TextFile
from .languages import unquoted

_APP = re.compile(r"app\s*=\s*(?:marimo|mo)\.App\(")
_WRAPPER = re.compile(r"@app\.|(?:async )?with app\.setup|app\._unparsable_cell|if __name__ ?==")
_SIGNATURE_END = re.compile(r":\s*(?:#.*)?$")
_TITLE = re.compile(r"""\bapp_title\s*=\s*(["'])(.{1,1000}?)\1""")
_TAGS = "# Cell tags:"


def is_marimo(file: TextFile) -> bool:
    return "import marimo" in file.text and any(
        _APP.match(file.lines[number]) for number in unquoted(file.lines, 0, file.syntax)
    )


def app_title(file: TextFile) -> str | None:
    found = _TITLE.search(file.text.partition("\n@app.")[0])
    return found[2] if found else None


def cells(file: TextFile) -> Iterator[Block]:
    """Each cell is parsed on its own, so that a syntax error costs no other cell."""
    lines = file.lines
    starts = [number for number, line in enumerate(lines) if _WRAPPER.match(line)]
    outside_strings = set(unquoted(lines, 0, file.syntax))
    # marimo ends every file with `if __name__`. If that seems quoted, a string was left open.
    if starts and starts[-1] in outside_strings:
        starts = [number for number in starts if number in outside_strings]
    for start, end in pairwise([*starts, len(lines)]):
        part = lines[start:end]
        try:
            with warnings.catch_warnings(action="ignore"):
                node = ast.parse("\n".join(part)).body[0]
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            block = _broken(part, error, start)
        else:
            if isinstance(node, ast.If):
                continue
            block = _cell(node, part)
        block.start += start
        yield block


def _cell(node: ast.stmt, lines: list[str]) -> Block:
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) and node.value.args:
        return _string(Block("code", 0, []), node.value.args[0], lines)
    is_function = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and lines[0].startswith(
        "@app.cell"
    )
    if not (is_function or isinstance(node, ast.With | ast.AsyncWith)):
        # A function or class that others can import: only marimo's decorator is not part of it.
        first = next((n for n in range(1, len(lines)) if re.match(r"[@\w#]", lines[n])), 0)
        return Block("code", first, lines[first:])
    body: list[ast.stmt] = getattr(node, "body", [])
    end = len(lines)
    if isinstance(body[-1], ast.Return):
        end = body[-1].lineno - 1
    match [statement for statement in body if not isinstance(statement, ast.Return)]:
        case [
            ast.Expr(
                ast.Call(ast.Attribute(ast.Name("mo"), "md"), [ast.Constant(str()) | ast.JoinedStr() as text])
            )
        ]:
            return _string(Block("markdown", 0, []), text, lines)
    first = min(each.lineno for each in [body[0], *getattr(body[0], "decorator_list", [])]) - 1
    while first and lines[first - 1].lstrip()[:1] in ("", "#"):
        first -= 1
    if lines[first].encode()[: body[0].col_offset].strip(b" \t#") and first == body[0].lineno - 1:
        # All on the line of the `def`.
        return Block("code", first, [lines[first].encode()[body[0].col_offset :].decode()])
    indent = lines[body[0].lineno - 1][: body[0].col_offset]
    source = [line.removeprefix(indent) for line in lines[first:end]]
    if source and source[0].startswith(_TAGS):
        return Block("code", first + 1, source[1:], {"tags": source[0].removeprefix(_TAGS).split(",")})
    return Block("code", first, source)


def _string(block: Block, node: ast.expr, lines: list[str]) -> Block:
    """Fill a block from a string literal. An f-string keeps its fields as they were typed."""
    if isinstance(node, ast.Constant):
        text = str(node.value)
    else:
        typed = ast.get_source_segment("\n".join(lines), node) or ""
        text = re.sub(r"""\A[rRfF]*("{3}|'{3}|["'])(.*)\1\Z""", r"\2", typed, flags=re.DOTALL)
    first, _, rest = text.partition("\n")
    block.start, block.lines = node.lineno - 1, [first.lstrip(), *dedent(rest).split("\n")]
    return block


def _broken(lines: list[str], error: Exception, start: int) -> Block:
    line = start + (getattr(error, "lineno", None) or 1)
    cause = error.msg if isinstance(error, SyntaxError) else "Python cannot parse the cell"
    # Python counts the lines in its message from the top of the cell.
    fault = Damage("syntax-error", line=line, cause=re.sub(r" \(.*line \d+\)| on line \d+", "", cause)[:200])
    first = next((n + 1 for n, line in enumerate(lines[:2]) if _SIGNATURE_END.search(line)), 1)
    return Block("code", first, dedent("\n".join(lines[first:])).split("\n"), fault=fault.notice)
