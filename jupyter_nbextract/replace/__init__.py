"""Tells the browser what Replace would change. Nothing here writes. Start at `preview.py`.

| Where | Job |
|---|---|
| `sources.py` | A file's cell sources exactly as stored, and what stands against editing it |
| `occurrences.py` | Where a term is in those sources, as typed |
| `preview.py` | One notebook's occurrences, over all the files of a Jupytext pair |
| `splices.py` | Edits of a text notebook's cells, as edits of its text |
"""
