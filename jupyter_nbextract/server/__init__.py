"""The Jupyter Server extension: handlers that call the service. Start at `routes.py`."""
