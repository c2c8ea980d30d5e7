"""A reader for each format that notebooks are stored in."""
