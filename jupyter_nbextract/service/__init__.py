"""The typed calls under REST and the command line. Start at `service.py`."""
