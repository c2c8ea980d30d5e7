"""Where Markdown's fenced blocks begin and end."""

import re

_OPENING = re.compile(r" {0,3}(`{3,}+(?!.*`)|~{3,}+)")


def opening_fence(line: str) -> str:
    """The backticks or tildes with which this line opens a block, if it does."""
    found = _OPENING.match(line)
    return found[1] if found else ""


def closing_line(lines: list[str], opening: int, fence: str) -> int:
    """The number of the line that closes the block, or of the line past the last."""
    for number in range(opening + 1, len(lines)):
        line = lines[number]
        if fence in line and not line.strip().strip(fence[0]) and not line.startswith("    "):
            return number
    return len(lines)
