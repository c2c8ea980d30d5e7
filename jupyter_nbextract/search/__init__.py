"""Internal. The query language, the index, ranking and snippets."""
