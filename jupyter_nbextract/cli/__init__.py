"""The `jupyter nbextract` command. Start at `arguments.py`."""
