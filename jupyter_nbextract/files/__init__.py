"""The notebooks of a workspace as files: finding, fingerprinting and reading them. Start at `scan.py`."""
