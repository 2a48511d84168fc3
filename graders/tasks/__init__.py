"""Describes an exercise as one student meets it, and reads one that is stored as data."""
