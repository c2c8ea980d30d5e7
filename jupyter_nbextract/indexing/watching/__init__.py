"""Hears from the operating system which paths have changed. Start at `manager.py`."""
