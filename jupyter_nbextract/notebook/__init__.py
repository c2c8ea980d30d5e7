"""Reads one notebook into a Document, with no server, database or file tree. Start at `model.py`."""
