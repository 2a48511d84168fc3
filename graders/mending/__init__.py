"""Finds the line at fault, by searching for a small edit that makes every case pass."""
