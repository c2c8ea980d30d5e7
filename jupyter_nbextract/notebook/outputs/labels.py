"""The words on a chart, as short plain lines."""

import html
import re
from collections.abc import Iterable
from itertools import islice

from ..limits import MAX_LABEL_CHARACTERS, MAX_LABELS
from ..text import readable

# The HTML that Plotly draws in a label.
_TAG = re.compile(r"</?(?:(br)|a|b|i|s|u|em|sub|sup|span|strong)\b[^<>]*>", re.IGNORECASE)


def label(value: object) -> str:
    """A label is a string, or a list of lines. Anything else has no words."""
    if isinstance(value, list):
        value = " ".join(line for line in value[:MAX_LABELS] if isinstance(line, str))
    if not isinstance(value, str):
        return ""
    text = _TAG.sub(lambda tag: " " if tag[1] else "", value[: 10 * MAX_LABEL_CHARACTERS])
    return " ".join(readable(html.unescape(text)).split())[:MAX_LABEL_CHARACTERS]


def distinct(values: Iterable[object]) -> tuple[str, ...]:
    return tuple(islice(filter(None, dict.fromkeys(map(label, values))), MAX_LABELS))
