"""Compares what a function returns with what is expected, and settles its points."""
