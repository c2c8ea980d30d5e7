"""Internal. The `jupyter nbextract` command."""
