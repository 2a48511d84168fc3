"""Reads what a student is handed: the header of a starter, and the practice file."""
