"""Routes that take a notebook as the request's body. Start at `handlers.py`."""
