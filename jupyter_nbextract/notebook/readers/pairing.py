"""Jupytext's pairing: where it is declared, and which files a `formats` setting makes one notebook.

`formats` is a list such as `ipynb,py:percent`. Before the suffix of each may stand the end of a name
(`.pct.py`), its start (`nb_/py`), its folder (`scripts//py`) or a folder above it (`scripts///py`).
"""

import re
import tomllib
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from .table import IPYNB, suffix_of
from .text.blocks import text_file
from .text.languages import SYNTAXES

_OWN_NAMES = [f"jupytext{suffix}" for suffix in ("", ".toml", ".yml", ".yaml", ".json")]
# In the order in which Jupytext looks for them. It also runs `.jupytext.py`, which we do not.
CONFIG_NAMES = (*_OWN_NAMES, *(f".{name}" for name in _OWN_NAMES), "pyproject.toml")

_ALIASES = {"notebook": IPYNB, "markdown": "md", "myst": "md", "pandoc": "md", "rmarkdown": "Rmd"}
_ALIASES |= {"quarto": "qmd", "marimo": "py", "script": "auto", "c++": "cpp"}
_AUTO = ("py", "R", "r", "jl")
_IN_METADATA = re.compile(rb'(?<!\\)"jupytext":\s*\{[^{}]{0,2000}?"formats":\s*"([^"\\]{1,1000})"')
_MAX_MEMBERS, _MAX_CHARACTERS = 32, 2000


class _Member(NamedTuple):
    root: str
    folder: list[str]
    start: str
    end: str


def formats_in_header(name: str, head: bytes) -> str:
    return text_file(head, SYNTAXES[suffix_of(name)]).header.option("formats")[:_MAX_CHARACTERS]


def formats_in_ipynb(tail: bytes) -> str:
    """Jupyter writes a notebook's metadata last."""
    found = _IN_METADATA.search(tail)
    return found[1].decode(errors="replace") if found else ""


def formats_in_config(name: str, data: bytes) -> str | None:
    """Alternatives are parted by semicolons. None if the file does not configure Jupytext."""
    if name == "pyproject.toml" and b"jupytext" not in data:
        return None
    import yaml

    # Jupytext itself reports a broken file, and pairs nothing by it.
    with suppress(ValueError, RecursionError, LookupError, TypeError, AttributeError, yaml.YAMLError):
        text = data.decode("utf-8-sig")
        config = tomllib.loads(text) if name.endswith(("toml", "jupytext")) else yaml.safe_load(text)
        config = config["tool"]["jupytext"] if name == "pyproject.toml" else config
        formats = config.get("formats") or config.get("default_jupytext_formats") or []
        return ";".join(map(_as_text, formats if isinstance(formats, list) else [formats]))[:_MAX_CHARACTERS]
    return None


def _as_text(group: str | dict[str, str]) -> str:
    if isinstance(group, str):
        return group
    return ",".join(root.rstrip("/") + "///" + each if root else each for root, each in group.items())


def partners(path: str, formats: str) -> list[str]:
    """The other files of the notebook at this path, whether or not they exist."""
    for members in _groups(formats):
        for member in members:
            if base := _base(path, member):
                others = (_path(base, other) for other in members if bool(other.root) == bool(member.root))
                return [other for other in others if other != path]
    return []


@lru_cache(256)
def _groups(formats: str) -> list[list[_Member]]:
    groups = (group.split(",")[:_MAX_MEMBERS] for group in formats.split(";")[:_MAX_MEMBERS])
    return [
        sorted((member for each in group for member in _members(each.strip())), key=_specificity)
        for group in groups
    ]


def _specificity(member: _Member) -> int:
    """`a.pct.py` is of the member `.pct.py`, though it also ends in `.py`."""
    return -len(member.end + member.start + member.root) - len(member.folder)


def _members(text: str) -> list[_Member]:
    prefix, _, end = text.rpartition("/")
    root, _, prefix = prefix.rpartition("//")
    *folder, start = prefix.split("/")
    end = end.partition(":")[0]
    end, _, suffix = _ALIASES.get(end.lower(), end).rpartition(".")
    return [
        _Member(root, folder, start, f"{end}.{each}") for each in (_AUTO if suffix == "auto" else [suffix])
    ]


def _base(path: str, member: _Member) -> tuple[list[str], list[str], str] | None:
    """The folders above the member's root, those below it, and the bare name."""
    *folders, name = path.split("/")
    if not (name.startswith(member.start) and name.endswith(member.end)):
        return None
    left: list[str] = []
    for step in reversed(member.folder):
        if step == ".." and left:
            folders.append(left.pop())
        elif folders[-1:] == [step]:
            left.append(folders.pop())
        else:
            return None
    above, root, below = f"/{'/'.join(folders)}/".rpartition(f"/{member.root}/")
    if member.root and not root:
        return None
    name = name.removeprefix(member.start).removesuffix(member.end)
    return (above.split("/"), below.split("/"), name) if member.root else ([], folders, name)


def _path(base: tuple[list[str], list[str], str], member: _Member) -> str:
    above, below, name = base
    steps: list[str] = []
    for step in [*above, *member.root.split("/"), *below, *member.folder]:
        if step == "..":
            del steps[-1:]
        elif step:
            steps.append(step)
    return "/".join([*steps, member.start + name + member.end])
