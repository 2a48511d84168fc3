"""Turns a report into text and other formats."""
