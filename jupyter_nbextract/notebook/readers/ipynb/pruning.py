"""Builds from JSON events only the parts that are wanted, so that widget state and the like cost no memory.

`Keys` maps each wanted key of an object to what is wanted of its value; ANY_KEY stands for the rest.
The same is wanted of each item of an array. A function takes over the reading of its value.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

from ...damage import Damage
from ...limits import MAX_DEPTH
from ...values import as_text
from .events import Event

Reader: TypeAlias = Callable[[Iterator[Event], str, int], None]
Keys: TypeAlias = "Mapping[str | None, Keys | Reader | Lines]"


class Lines(NamedTuple):
    """Wants a list of lines as the one string that `join` makes of them while they arrive."""

    join: Callable[[Iterator[str]], str]


ANY_KEY = None
# A scalar, or a list of them.
LEAF: Keys = {}
# These two are told apart from LEAF by identity. PRESENCE keeps the key, with None for its value.
WHOLE: Keys = {}
PRESENCE: Keys = {}


def read_object(events: Iterator[Event], keys: Keys, depth: int, into: dict[str, Any]) -> dict[str, Any]:
    """Read up to the end of the object just opened. `into` keeps what came before any damage."""
    other = keys.get(ANY_KEY)
    for event, key in events:
        if event == "end_map":
            break
        wanted = keys.get(key, other)
        event, value = next(events)
        if wanted is None or wanted is PRESENCE:
            if event == "start_map" or event == "start_array":
                skip(events, depth + 1)
            if wanted is PRESENCE:
                into[key] = None
        elif wanted is WHOLE and (event == "start_map" or event == "start_array"):
            into[key] = _read_whole(events, event, depth + 1)
        elif isinstance(wanted, Lines):
            lines = map(as_text, each_item(events, event, LEAF, depth + 1))
            into[key] = wanted.join(lines) or value
        elif callable(wanted):
            wanted(events, event, depth + 1)
        elif event == "start_array":
            into[key] = _read_array(events, wanted, depth + 1)
        elif event == "start_map":
            into[key] = {}
            read_object(events, wanted, depth + 1, into[key])
        else:
            into[key] = value
    return into


def _read_whole(events: Iterator[Event], opening: str, depth: int) -> object:
    """ijson's own builder leaves cycles, which would keep every chart until the garbage collector ran."""
    root: Any = {} if opening == "start_map" else []
    current, key = root, None
    outer: list[Any] = []
    for event, value in events:
        if event == "map_key":
            key = value
        elif event == "end_map" or event == "end_array":
            if not outer:
                break
            current = outer.pop()
        else:
            opens = event == "start_map" or event == "start_array"
            if opens:
                value = {} if event == "start_map" else []
            if type(current) is list:
                current.append(value)
            else:
                current[key] = value
            if opens:
                outer.append(current)
                current = value
                if depth + len(outer) > MAX_DEPTH:
                    raise Damage("too-deep")
    return root


def _read_array(events: Iterator[Event], keys: Keys, depth: int) -> list[Any]:
    items: list[Any] = []
    for event, value in events:
        if event == "string":
            items.append(value)
        elif event == "end_array":
            break
        else:
            items.append(_read_item(events, event, value, keys, depth))
    return items


def each_item(events: Iterator[Event], opening: str, keys: Keys, depth: int) -> Iterator[Any]:
    """An array's items, one in memory at a time. Any other value has none."""
    if opening == "start_map":
        skip(events, depth)
    elif opening == "start_array":
        for event, value in events:
            if event == "end_array":
                return
            yield _read_item(events, event, value, keys, depth)


def _read_item(events: Iterator[Event], event: str, value: object, keys: Keys, depth: int) -> object:
    if event == "start_map":
        return read_object(events, keys, depth + 1, {})
    if event == "start_array":
        skip(events, depth + 1)
    return value


def skip(events: Iterator[Event], depth: int) -> None:
    """Pass over the object or array just opened, which lies at `depth`."""
    outside = depth - 1
    for event, _ in events:
        if event == "string":
            continue
        if event == "start_map" or event == "start_array":
            depth += 1
            if depth > MAX_DEPTH:
                raise Damage("too-deep")
        elif event == "end_map" or event == "end_array":
            depth -= 1
            if depth == outside:
                return
