"""Views of a Document: text, HTML, JSON, metadata and rows. Start at `as_json.py`."""
