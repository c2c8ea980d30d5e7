"""How strongly a notebook is about a word. The index's tiers and the final ranking share this formula."""

TITLE = 3.2
HEADING = 1.2
SOURCE = 0.6
# Any whole word outweighs any part of one.
WHOLE_WORD = 2.0
PART_OF_WORD = 0.2


def strength(title: float, headings: float, source: float, output: float, source_length: int) -> float:
    """Each place has a floor that the places below cannot easily reach; repeats count less and less."""
    # As in BM25: the longer the notebook, the more mentions it takes.
    typical = 2 + source_length / 4000
    return (
        TITLE * title
        + HEADING * min(headings, 1)
        + 0.8 * headings / (headings + 2)
        + SOURCE * min(source, 1)
        + 2.4 * source / (source + typical)
        + 0.4 * output / (output + typical)
    )
