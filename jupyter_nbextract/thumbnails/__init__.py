"""Turns a stored image into a picture for a card. Start at `scaling.py`."""
