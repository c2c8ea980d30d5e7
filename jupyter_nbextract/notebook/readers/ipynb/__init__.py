"""Reads nbformat 2, 3 and 4, however large or damaged. Start at `parsing.py`."""
