"""The settings. `options.py` is what users configure, and `settings.py` the plain values made from that."""
