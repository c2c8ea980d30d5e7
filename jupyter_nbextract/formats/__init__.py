"""Internal. Views of a Document."""
