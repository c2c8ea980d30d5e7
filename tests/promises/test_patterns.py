import re
from pathlib import Path

import jupyter_nbextract


def test_a_possessive_group_ends_in_an_alternative_that_fails():
    """Before Python 3.11.5, a failed turn of `(?:…)*+` keeps what it consumed. `(?:…|(?!))*+` gives it back.

    An atomic group would too, but its memory grows with the number of turns.
    """
    bare = re.compile(r"(?<!\\)(?<!\(\?!\))(?<!\(\?!\) )\)(?:[*+?]|\{[0-9,{}]+\})\+")
    files = Path(jupyter_nbextract.__file__).parent.rglob("*.py")
    assert [
        line for file in files for line in file.read_text("utf-8").splitlines() if bare.search(line)
    ] == []
