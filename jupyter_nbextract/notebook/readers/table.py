"""Which files are notebooks, and in which format, from the name and the first bytes.

Nothing outside this package knows a suffix. docs/development.md says how to add a format.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from .text import databricks, marimo, pages, scripts
from .text.blocks import Block, TextFile, text_file
from .text.languages import SCRIPTS, SYNTAXES

IPYNB = "ipynb"
# How much of a file decides whether it is a notebook.
HEAD_BYTES = 32 * 1024


class TextFormat(NamedTuple):
    name: str
    suffixes: Iterable[str]
    recognises: Callable[[TextFile], bool]
    split: Callable[[TextFile], Iterable[Block]]


def _declares(*names: str) -> Callable[[TextFile], bool]:
    return lambda file: file.header.format_name in names


def _has_key(*keys: str) -> Callable[[TextFile], bool]:
    return lambda file: file.header.has(*keys)


def _always(file: TextFile) -> bool:
    return True


_PAGES = ["md", "markdown"]
_MYST_PAGES = ["myst", "mystnb", "mnb"]

# The first row that recognises a file has it. A header's own word comes before what the cells look like.
TEXT_FORMATS = (
    TextFormat("databricks", ["py", "r", "scala", "sql"], databricks.is_databricks, databricks.cells),
    TextFormat("light", SCRIPTS, _declares("light", "nomarker"), scripts.light),
    TextFormat("percent", SCRIPTS, _declares("percent", "hydrogen"), scripts.percent),
    TextFormat("sphinx", ["py"], _declares("sphinx"), scripts.sphinx),
    TextFormat("spin", ["r"], _declares("spin"), scripts.spin),
    TextFormat("marimo", ["py"], marimo.is_marimo, marimo.cells),
    TextFormat("percent", SCRIPTS, scripts.has_percent_cells, scripts.percent),
    TextFormat("light", SCRIPTS, _has_key("jupyter"), scripts.light),
    TextFormat("markdown", _PAGES, _declares("markdown"), pages.markdown),
    TextFormat("pandoc", _PAGES, _declares("pandoc"), pages.pandoc),
    TextFormat("myst", _PAGES, _has_key("jupytext", "kernelspec"), pages.myst),
    TextFormat("myst", _PAGES, pages.has_myst_cells, pages.myst),
    TextFormat("marimo", _PAGES, pages.has_marimo_cells, pages.marimo),
    TextFormat("markdown", _PAGES, _has_key("jupyter"), pages.markdown),
    TextFormat("myst", _MYST_PAGES, _always, pages.myst),
    TextFormat("rmarkdown", ["rmd"], _always, pages.r_markdown),
    TextFormat("quarto", ["qmd"], _always, pages.quarto),
)
# What `format:` takes: a format, or a suffix.
FORMAT_NAMES = frozenset([IPYNB, *(row.name for row in TEXT_FORMATS), *SYNTAXES])
_BY_SUFFIX = {suffix: [row for row in TEXT_FORMATS if suffix in row.suffixes] for suffix in SYNTAXES}


def suffix_of(name: str) -> str:
    """In lower case, without its dot."""
    _, dot, suffix = name.rpartition(".")
    return suffix.lower() if dot else ""


def is_ipynb(name: str) -> bool:
    return name.endswith("." + IPYNB)


def may_be_text_notebook(name: str) -> bool:
    return suffix_of(name) in SYNTAXES


def stem(name: str) -> str:
    """A notebook's name without the suffix of its format."""
    return name.rpartition(".")[0] if is_ipynb(name) or may_be_text_notebook(name) else name


def text_format(name: str, head: bytes) -> TextFormat | None:
    """The format of a file that begins with these bytes. None for an ordinary file, or notebook JSON."""
    suffix = suffix_of(name)
    if suffix not in SYNTAXES:
        return None
    file = text_file(head[:HEAD_BYTES], SYNTAXES[suffix])
    found = next((row for row in _BY_SUFFIX[suffix] if row.recognises(file)), None)
    return found if found and not file.is_something_else else None
