"""Internal. Finds notebooks, notices changes and runs the slow work in worker processes."""
