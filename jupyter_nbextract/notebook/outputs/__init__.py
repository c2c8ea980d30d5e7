"""What a person saw in an output: its words, and its pictures. Start at `table.py`."""
