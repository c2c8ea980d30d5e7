"""Low-priority processes that do all slow work. Start at `pool.py`."""
