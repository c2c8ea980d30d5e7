"""Chooses a notebook's title. It goes by the notebook's shape, so it holds in any language."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from . import formulas, markdown
from .model import Cell, Heading, headings_of, source_of

_LICENCE = re.compile(
    r"(?i)\W*(?:copyright\s*(?:\(c\)|©|\d{4}|$)|licensed under\b|(?:[\w.-]+ ){0,2}licen[sc]e\W*$)"
    r"|©|\(c\) \d{4}"
)
_LOADS_PACKAGES = re.compile(
    r"(?m)^[ \t]*(?:import |from \S+ import |using |library\(|[!%]\s*(?:pip|conda) )"
)
_UNNAMED = re.compile(r"(?i)(?:copy of )*untitled(?: notebook)?[\d\W]*")
_BOLD_CHARACTERS = 150
# Past this cell a bold line or a heading no longer opens the notebook.
_OPENING_CELLS = 5


def choose(cells: Sequence[Cell], stored: str | None, app_name: str | None = None) -> str | None:
    """`stored` is the title in the metadata, and `app_name` the notebook's name in Colab or Databricks."""
    if stored:
        return stored
    name = app_name and app_name.removesuffix(".ipynb")
    name = None if not name or _UNNAMED.fullmatch(name) else name
    written = _written(cells)
    # One word is as likely a section's name, so a name in several words is better.
    if written and name and _is_one_word(written) and " " in name and written.lower() not in name.lower():
        return name
    return formulas.as_text(written) if written else name


def _written(cells: Sequence[Cell]) -> str | None:
    start = int(bool(cells) and markdown.is_generated(source_of(cells[0])))
    headings = (heading for heading in headings_of(cells[start:]) if not _is_notice(heading))
    first = next(headings, None)
    if bold := _bold_opening(cells[start : first.cell + 1 if first else None]):
        # Only an unmistakable title beats it.
        beaten = first and not _is_one_word(first.text) and not _follows_code(first, cells)
        return first.text if first and beaten and _is_the_only_top(first, headings) else bold
    if first is None or not _may_be_a_section(first, cells):
        return first and first.text
    later = list(headings)
    if later and _is_preamble(first, later, cells):
        return later[0].text
    if not _is_section(first, later, cells):
        return first.text
    return later[0].text if later[0].cell < _OPENING_CELLS and _is_the_only_top(later[0], later[1:]) else None


def _is_notice(heading: Heading) -> bool:
    """A licence, or a sentence set as a small heading to make it stand out."""
    is_sentence = heading.level > 2 and heading.text.endswith(".") and heading.text.count(" ") > 3
    return is_sentence or bool(_LICENCE.match(heading.text))


def _bold_opening(cells: Sequence[Cell]) -> str | None:
    prose = [cell for cell in cells[:_OPENING_CELLS] if cell.kind == "markdown"]
    # Most notebooks open with a top heading.
    if not prose or (source_of(prose[0]).startswith("# ") and prose[0] is cells[-1]):
        return None
    for cell in prose:
        for level, text, is_bold in markdown.opening(source_of(cell)):
            if not (_is_notice(Heading(cell.number, level, text)) or "copyright" in text.lower()):
                fits = is_bold and not level and len(text) <= _BOLD_CHARACTERS and text[-1] not in ".:!"
                return text if fits else None
    return None


def _may_be_a_section(first: Heading, cells: Sequence[Cell]) -> bool:
    """A longer heading says enough to know a notebook by, whatever it heads."""
    is_short = first.text.count(" ") == 1
    return _is_one_word(first.text) or (is_short and first.level > 1 and _follows_code(first, cells))


def _is_section(first: Heading, later: list[Heading], cells: Sequence[Cell]) -> bool:
    """Whether it heads only a part: another cell has a heading as high, and it is not a plain top heading."""
    if not any(heading.level <= first.level and heading.cell > first.cell for heading in later):
        return False
    return first.level > 1 or any(map(_LOADS_PACKAGES.search, _code(cells[first.cell : later[0].cell])))


def _is_preamble(first: Heading, later: list[Heading], cells: Sequence[Cell]) -> bool:
    """One word over a paragraph about something else, directly before the top heading of all the rest."""
    second = later[0]
    if not (first.level == second.level == 1 and second.cell - first.cell <= 1) or _is_one_word(second.text):
        return False
    if second.text[0].isdigit() or len(later) < 2 or later[1].level == 1:
        return False
    return "](http" in source_of(cells[first.cell]) or _is_the_only_top(second, later[1:])


def _is_the_only_top(heading: Heading, others: Iterable[Heading]) -> bool:
    return heading.level == 1 and all(other.level > 1 for other in others)


def _follows_code(heading: Heading, cells: Sequence[Cell]) -> bool:
    lines = chain.from_iterable(source.splitlines() for source in _code(cells[: heading.cell]))
    return any(line.strip() and not line.startswith(("#", "//")) for line in lines)


def _code(cells: Sequence[Cell]) -> Iterator[str]:
    return (source_of(cell) for cell in cells if cell.kind == "code")


def _is_one_word(text: str) -> bool:
    # Chinese and Japanese have no spaces to count by.
    return " " not in text and max(text) < "\u0e00"
