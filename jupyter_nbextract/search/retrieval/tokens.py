"""Turns case-folded text into the tokens that an index narrows by. All back ends store the same ones.

- A gram is one to three characters of a run of letters. Grams find every notebook that may hold a
  substring, and settle a term of up to three characters outright.
- Runs of ASCII punctuation have grams too, for `%%time`, `:=` and `%>%`.
- A serial is the number in a name such as `run_0042`.
- A word token carries a tier: how strongly the notebook is about that word. Tiers give the first,
  cheap order, and prove that the word is there.
- Label grams say that part of a word is in the title, the file name or a heading.
- A facet is a filter's key and value.
"""

import hashlib
import re
import string
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, filterfalse, islice

from ..backends.base import EVERY
from ..text.folding import fold
from ..text.passages import StoredText
from .grams import all_grams, trigrams
from .numbered_names import beginnings, serials
from .weights import strength

TITLE, HEADING, PUNCTUATION, SERIAL = "_t", "_h", "_p", "_s"
# Stands for them all in a notebook that has too many to list.
ANY_SERIAL = "any"
# The facet of a notebook that had more text than is kept.
PARTLY_INDEXED = "text", "clipped"
# The least strength of each tier.
TIERS = (0.0, 0.6, 0.9, 1.3, 1.8, 2.4, 3.2, 4.5, 6.0, 7.5)

# Scripts written without spaces: there, each pair of neighbours counts as a word.
UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"

_MAX_WORD = 40
_MAX_WORDS = 50_000
_MAX_SERIALS = 5000
_SLICE = 1 << 20
_BLANK_PUNCTUATION = bytes(byte if 127 < byte < 255 or bytes([byte]).isalnum() else 32 for byte in range(256))
# A token cannot hold punctuation, so each mark stands as a letter or digit.
_MARKS = dict(
    zip(string.punctuation.encode(), (string.ascii_lowercase + string.digits).encode(), strict=False)
)
_SPELL_PUNCTUATION = bytes(_MARKS.get(byte, 32) for byte in range(256))
_SPACED_WORD = re.compile(rf"[^\W_{UNSPACED}]+")
_UNSPACED_PAIR = re.compile(rf"(?=([{UNSPACED}]{{2}}))")


def runs(text: bytes) -> list[str]:
    """What lies between ASCII punctuation and spaces."""
    return text.translate(_BLANK_PUNCTUATION).decode().split()


def punctuation(text: bytes) -> list[str]:
    """The runs of ASCII punctuation, spelled as in their tokens."""
    return text.translate(_SPELL_PUNCTUATION).decode().split()


def words(run: str) -> list[str]:
    found = [run] if run.isascii() else _SPACED_WORD.findall(run) + _UNSPACED_PAIR.findall(run)
    return [word for word in found if len(word) <= _MAX_WORD]


def word_token(tier: int, word: str) -> str:
    return f"_{tier}{word}"


def facet_token(key: str, value: str) -> str:
    # Hashed, since a value may hold any character and have any length.
    return "_f" + hashlib.blake2b(fold(f"{key}:{value}").encode(), digest_size=10).hexdigest()


def tokens(stored: StoredText, facets: Iterable[str]) -> str:
    """A notebook's tokens, with spaces between."""
    folded = stored.folded()
    sources: list[bytes] = []
    outputs: list[bytes] = []
    text, starts = folded.text, folded.starts
    for output, start, end in zip(folded.outputs, starts, starts[1:], strict=False):
        (sources if output < 0 else outputs).append(text[start:end])
    in_source, in_output = _count_runs(b"".join(sources)), _count_runs(b"".join(outputs))
    in_name = _count_runs(folded.labels.name)
    in_title = _count_runs(folded.labels.title + b" " + folded.labels.name.removesuffix(b".ipynb"))
    in_headings = _count_runs(folded.labels.headings)

    searchable = folded.labels.name + b" " + text
    marks = set(chain.from_iterable(_in_slices(searchable.translate(_SPELL_PUNCTUATION))))

    groups: list[tuple[str, Collection[str]]] = [
        (PUNCTUATION, set(all_grams(marks).split())),
        (SERIAL, _serials(searchable)),
        (TITLE, trigrams(in_title)),
        (HEADING, trigrams(in_headings)),
        *_by_tier(
            stored.source_length, *map(_as_words, (in_name, in_title, in_headings, in_source, in_output))
        ),
    ]
    marked = (prefix + f" {prefix}".join(group) for prefix, group in groups if group)
    return " ".join([EVERY, *facets, all_grams({*in_source, *in_output, *in_name}), *marked])


def _serials(text: bytes) -> set[str]:
    found = list(islice(serials(text), _MAX_SERIALS + 1))
    if len(found) > _MAX_SERIALS:
        return {ANY_SERIAL}
    return {beginning for serial in set(found) for beginning in beginnings(serial)}


def _count_runs(text: bytes) -> Counter[str]:
    counts: Counter[str] = Counter()
    for some in _in_slices(text.translate(_BLANK_PUNCTUATION)):
        counts.update(some)
    return counts


def _in_slices(spaced: bytes) -> Iterator[list[str]]:
    """A list of every word would take twenty times the memory of the text."""
    start = 0
    while start < len(spaced):
        end = spaced.find(b" ", start + _SLICE) + 1 or len(spaced)
        yield spaced[start:end].decode().split()
        start = end


def _as_words(run_counts: Counter[str]) -> dict[str, int]:
    counts = dict(run_counts if len(run_counts) <= _MAX_WORDS else run_counts.most_common(_MAX_WORDS))
    odd = set(filterfalse(str.isascii, counts))
    if max(map(len, counts), default=0) > _MAX_WORD:
        odd.update([run for run in counts if len(run) > _MAX_WORD])
    for run, count in [(run, counts.pop(run)) for run in odd]:
        for word in words(run[:_MAX_WORDS]):
            counts[word] = counts.get(word, 0) + count
    return counts


def _by_tier(
    source_length: int,
    name: dict[str, int],
    title: dict[str, int],
    headings: dict[str, int],
    source: dict[str, int],
    output: dict[str, int],
) -> list[tuple[str, list[str]]]:
    def tier(titled: bool, heading_count: int, source_count: int) -> list[str]:
        return tiers[bisect_right(TIERS, strength(titled, heading_count, source_count, 0, source_length)) - 1]

    tiers: list[list[str]] = [[] for _ in TIERS]
    tiers[0] += filterfalse(str.isdigit, output.keys() - source.keys())
    alike: dict[tuple[bool, int, int], list[str]] = defaultdict(list)
    # A word token also proves that the word is searchable, which a title from the metadata is not.
    for word in name.keys() | (source.keys() & (title.keys() | headings.keys())):
        alike[word in title, headings.get(word, 0), source.pop(word, 0)].append(word)
    by_count: dict[int, list[str]] = defaultdict(list)
    for word, count in source.items():
        by_count[count].append(word)
    for key, group in [*alike.items(), *(((False, 0, count), group) for count, group in by_count.items())]:
        tier(*key).extend(group)
    return [(word_token(number, ""), group) for number, group in enumerate(tiers)]
