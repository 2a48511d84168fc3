"""Holds the commands that only the full package has."""
