"""Keeps the index equal to the files. Start at `scheduler.py`, which decides, then `indexer.py`."""
