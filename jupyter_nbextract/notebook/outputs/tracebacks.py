"""An error output: its message, and apart from that its traceback."""

import re

from ..model import Output
from ..values import as_text
from .terminal import on_screen

_RULE = re.compile(r"\A-{20,}\n")


def error(number: int, message: str, stored_traceback: object) -> Output:
    frames = stored_traceback if isinstance(stored_traceback, list) else [stored_traceback]
    shown, traceback = on_screen(message), on_screen("\n".join(map(as_text, frames)))
    # Python's traceback ends with the message, and Julia's begins with it.
    rest = _RULE.sub("", traceback.text).strip().removesuffix(shown.text.strip()).removeprefix(shown.text)
    return Output(number, "error", shown.text, rest.strip(), shown.abridged or traceback.abridged)
