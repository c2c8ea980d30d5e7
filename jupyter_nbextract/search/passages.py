"""A notebook's text as the index stores it: one run of UTF-8, and where each passage lies in it.

Bytes are searched as they come from the index, with nothing decoded or split first.
"""

import struct
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, filterfalse
from typing import Self

import lz4.block

from ..errors import IndexDamaged
from ..notebook.model import PASSAGE_SEPARATOR, Kind, Passage
from .query import KINDS

_SEPARATOR = PASSAGE_SEPARATOR.encode()
_HEADER = struct.Struct("<8I")
_LENGTH = struct.Struct("<I")
_NO_OUTPUT = -1

Span = tuple[int, int]


@dataclass(slots=True)
class Passages:
    name: bytes
    title: bytes
    headings: bytes
    text: bytes
    kinds: bytes
    # One entry more than there are passages, as if another followed the last.
    starts: Sequence[int]
    cells: Sequence[int]
    outputs: Sequence[int]
    source_length: int

    @classmethod
    def of(cls, labels: tuple[str, str, str], passages: list[Passage], *, folded: bool) -> Self:
        """`labels` are the file name, the title and the headings."""

        def stored(text: str) -> bytes:
            # With CRLF left in, `$` would not match at the ends of lines.
            text = text.replace("\r\n", "\n") if "\r" in text else text
            return (text.casefold() if folded else text).encode()

        texts = [stored(passage.text) for passage in passages]
        name, title, headings = map(stored, labels)
        return cls(
            name,
            title,
            headings,
            _SEPARATOR.join(texts),
            bytes([KINDS.index(passage.kind) for passage in passages]),
            list(accumulate([len(text) + len(_SEPARATOR) for text in texts], initial=0)),
            [passage.cell for passage in passages],
            [_NO_OUTPUT if passage.output is None else passage.output for passage in passages],
            sum(len(text) for text, passage in zip(texts, passages, strict=True) if passage.output is None),
        )

    def pack(self) -> bytes:
        numbers = array("i", [*self.starts, *self.cells, *self.outputs]).tobytes()
        parts = [self.name, self.title, self.headings, self.kinds, numbers, self.text]
        header = _HEADER.pack(self.source_length, *accumulate(map(len, parts), initial=_HEADER.size))
        return bytes(lz4.block.compress(b"".join([header, *parts])))

    @classmethod
    def unpack(cls, packed: memoryview) -> Self:
        try:
            data = lz4.block.decompress(packed)
            source_length, name, title, headings, kinds, numbers, text, _ = _HEADER.unpack_from(data)
            table = array("i", data[numbers:text])
        except (lz4.block.LZ4BlockError, ValueError, struct.error) as error:
            raise IndexDamaged(str(error)) from error
        count = numbers - kinds
        return cls(
            data[name:title],
            data[title:headings],
            data[headings:kinds],
            data[text:],
            data[kinds:numbers],
            table[: count + 1],
            table[count + 1 : 2 * count + 1],
            table[2 * count + 1 :],
            source_length,
        )

    def lowered(self) -> "Passages":
        """With only the ASCII letters in lower case."""
        texts = self.name.lower(), self.title.lower(), self.headings.lower(), self.text.lower()
        return Passages(*texts, self.kinds, self.starts, self.cells, self.outputs, self.source_length)

    def span(self, passage: int) -> Span:
        return self.starts[passage], self.starts[passage + 1] - len(_SEPARATOR)

    def kind(self, passage: int) -> Kind:
        return KINDS[self.kinds[passage]]

    def output(self, passage: int) -> int | None:
        return None if self.outputs[passage] == _NO_OUTPUT else self.outputs[passage]

    def in_cells(self, first: int, last: int) -> range:
        return range(bisect_left(self.cells, first), bisect_right(self.cells, last))

    def spans(self, kinds: frozenset[Kind] | None, among: Iterable[int] | None = None) -> Iterator[Span]:
        """Where to look. With no narrowing it is the whole text, so a match may cross cells as in a scan."""
        if kinds is None and among is None:
            yield 0, len(self.text)
            return
        for passage in range(len(self.kinds)) if among is None else among:
            if kinds is None or KINDS[self.kinds[passage]] in kinds:
                yield self.span(passage)


class StoredText:
    """The text as written, and case-folded.

    Mostly, folding only lowers ASCII letters, and doing that is three times as quick as loading a
    second copy. So there is one only where folding does more.
    """

    def __init__(self, packed: bytes) -> None:
        end = _LENGTH.size + int.from_bytes(packed[: _LENGTH.size], "little")
        view = memoryview(packed)
        self._written, self._folded = view[_LENGTH.size : end], view[end:]

    @staticmethod
    def pack(labels: tuple[str, str, str], passages: list[Passage]) -> tuple[bytes, int]:
        """What to store, and the length of the text."""
        written = Passages.of(labels, passages, folded=False)
        others = filterfalse(str.isascii, [*labels, *(passage.text for passage in passages)])
        lowering_will_do = all(text.casefold().encode() == text.encode().lower() for text in others)
        folded = b"" if lowering_will_do else Passages.of(labels, passages, folded=True).pack()
        first = written.pack()
        return b"".join([_LENGTH.pack(len(first)), first, folded]), len(written.text)

    @cached_property
    def written(self) -> Passages:
        return Passages.unpack(self._written)

    @cached_property
    def folded(self) -> Passages:
        return Passages.unpack(self._folded) if self._folded else self.written.lowered()
