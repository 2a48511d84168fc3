"""Marking by hand: the stored answers and marks, and the page on which staff mark them."""
