"""Runs inside a CI job, with nothing but the student edition."""
