"""Fits an exercise to the way in which a course calls it and lays out its values."""
