"""Takes out of a cell's text what nobody reads: terminal escapes and the payloads of data URIs."""

import re

_ANSI = re.compile(
    r"\x1b(?:\[[0-?]*[ -/]*[@-~]"  # colours and cursor moves
    r"|[\]P_^][^\x07\x1b\n]*(?:\x07|\x1b\\)"  # titles and links
    r"|[()][0-9A-Z]|[78=>@-Z\\c])?"
)
_BASE64 = "[A-Za-z0-9+/=]"
# Real, or escaped as in the repr of a string.
_LINE_END = r"(?:\\?\r?\n[ \t]*+|(?:\\r)?\\n)"
_PAYLOAD = re.compile(
    rf"(data:[\w.+/;=%-]{{0,300}};base64,)(?: (?={_BASE64}{{20}}))?(?:"
    # Wrapped in lines. A short last line counts only if the URI visibly ends there.
    rf"(?:\r?\n)?(?:{_BASE64}{{60,}}+{_LINE_END}(?={_BASE64}{{60}}|{_BASE64}*+(?:\\n)?[\"')])|(?!))++"
    rf"{_BASE64}*+"
    rf"|(?:[A-Za-z0-9+/=_-]++|%[0-9A-Fa-f]{{2}}|(?!))*+)"
)


def readable(text: str) -> str:
    if not text.isascii():
        text = without_surrogates(text)
    if "\x1b" in text:
        text = _ANSI.sub("", text)
    if ";" in text and ";base64," in text:
        text = _PAYLOAD.sub(r"\1", text)
    return text


def unread_spans(text: str) -> list[tuple[int, int]]:
    """What `readable` takes out, in order."""
    spans = [found.span() for found in _ANSI.finditer(text)] if "\x1b" in text else []
    if ";base64," in text:
        spans += ((found.end(1), found.end()) for found in _PAYLOAD.finditer(text))
    return sorted(spans)


def without_surrogates(text: str) -> str:
    """Python can hold half a surrogate pair, but nothing can encode it."""
    try:
        if not text.isascii():
            text.encode("utf-16")
    except UnicodeEncodeError:
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text
