"""Reads notebooks that are text files. Start at `reading.py`; each other file splits one family into cells.

Cells begin and end where Jupytext's do, and the tests hold them against it. It is not called: importing
it starts pandoc and costs each worker seconds and 60 MB, installing it replaces the server's contents
manager, and it does not say on which line a cell begins.
"""
