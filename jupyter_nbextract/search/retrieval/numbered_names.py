"""Finds the numbers in names like `run_0042` and `SRR1234567`.

Grams cannot tell such names apart: a notebook that prints many numbers has every gram of digits.
"""

import re
import string
from collections.abc import Iterator

_FEWEST_DIGITS, _MOST_DIGITS = 4, 8
# With all letters alike and all digits alike, the pattern starts with a literal, which is quick to find.
_SHAPES = bytes.maketrans((string.ascii_lowercase + string.digits).encode(), b"a" * 26 + b"0" * 10)
_SERIAL = re.compile(b"a%b0{0,%d}" % (b"0" * _FEWEST_DIGITS, _MOST_DIGITS - _FEWEST_DIGITS))


def serials(folded: bytes) -> Iterator[str]:
    """The last letter of each name, with the first digits of its number."""
    joined = folded.translate(None, b"_-")
    return (joined[slice(*match.span())].decode() for match in _SERIAL.finditer(joined.translate(_SHAPES)))


def beginnings(serial: str) -> Iterator[str]:
    """What a term that ends within the number would give."""
    return (serial[:end] for end in range(1 + _FEWEST_DIGITS, len(serial) + 1))
