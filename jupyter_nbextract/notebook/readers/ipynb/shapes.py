"""Builds from JSON events only the parts that are wanted, so that widget state and the like cost no memory.

A shape maps an object's wanted keys to their own shapes; ANY_KEY wants the rest. An array's items
all take the array's shape. A shape that is a function takes over the reading of that value.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeAlias

from ...damage import Damage
from ...limits import MAX_DEPTH
from .events import Event

Reader: TypeAlias = Callable[[Iterator[Event], str, int], None]
Shape: TypeAlias = "Mapping[str | None, Shape | Reader]"

ANY_KEY = None
LEAF: Shape = {}


def read_object(events: Iterator[Event], shape: Shape, depth: int, into: dict[str, Any]) -> dict[str, Any]:
    """Read up to the end of the object just opened. `into` keeps what came before any damage."""
    other = shape.get(ANY_KEY)
    for event, key in events:
        if event == "end_map":
            break
        wanted = shape.get(key, other)
        event, value = next(events)
        if wanted is None:
            if event == "start_map" or event == "start_array":
                skip(events, depth + 1)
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


def _read_array(events: Iterator[Event], shape: Shape, depth: int) -> list[Any]:
    items: list[Any] = []
    for event, value in events:
        if event == "string":
            items.append(value)
        elif event == "end_array":
            break
        else:
            items.append(_read_item(events, event, value, shape, depth))
    return items


def each_item(events: Iterator[Event], opening: str, shape: Shape, depth: int) -> Iterator[Any]:
    """An array's items, one in memory at a time. Any other value has none."""
    if opening == "start_map":
        skip(events, depth)
    elif opening == "start_array":
        for event, value in events:
            if event == "end_array":
                return
            yield _read_item(events, event, value, shape, depth)


def _read_item(events: Iterator[Event], event: str, value: object, shape: Shape, depth: int) -> object:
    if event == "start_map":
        return read_object(events, shape, depth + 1, {})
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
