"""Takes names from metadata, in which any field may be absent, null or of another type."""

from ..text import readable, without_surrogates

_LABEL_CHARACTERS = 1000
_MAX_AUTHORS = 1000


def as_name(value: object) -> str | None:
    return (without_surrogates(value.strip()) or None) if isinstance(value, str) else None


def as_names(value: object) -> tuple[str, ...]:
    """Tags or authors: one or a list, each a string or an object with a name."""
    items = value if isinstance(value, list) else [value]
    names = (as_name(item.get("name") if isinstance(item, dict) else item) for item in items)
    return tuple(filter(None, names))


def as_label(value: object) -> str | None:
    name = as_name(value)
    return (readable(name)[:_LABEL_CHARACTERS] or None) if name else None


def as_authors(value: object) -> tuple[str, ...]:
    return tuple(filter(None, map(as_label, as_names(value)[:_MAX_AUTHORS])))
