from pathlib import Path

from promises.surface import surface


def test_all_that_was_released_is_still_there():
    """tests/programs holds the OpenAPI file against the real routes."""
    released = Path(__file__).with_name("released.txt").read_text("utf-8").splitlines()
    assert sorted(set(released) - set(surface(Path(__file__).parents[2]))) == []
