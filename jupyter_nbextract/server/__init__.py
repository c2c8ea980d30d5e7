"""Internal. The Jupyter Server extension and its handlers."""
