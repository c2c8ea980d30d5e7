"""Apache Tika's server protocol. Start at `handlers.py`."""
