"""Turns Documents into records, and queries into results. Start at `engine.py`."""
