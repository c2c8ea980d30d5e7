"""Internal. Turns bytes into a Document; knows no server, database or file tree."""
