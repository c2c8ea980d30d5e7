"""A reader for each format that notebooks are stored in. Start at `table.py`, which chooses among them."""
