"""Loads a submission into a worker and calls its functions, within the time allowed."""
